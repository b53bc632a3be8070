// A call without a browser: a real room feeds a real worker engine, and frames are plain objects.
import { decodeHeader } from '../../src/media/sframe/header.js';
import { feedKeys } from '../../src/media/key-feed.js';
import { Engine } from '../../src/media/worker/engine.js';
import { World } from '../support/world.js';

export const PAYLOAD = Uint8Array.from({ length: 40 }, (_, i) => i + 1);

export const headerOf = (frame) => decodeHeader(frame.bytes);

export class Caller {
  reports = [];
  keyFrameRequests = 0;
  ended = [];
  #engine;
  #trackCount = 0;

  constructor(world, client) {
    this.#engine = new Engine(world.clock, (report) => this.reports.push(report));
    const link = { post: (command) => this.tell(command), ask: async () => [] };
    feedKeys(client.room, link, (reason) => this.ended.push(reason));
  }

  tell(command) {
    this.#engine.handle(command);
  }

  /** `pass` gives the frame that comes out of the transform, if one does. */
  track(direction, { mimeType = 'video/VP9', from = undefined, isNamed = true } = {}) {
    const trackId = this.#trackCount++;
    const step = this.#engine.attach({ trackId, direction, from }, () => this.keyFrameRequests++);
    const isVideo = mimeType.startsWith('video');
    const pass = async ({
      bytes = PAYLOAD,
      type = 'delta',
      layer = 1,
      rtpTimestamp = undefined,
      timestamp = undefined,
    } = {}) => {
      const frame = {
        data: bytes.slice().buffer,
        type: isVideo ? type : undefined,
        timestamp,
        getMetadata: () => ({
          ...(isNamed && { mimeType }),
          synchronizationSource: layer,
          rtpTimestamp,
        }),
      };
      return (await step(frame)) ? { bytes: new Uint8Array(frame.data), type } : undefined;
    };
    const counts = () => {
      this.tell({ type: 'count' });
      return this.reports.pop().counts.find((entry) => entry.trackId === trackId);
    };
    return { trackId, pass, counts, plays: async (frame) => (await pass(frame)) !== undefined };
  }
}

/** A room of callers, with a track from the first to the second. */
export async function callOf(...names) {
  const world = await World.create();
  const clients = await world.gather(...names);
  const callers = clients.map((client) => new Caller(world, client));
  const rekey = async () => {
    await world.finish(clients[0].room.rekey());
    await world.converge();
  };
  return {
    world,
    clients,
    callers,
    rekey,
    out: callers[0].track('send'),
    in: callers[1].track('receive'),
  };
}
