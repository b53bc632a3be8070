import { wrongType } from '../base/checks.js';
import { systemClock } from '../base/clock.js';
import { download } from '../base/download.js';
import { ConclaveError } from '../base/errors.js';
import {
  type Command,
  type Report,
  type TrackCounts,
  type TrackOptions,
  WORKER_VERSION,
} from './messages.js';
import type { CallOptions } from './types.js';

const START_TIMEOUT_MS = 30_000;

export type TrackReport = Extract<Report, { type: 'sender' | 'drop' }>;

export interface WorkerListener {
  report(report: TrackReport): void;
  failed(error: ConclaveError): void;
}

function untilReady(worker: Worker): Promise<void> {
  return new Promise((resolve, reject) => {
    const cancel = systemClock.after(START_TIMEOUT_MS, () =>
      reject(new Error('It never answered')),
    );
    worker.onerror = (event): void => {
      cancel();
      reject(new Error(event.message || 'Its script could not be loaded'));
    };
    worker.onmessage = ({ data }: MessageEvent<Report | undefined>): void => {
      if (data?.type !== 'ready') return;
      cancel();
      const text = 'The hosted media worker is from another version of pq-conclave';
      if (data.version === WORKER_VERSION) resolve();
      else reject(new ConclaveError('version-mismatch', text));
    };
  });
}

/** As in a sandboxed frame. */
const hasOpaqueOrigin = (): boolean => globalThis.origin === 'null';

async function builtInWorkerUrl(): Promise<string> {
  const { default: source } = await download(() => import('./generated/worker-source.js'));
  // There Chromium gives a blob: worker no WebCrypto.
  if (hasOpaqueOrigin()) return `data:text/javascript,${encodeURIComponent(source)}`;
  return URL.createObjectURL(new Blob([source], { type: 'text/javascript' }));
}

function isTrustedScriptUrl(value: unknown): boolean {
  const { trustedTypes } = globalThis as { trustedTypes?: { isScriptURL(it: unknown): boolean } };
  return trustedTypes?.isScriptURL(value) ?? false;
}

export function checkWorkerUrl(url: unknown): void {
  if (url === undefined || typeof url === 'string' || url instanceof URL) return;
  if (isTrustedScriptUrl(url)) return;
  throw wrongType('workerUrl', 'a string, a URL or a TrustedScriptURL', url);
}

function adviceOn(cause: unknown, hostedUrl: CallOptions['workerUrl']): string {
  // The constructor throws no other TypeError.
  if (cause instanceof TypeError && !isTrustedScriptUrl(hostedUrl)) {
    return 'This page requires Trusted Types: host the worker, and pass a TrustedScriptURL as workerUrl';
  }
  if (hasOpaqueOrigin()) {
    return 'A page with an opaque origin, such as a sandboxed frame, cannot host it: leave workerUrl out, and allow data: workers';
  }
  return hostedUrl === undefined
    ? 'If a Content-Security-Policy forbids blob: workers, host it and pass workerUrl'
    : "workerUrl must serve pq-conclave/media/worker from the page's origin";
}

export async function startWorker(hostedUrl: CallOptions['workerUrl']): Promise<Worker> {
  let worker: Worker | undefined;
  const ownUrl = hostedUrl === undefined ? await builtInWorkerUrl() : undefined;
  try {
    // TypeScript's own types do not know of TrustedScriptURL.
    worker = new Worker((hostedUrl ?? ownUrl) as string, {
      type: 'module',
      name: 'pq-conclave media',
    });
    await untilReady(worker);
    return worker;
  } catch (cause) {
    worker?.terminate();
    if (cause instanceof ConclaveError) throw cause;
    const text = `The media worker did not start. ${adviceOn(cause, hostedUrl)}`;
    throw new ConclaveError('worker-failed', text, { cause });
  } finally {
    if (ownUrl !== undefined) URL.revokeObjectURL(ownUrl);
  }
}

/** The page's end of a running worker. */
export class WorkerLink {
  readonly #worker: Worker;
  readonly #askers: ((counts: readonly TrackCounts[]) => void)[] = [];
  readonly #listener: WorkerListener;
  /** The transforms that the worker has yet to confirm. */
  readonly #attaching = new Map<number, { done: Promise<void>; finish: () => void }>();
  #isClosed = false;

  constructor(worker: Worker, listener: WorkerListener) {
    this.#worker = worker;
    this.#listener = listener;
    worker.onmessage = ({ data }: MessageEvent<Report>): void => {
      if (data.type === 'answer') this.#askers.shift()?.(data.counts);
      else if (data.type === 'attached') void this.#confirm(data.trackId);
      else if (data.type !== 'ready') listener.report(data);
    };
    worker.onerror = (cause): void => {
      listener.failed(new ConclaveError('worker-failed', 'The media worker failed', { cause }));
    };
  }

  createTransform(options: TrackOptions): RTCRtpScriptTransform {
    const transform = new RTCRtpScriptTransform(this.#worker, options);
    const cancel = systemClock.after(START_TIMEOUT_MS, () => {
      const text = 'The browser never attached the media worker to a track';
      this.#listener.failed(new ConclaveError('worker-failed', text));
    });
    let finish!: () => void;
    const done = new Promise<void>((resolve) => (finish = resolve)).then(cancel);
    this.#attaching.set(options.trackId, { done, finish });
    return transform;
  }

  /** Nothing once the worker has confirmed that track's transform, or is closed. */
  attaching(trackId: number): Promise<void> | undefined {
    return this.#attaching.get(trackId)?.done;
  }

  /** A track that is gone needs no confirmation. */
  forget(trackId: number): void {
    this.post({ type: 'forget', trackId });
    this.#stopAwaiting(trackId);
  }

  /** A secret is moved to the worker, which leaves no copy here. */
  post(command: Command): void {
    this.#worker.postMessage(command, 'epoch' in command ? [command.epoch.secret.buffer] : []);
  }

  ask(type: 'sync' | 'count'): Promise<readonly TrackCounts[]> {
    if (this.#isClosed) return Promise.resolve([]);
    this.post({ type });
    return new Promise((resolve) => this.#askers.push(resolve));
  }

  /** Every key goes with the worker. */
  close(): void {
    this.#isClosed = true;
    this.#worker.onmessage = this.#worker.onerror = null;
    this.#worker.terminate();
    for (const resolve of this.#askers.splice(0)) resolve([]);
    for (const trackId of this.#attaching.keys()) this.#stopAwaiting(trackId);
  }

  /** WebKit attaches a transform in a task that the page's thread sends to the worker after its event. */
  async #confirm(trackId: number): Promise<void> {
    await this.ask('sync');
    this.#stopAwaiting(trackId);
  }

  #stopAwaiting(trackId: number): void {
    this.#attaching.get(trackId)?.finish();
    this.#attaching.delete(trackId);
  }
}
