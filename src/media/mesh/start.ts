import { CallState } from '../call.js';
import type { StartCarrier } from '../group-call/carrier.js';
import { startWorker } from '../worker-link.js';
import { Mesh } from './mesh.js';

export const startMesh: StartCarrier = async (host) => {
  const encryption = new CallState(host.room, await startWorker(host.options.workerUrl), true);
  try {
    const mesh = new Mesh(host, encryption);
    // A worker that cannot take the keys fails the join.
    await encryption.link.ask('sync');
    return mesh;
  } catch (error) {
    encryption.close(undefined);
    throw error;
  }
};
