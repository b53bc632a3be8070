import { webSockets } from '#websocket';
import { ConclaveError } from '../base/errors.js';
import { Outage } from './machine/close-reasons.js';
import type { JoinOptions, Transport, TransportConnection, TransportListener } from './types.js';

type SocketOptions = Pick<JoinOptions, 'agent' | 'headers'>;

/** What differs between the sockets of Node and those of other platforms. */
export interface SocketKind {
  open(url: URL, options: SocketOptions): WebSocket | Promise<WebSocket>;
  /** Whether a relay that is restarting could have caused this failure to open. */
  mayPass(failure: ErrorEvent): boolean;
}

function parseRelayUrl(relay: string | URL): URL {
  const text = String(relay).trim().replace(/^http/i, 'ws');
  if (!/^wss?:\/\//i.test(text) || !URL.canParse(text)) {
    throw new ConclaveError(
      'invalid-argument',
      'relay must be a URL that starts with wss:// or ws://',
    );
  }
  const url = new URL(text);
  // WebSocket refuses a fragment, and its error would quote the invite that a link holds there.
  url.hash = '';
  return url;
}

export function webSocketTransport(relay: string | URL, options: SocketOptions = {}): Transport {
  const url = parseRelayUrl(relay);
  return {
    async connect(listener: TransportListener): Promise<TransportConnection> {
      const socket = await webSockets.open(url, options);
      const close = (): void => {
        socket.close(1000);
      };
      socket.binaryType = 'arraybuffer';
      socket.addEventListener('message', ({ data }) => {
        // A text frame becomes an empty one, which the room rejects as malformed.
        listener.message(new Uint8Array(typeof data === 'string' ? [] : (data as ArrayBuffer)));
      });

      listener.signal.addEventListener('abort', close);
      await new Promise((resolve, reject) => {
        socket.addEventListener('open', resolve);
        socket.addEventListener('error', (event) => {
          const failure = event as ErrorEvent;
          const detail = failure.message ? `: ${failure.message}` : '';
          const text = `The relay at ${url.origin} cannot be reached${detail}`;
          const Failure = webSockets.mayPass(failure) ? Outage : ConclaveError;
          reject(new Failure('connection-failed', text));
        });
        socket.addEventListener('close', ({ code, reason }) => {
          listener.close(code, reason);
        });
        if (listener.signal.aborted) close();
      });
      return { send: socket.send.bind(socket), close };
    },
  };
}
