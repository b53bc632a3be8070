// The worker's entry point, `pq-conclave/media/worker`. Importing it starts it.
import { systemClock } from '../../base/clock.js';
import { type Command, type Report, type TrackOptions, WORKER_VERSION } from '../messages.js';
import { Engine } from './engine.js';
import type { EncodedFrame } from './track.js';

interface ScriptTransformer {
  readonly options: TrackOptions;
  readonly readable: ReadableStream<EncodedFrame>;
  readonly writable: WritableStream<EncodedFrame>;
  sendKeyFrameRequest?(): Promise<void>;
}

interface WorkerScope {
  onmessage: (event: MessageEvent<Command>) => void;
  onrtctransform: (event: { readonly transformer: ScriptTransformer }) => void;
  postMessage(report: Report): void;
}

const scope = globalThis as unknown as WorkerScope;
const engine = new Engine(systemClock, (report) => scope.postMessage(report));
/** Requests and writes fail while a track is idle or being renegotiated, and later ones work. */
const ignore = (): void => undefined;

async function pump(transformer: ScriptTransformer): Promise<void> {
  const step = engine.attach(transformer.options, () => {
    transformer.sendKeyFrameRequest?.().catch(ignore);
  });
  // In a later task, by which time the browser has finished with its event.
  setTimeout(() => scope.postMessage({ type: 'attached', trackId: transformer.options.trackId }));
  const reader = transformer.readable.getReader();
  const writer = transformer.writable.getWriter();
  for (let next = await reader.read(); !next.done; next = await reader.read()) {
    if (await step(next.value)) writer.write(next.value).catch(ignore);
  }
}

scope.onmessage = ({ data }): void => engine.handle(data);
scope.onrtctransform = ({ transformer }): void => {
  // Reading fails only once the connection is closed.
  pump(transformer).catch(ignore);
};
scope.postMessage({ type: 'ready', version: WORKER_VERSION });
