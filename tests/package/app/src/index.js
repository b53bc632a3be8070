// The page. Until `extras` is called it uses the root entry alone.
import { createIdentity, createInvite, joinRoom } from 'pq-conclave';
import { meet } from './meet.js';

const library = { createIdentity, createInvite, joinRoom };

function firstMessage(worker) {
  return new Promise((resolve, reject) => {
    worker.onmessage = ({ data }) => resolve(data);
    worker.onerror = ({ message }) => reject(new Error(message ?? 'A worker did not load'));
  }).finally(() => worker.terminate());
}

globalThis.app = {
  meet: (relay) => meet(library, relay),

  meetInWorker(relay) {
    const worker = new Worker(new URL('./member-worker.js', import.meta.url), { type: 'module' });
    worker.postMessage(relay);
    return firstMessage(worker);
  },

  async extras(relay) {
    const { keepsKeyFile, startCall, storesIdentity, triesResearch } = await import('./extras.js');
    let tracks;
    await meet(library, relay, async (room) => (tracks = await startCall(room)));
    const hosted = new Worker(new URL('./media-worker.js', import.meta.url), { type: 'module' });
    return {
      tracks,
      hostedWorker: (await firstMessage(hosted)).type,
      stored: await storesIdentity(),
      keyFile: await keepsKeyFile(),
      research: await triesResearch(),
    };
  },
};
