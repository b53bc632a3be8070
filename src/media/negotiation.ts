// Keeps a connection to the codecs whose frames can be encrypted.
import { ConclaveError, quote } from '../base/errors.js';
import { type Codec, codecNamed } from './codecs/names.js';
import type { PayloadTypes } from './messages.js';

/** These work on packets that are already encrypted. Without RTX, H.264 and AV1 stall. */
const REPAIR_FORMAT = /^video\/(rtx|red|ulpfec|flexfec-03)$/i;
const MAX_QUOTED_LENGTH = 64;

function refuse(mimeType: string): ConclaveError {
  const name = quote(mimeType.slice(0, MAX_QUOTED_LENGTH));
  const text = `${name} cannot be encrypted. Use Opus, VP8, VP9, H.264 or AV1`;
  return new ConclaveError('unsupported-codec', text);
}

export function checkCodec(mimeType: string): void {
  if (!codecNamed(mimeType)) throw refuse(mimeType);
}

/** The same list in the same order, without what cannot be encrypted. */
export function usableCodecs(codecs: readonly RTCRtpCodec[]): RTCRtpCodec[] {
  return codecs.filter(({ mimeType }) => codecNamed(mimeType) ?? REPAIR_FORMAT.test(mimeType));
}

export function checkPreferences(codecs: readonly RTCRtpCodec[]): void {
  const first = codecs.find(({ mimeType }) => !REPAIR_FORMAT.test(mimeType));
  if (first) checkCodec(first.mimeType);
}

interface Section {
  readonly mid: string | undefined;
  /** By payload type, most preferred first, without repair formats. */
  readonly mimeTypes: ReadonlyMap<number, string>;
}

/** The audio and video sections that have not been rejected. */
function sectionsOf(sdp: string): Section[] {
  return sdp.split(/^m=/m).flatMap((text) => {
    const [kind, port, , ...formats] = (text.split('\n', 1)[0] ?? '').trim().split(/ +/);
    if (kind !== 'audio' && kind !== 'video') return [];
    if (port === '0' && !/^a=bundle-only/m.test(text)) return [];
    const names = new Map<string | undefined, string | undefined>();
    for (const [, format, name] of text.matchAll(/^a=rtpmap:(\d+) ([^/\s]+)/gm)) {
      names.set(format, name);
    }
    // Each format once, or a peer that repeats one with a long name would cost quadratic time.
    const mimeTypes = [...new Set(formats)]
      .map((format) => [Number(format), `${kind}/${names.get(format) ?? format}`] as const)
      .filter(([, mimeType]) => !REPAIR_FORMAT.test(mimeType));
    return { mid: /^a=mid:(\S+)/m.exec(text)?.[1], mimeTypes: new Map(mimeTypes) };
  });
}

/** An offer must include a codec that can be encrypted, and an answer must choose one. */
export function checkDescription(description: RTCLocalSessionDescriptionInit | undefined): void {
  if (!description?.sdp || description.type === 'rollback') return;
  for (const { mimeTypes } of sectionsOf(description.sdp)) {
    const names = [...mimeTypes.values()];
    const isOffer = description.type !== 'answer' && description.type !== 'pranswer';
    if (!(isOffer && names.some(codecNamed))) checkCodec(names[0] ?? 'no codec');
  }
}

export function midsLedByUsableCodecs(sdp: string): (string | undefined)[] {
  return sectionsOf(sdp)
    .filter(({ mimeTypes }) => codecNamed([...mimeTypes.values()][0]))
    .map(({ mid }) => mid);
}

/** A sender uses the other side's payload types and order, and only codecs that its own side has. */
export function sendablePayloadTypes(theirs: PayloadTypes, ours: PayloadTypes): PayloadTypes {
  const shared = new Set(ours.values());
  return new Map([...theirs].filter(([, codec]) => shared.has(codec)));
}

/** For each mid, the payload types of the codecs that can be encrypted. */
export function payloadTypesIn(sdp: string): Map<string | undefined, PayloadTypes> {
  return new Map(
    sectionsOf(sdp).map(({ mid, mimeTypes }) => {
      const payloadTypes = new Map<number, Codec>();
      for (const [payloadType, mimeType] of mimeTypes) {
        const codec = codecNamed(mimeType);
        if (codec) payloadTypes.set(payloadType, codec);
      }
      return [mid, payloadTypes];
    }),
  );
}
