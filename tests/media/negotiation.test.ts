import { expect, test } from 'vitest';
import {
  checkDescription,
  payloadTypesIn,
  sendablePayloadTypes,
  usableCodecs,
} from '../../src/media/negotiation.js';
import { failure } from '../support/failure.js';

function video(names, { port = 9, extra = '' } = {}) {
  const formats = names.map((_, i) => 96 + i).join(' ');
  const maps = names.map((name, i) => `a=rtpmap:${96 + i} ${name}/90000\r\n`).join('');
  return `v=0\r\nm=video ${port} UDP/TLS/RTP/SAVPF ${formats}\r\na=mid:0\r\n${extra}${maps}`;
}

test.each([
  ['offer', video(['H265', 'vp8'])],
  ['answer', video(['red', 'AV1', 'H265'])],
  ['answer', video(['H265'], { port: 0 })],
  ['offer', 'v=0\r\nm=application 9 UDP/DTLS/SCTP webrtc-datachannel\r\n'],
])('accepts %s %#', (type, sdp) => {
  expect(() => checkDescription({ type, sdp })).not.toThrow();
});

test.each([
  ['offer', video(['H265', 'rtx'])],
  ['offer', video(['H265'], { port: 0, extra: 'a=bundle-only\r\n' })],
  ['answer', video(['H265', 'VP8'])],
  ['pranswer', video(['H265', 'VP8'])],
])('refuses %s %#', (type, sdp) => {
  expect(() => checkDescription({ type, sdp })).toThrow(failure('unsupported-codec', 'video/H265'));
});

test('repair formats stay in a list of codecs', () => {
  const names = ['video/AV1', 'video/H265', 'video/rtx', 'audio/telephone-event', 'video/VP8'];
  const usable = usableCodecs(names.map((mimeType) => ({ mimeType, clockRate: 90_000 })));
  expect(usable.map(({ mimeType }) => mimeType)).toEqual(['video/AV1', 'video/rtx', 'video/VP8']);
});

test('payload types are read for each mid', () => {
  expect(payloadTypesIn(video(['H265', 'VP9', 'rtx'])).get('0')).toEqual(
    new Map([[97, 'video/vp9']]),
  );
});

test("a sender takes the other side's first codec that its own side has", () => {
  const [theirs, ours] = [
    ['AV1', 'H264', 'VP8'],
    ['VP8', 'H264'],
  ].map((names) => payloadTypesIn(video(names)).get('0'));
  expect([...sendablePayloadTypes(theirs, ours)]).toEqual([
    [97, 'video/h264'],
    [98, 'video/vp8'],
  ]);
});
