import type { Duplex } from 'node:stream';
import { WebSocket } from '#ws';
import { Alarm, systemClock } from '../../src/base/clock.js';
import { CLOSE, type CloseCode } from '../../src/wire/close-codes.js';
import { TokenBucket } from '../hub/token-bucket.js';
import type { Link, Inlet } from '../hub/types.js';
import { FRAME_OVERHEAD_BYTES, type RelayLimits } from './limits.js';
import type { Traffic } from './metrics.js';
import { ENDED_INLET } from './rooms.js';
import type { FrameWriter } from './frame-writer.js';

const MAX_REASON_BYTES = 123;
export const PINGS_PER_SECOND = 200;
/** The code of a connection that ended with no close frame. */
const ABNORMAL_CLOSURE = 1006;
const PROTOCOL_ERROR = 1002;
/** The close codes that ws sends for its errors, where they are not PROTOCOL_ERROR. */
const CODES_OF_ERRORS: Partial<Record<string, number>> = {
  WS_ERR_INVALID_UTF8: 1007,
  WS_ERR_TOO_MANY_BUFFERED_PARTS: 1008,
  WS_ERR_UNSUPPORTED_DATA_PAYLOAD_LENGTH: CLOSE.frameTooLarge,
  WS_ERR_UNSUPPORTED_MESSAGE_LENGTH: CLOSE.frameTooLarge,
};

export interface SocketEnvironment {
  readonly limits: RelayLimits;
  readonly traffic: Traffic;
  readonly writer: FrameWriter;
}

export interface SocketEnd {
  readonly by: 'relay' | 'member';
  readonly code: number;
  readonly reason?: string;
}

/** Cuts a reason to what a close frame holds, between characters. */
export function fitReason(reason: string): string {
  return reason.slice(
    0,
    new TextEncoder().encodeInto(reason, new Uint8Array(MAX_REASON_BYTES)).read,
  );
}

/** One member's WebSocket: its deadlines, its heartbeat and the bound on what waits for it. */
export class MemberSocket implements Link {
  readonly #webSocket: WebSocket;
  readonly #stream: Duplex;
  readonly #environment: SocketEnvironment;
  /** First the deadline to join, then the heartbeat. */
  readonly #alarm = new Alarm(systemClock);
  readonly #pings = new TokenBucket(systemClock, PINGS_PER_SECOND, PINGS_PER_SECOND);
  #open: ((firstFrame: Uint8Array) => Inlet) | undefined;
  #inlet = ENDED_INLET;
  #unwrittenFrames = 0;
  #wasHeard = true;
  #end: SocketEnd | undefined;

  constructor(webSocket: WebSocket, stream: Duplex, environment: SocketEnvironment) {
    this.#webSocket = webSocket;
    this.#stream = stream;
    this.#environment = environment;
    webSocket.on('message', this.#receive.bind(this));
    // Any byte is a sign of life, since a pong waits behind a large frame on a slow link.
    stream.on('data', () => {
      this.#wasHeard = true;
    });
    const countPing = this.#countPing.bind(this);
    webSocket.on('ping', countPing).on('pong', countPing);
    // ws has already sent its own close frame by the time that it reports an error.
    webSocket.on('error', (error: NodeJS.ErrnoException) => {
      const code = CODES_OF_ERRORS[error.code ?? ''] ?? PROTOCOL_ERROR;
      this.#finish({ by: 'relay', code, reason: error.message });
    });
  }

  /** Passes the first frame to `open`, and every later one to the inlet that it returns. */
  awaitJoin(open: (firstFrame: Uint8Array) => Inlet): void {
    const { joinTimeoutMs } = this.#environment.limits;
    this.#open = open;
    this.#alarm.set(joinTimeoutMs, () => {
      this.close(CLOSE.joinTimeout, `no join frame within ${joinTimeoutMs} ms`);
    });
  }

  onClosed(listener: (end: SocketEnd) => void): void {
    this.#webSocket.once('close', (code) => listener(this.#finish({ by: 'member', code })));
  }

  send(frame: Uint8Array): void {
    if (this.#end || this.#webSocket.readyState !== WebSocket.OPEN) return;
    const { limits, traffic, writer } = this.#environment;
    // Checked before the frame is added, so that one large frame never counts as slow reading.
    if (this.#isBehind()) {
      this.close(CLOSE.tooSlow, `over ${limits.maxBacklogBytes} bytes were waiting to be read`);
      return;
    }
    traffic.bytesSent += frame.length;
    if (writer.tryWrite(this.#stream, frame)) return;
    this.#unwrittenFrames++;
    this.#webSocket.send(frame, this.#countWritten);
  }

  close(code: CloseCode, reason: string): void {
    if (this.#end) return;
    this.#finish({ by: 'relay', code, reason });
    this.#webSocket.close(code, fitReason(reason));
  }

  readonly #countWritten = (): void => {
    this.#unwrittenFrames--;
  };

  #isBehind(): boolean {
    const { maxBacklogBytes } = this.#environment.limits;
    if (this.#backlogBytes() <= maxBacklogBytes) return false;
    // What is only held back for batching is no fault of the member's.
    this.#stream.uncork();
    return this.#backlogBytes() > maxBacklogBytes;
  }

  #backlogBytes(): number {
    const bytes = this.#stream.writableLength;
    // Write callbacks come late, so frames are counted only while some bytes really wait.
    return bytes + Math.min(bytes, this.#unwrittenFrames) * FRAME_OVERHEAD_BYTES;
  }

  #receive(frame: Buffer, isBinary: boolean): void {
    if (this.#end) return;
    this.#environment.traffic.bytesReceived += frame.length;
    if (!isBinary) {
      this.close(CLOSE.malformed, 'frames must be binary');
    } else if (this.#open) {
      const open = this.#open;
      this.#open = undefined;
      this.#scheduleHeartbeat();
      this.#inlet = open(frame);
    } else {
      this.#inlet.receive(frame);
    }
  }

  #countPing(): void {
    if (this.#pings.spend(1) > 0) this.close(CLOSE.rateLimited, 'too many pings');
  }

  #scheduleHeartbeat(): void {
    this.#alarm.set(this.#environment.limits.pingIntervalMs, () => {
      if (this.#wasHeard) {
        this.#wasHeard = false;
        this.#webSocket.ping();
        this.#scheduleHeartbeat();
      } else {
        this.#finish({ by: 'relay', code: ABNORMAL_CLOSURE, reason: 'no answer to a ping' });
        this.#webSocket.terminate();
      }
    });
  }

  /** Returns the first of the ends that it has been given. */
  #finish(end: SocketEnd): SocketEnd {
    if (this.#end) return this.#end;
    this.#end = end;
    this.#alarm.clear();
    // The hub may be the caller, and must not be entered twice.
    queueMicrotask(() => {
      this.#inlet.end(end.by === 'member' ? end.code : undefined);
      this.#inlet = ENDED_INLET;
    });
    return end;
  }
}
