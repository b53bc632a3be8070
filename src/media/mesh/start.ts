import { CallState } from '../call.js';
import type { StartCarrier } from '../group/carrier.js';
import { startWorker } from '../worker-link.js';
import { Mesh } from './mesh.js';

export const startMesh: StartCarrier = async (host) => {
  const encryption = new CallState(host.room, await startWorker(host.options.workerUrl), true);
  try {
    return new Mesh(host, encryption);
  } catch (error) {
    encryption.close(undefined);
    throw error;
  }
};
