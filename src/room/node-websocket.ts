// What "#websocket" in package.json gives in Node.
import type { ClientOptions } from 'ws';
import { wrongType } from '../base/checks.js';
import { ConclaveError } from '../base/errors.js';
import { MAX_RELAY_FRAME_BYTES } from '../wire/limits.js';
import type { SocketKind } from './websocket-transport.js';

// The short close timeout lets a process exit though the relay hangs.
const OPTIONS = { perMessageDeflate: false, maxPayload: MAX_RELAY_FRAME_BYTES, closeTimeout: 1000 };
/** How a relay that is restarting looks, directly or through a balancer. */
const PASSING = /^(ECONNREFUSED|ECONNRESET|EPIPE|EAI_AGAIN|Unexpected server response: 50[234])$/;

/** A `Headers` or a `Map` would be read as empty. */
function checkHeaders(headers: unknown): void {
  if (headers !== undefined && Object.prototype.toString.call(headers) !== '[object Object]') {
    throw wrongType('headers', 'a plain object of strings', headers);
  }
}

export const webSockets: SocketKind = {
  async open(url, { agent, headers }) {
    checkHeaders(headers);
    // Only now, since it loads Node's HTTP and TLS.
    const { default: Socket } = await import('#ws');
    try {
      const options = { ...OPTIONS, agent: agent as ClientOptions['agent'], headers };
      return new Socket(url, options) as unknown as WebSocket;
    } catch (cause) {
      // Node's message names a bad header, and does not quote its value.
      const text = `agent or headers cannot be used: ${(cause as Error).message}`;
      throw new ConclaveError('invalid-argument', text, { cause });
    }
  },
  mayPass({ error, message }) {
    return PASSING.test((error as NodeJS.ErrnoException | undefined)?.code ?? message);
  },
};
