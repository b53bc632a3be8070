import { equalBytes } from '../../base/bytes.js';
import { describeMember, type Member } from '../../base/errors.js';
import type { Framing } from '../codecs/framing.js';
import { h264 } from '../codecs/h264.js';
import { opus } from '../codecs/prefix.js';
import { readCounter } from './counter.js';
import type { EpochMedia, IncomingStream, Keys } from './keyring.js';
import { Refusal } from './refusal.js';
import { SealedFrame } from './sealed-frame.js';
import type { FrameStep, Surroundings, Track } from './track.js';

const KEY_FRAME_RETRY_MS = 500;
const TIMESTAMPS_KEPT = 64;
/** 20 ms of silence. For a frame that is simply missing, the decoder would invent sound. */
const OPUS_SILENCE = [0xf8, 0xff, 0xfe];

interface Opened {
  readonly epoch: EpochMedia;
  readonly stream: IncomingStream;
  readonly counter: bigint;
  readonly plaintext: ArrayBuffer;
}

async function open(keys: Keys, framing: Framing, data: ArrayBuffer): Promise<Opened> {
  const sealed = new SealedFrame(framing, new Uint8Array(data));
  const { keyId, counter } = sealed.header;
  const epoch = keys.epochOf(keyId);
  const stream = epoch.knownStream(keyId) ?? (await epoch.tryStream(keyId));
  return { epoch, stream, counter, plaintext: await sealed.open(stream.key) };
}

function endsWith(data: ArrayBuffer, trailer: Uint8Array | undefined): boolean {
  return Boolean(
    trailer?.length && equalBytes(new Uint8Array(data).subarray(-trailer.length), trailer),
  );
}

export function decryptStep(
  track: Track,
  keys: Keys,
  surroundings: Surroundings,
  requestKeyFrame: () => void,
): FrameStep {
  const { clock } = surroundings;
  // H.264 packets do not say where a frame begins. So when a browser resends one to probe bandwidth,
  // a piece of a frame that has been played can arrive as if it were a whole one.
  const playedTimestamps = new Float64Array(TIMESTAMPS_KEPT).fill(NaN);
  let hasGap = false;
  /** Whose video the decoder last had. */
  let pictured: Member | undefined;
  let requestedAt = -Infinity;
  /** The codec of the latest frame, as far as is known. */
  let framing: Framing | undefined;

  /** The tag covers the codec, so a wrong guess opens nothing. */
  async function openAsAny(
    likeliest: Framing,
    framings: readonly Framing[],
    data: ArrayBuffer,
  ): Promise<Opened> {
    try {
      return await open(keys, likeliest, data);
    } catch (error) {
      for (const other of framings.filter((it) => it !== likeliest)) {
        const opened = await open(keys, other, data).catch(() => undefined);
        if (!opened) continue;
        framing = other;
        return opened;
      }
      throw error;
    }
  }

  function checkSender(member: Member): void {
    const owner = track.isReused ? track.expected : track.member;
    if (!owner || owner.fingerprint === member.fingerprint) return;
    throw new Refusal('wrong-sender', `it comes from ${describeMember(member)}`, member);
  }

  /** A delta frame is drawn on the last picture, which would then be shown as its sender's. */
  function mayDrawOnPicture({ id, fingerprint }: Member): boolean {
    if (track.isReused) return pictured?.id === id;
    // On a connection that outlives a seat, the same stream goes on under a new id.
    return !pictured || pictured.fingerprint === fingerprint;
  }

  function noteSender(member: Member): void {
    if (track.heard?.id === member.id) return;
    track.heard = member;
    surroundings.report({ type: 'sender', trackId: track.id, member });
  }

  /** Runs on good frames only: while frames fail, a key frame would fail as well. */
  function mendGap(isKeyFrame: boolean, senderHasGap: boolean): void {
    hasGap = !isKeyFrame && (hasGap || senderHasGap);
    if (!hasGap || clock.now() - requestedAt < KEY_FRAME_RETRY_MS) return;
    requestedAt = clock.now();
    track.keyFrameRequests++;
    requestKeyFrame();
  }

  return async (frame): Promise<boolean> => {
    const { data, type } = frame;
    // Padding, which says nothing.
    if (data.byteLength === 0) return true;
    const metadata = frame.getMetadata();
    const timestamp = metadata.rtpTimestamp ?? frame.timestamp;
    let framings;
    try {
      framings = track.framingsOf(metadata);
      if (!framing || !framings.includes(framing)) framing = framings[0];
      const { epoch, stream, counter, plaintext } = await (framings.length === 1
        ? open(keys, framing, data)
        : openAsAny(framing, framings, data));
      const { index, followsGap } = readCounter(counter);
      checkSender(stream.member);
      if (!epoch.commit(stream, index)) {
        track.repeats++;
        return false;
      }
      if (type !== undefined) {
        if (type !== 'key' && !mayDrawOnPicture(stream.member)) {
          mendGap(false, true);
          return false;
        }
        pictured = stream.member;
      }
      noteSender(stream.member);
      if (type !== undefined) mendGap(type === 'key', followsGap);
      frame.data = plaintext;
      playedTimestamps[track.frames++ % TIMESTAMPS_KEPT] = timestamp ?? NaN;
      return true;
    } catch (error) {
      const refusal = Refusal.from(error);
      if (!framings) framing = undefined;
      const mayBePiece = framing === h264 && refusal.reason !== 'wrong-sender';
      if (mayBePiece && playedTimestamps.includes(timestamp ?? -1)) {
        track.repeats++;
        return false;
      }
      if (!endsWith(data, surroundings.fillerTrailer)) track.noteDrop(refusal);
      hasGap = true;
      if (framing !== opus) return false;
      frame.data = Uint8Array.from(OPUS_SILENCE).buffer;
      return true;
    }
  };
}
