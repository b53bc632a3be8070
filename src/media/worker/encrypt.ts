import type { Member } from '../../base/errors.js';
import { counterOf } from './counter.js';
import type { Keys } from './keyring.js';
import { Refusal } from './refusal.js';
import { sealFrame } from './sealed-frame.js';
import type { FrameStep, Track } from './track.js';

/** One simulcast layer. Each has its own key, as a forwarder may send on any of them alone. */
interface Layer {
  hasGap: boolean;
}

export function encryptStep(track: Track, keys: Keys, receiver: Member | undefined): FrameStep {
  const layers = new Map<number | undefined, Layer>();

  function layerOf(source: number | undefined): Layer {
    let layer = layers.get(source);
    if (!layer) layers.set(source, (layer = { hasGap: false }));
    return layer;
  }

  return async (frame): Promise<boolean> => {
    const { data, type } = frame;
    // Silence, for which the browser sends no packet.
    if (data.byteLength === 0) return true;
    const metadata = frame.getMetadata();
    const layer = layerOf(metadata.synchronizationSource);
    if (type === 'key') layer.hasGap = false;
    try {
      const [framing] = track.framingsOf(metadata);
      const stream = keys.laneToSendIn(receiver).streamOf(layer);
      const counter = counterOf(stream.framesSent++, layer.hasGap);
      if (stream.key instanceof Promise) stream.key = await stream.key;
      const sealed = await sealFrame(framing, stream.key, counter, new Uint8Array(data));
      frame.data = sealed.buffer;
      track.frames++;
      return true;
    } catch (error) {
      layer.hasGap = type !== undefined;
      track.noteDrop(Refusal.from(error));
      return false;
    }
  };
}
