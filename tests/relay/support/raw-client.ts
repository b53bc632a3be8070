// A WebSocket that speaks wire version 1 with no cryptography, to reach the relay's limits.
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { expect, onTestFinished } from 'vitest';
import { type ClientOptions, WebSocket } from 'ws';
import { decode, encode } from '../../../src/base/codec.js';
import { oldMemberFrames, oldRelayFrames } from '../../../src/wire/old-frames.js';
import { eventually } from './members.js';

export const joinFrame = (fields = {}) => ({
  type: 'join',
  accessProof: randomBytes(32),
  token: new Uint8Array(),
  maxMembers: 100,
  needsEveryKemKey: false,
  card: randomBytes(64),
  kemKey: randomBytes(64),
  signingKey: randomBytes(64),
  ...fields,
});

/** Keeps every frame that comes, and gives it to `answer`. */
export async function openSocket(url: string, options: ClientOptions, { up, down, answer }) {
  const socket = new WebSocket(url, options);
  onTestFinished(() => socket.terminate());
  const frames = [];
  const closed = new Promise<{ code: number; reason: string }>((resolve) =>
    socket.on('close', (code, reason) => resolve({ code, reason: String(reason) })),
  );
  socket.on('message', (data: Buffer) => {
    frames.push(decode(down, data));
    answer(frames.at(-1));
  });
  await once(socket, 'open');
  socket.on('error', () => undefined);
  return {
    socket,
    frames,
    send: (frame) => socket.send(encode(up, frame)),
    closed,
    code: closed.then(({ code }) => code),
    count: (type: string) => frames.filter((frame) => frame.type === type).length,
  };
}

export async function connect(url: string, options: ClientOptions = {}) {
  // The shortest handshake that the relay accepts.
  const answer = ({ type }) => {
    if (!client.answersRounds) return;
    if (type === 'attempt')
      client.send({ type: 'submit', broadcast: new Uint8Array(), directs: [] });
    if (type === 'bundle') client.send({ type: 'done' });
  };
  const client = {
    ...(await openSocket(url, options, { up: oldMemberFrames, down: oldRelayFrames, answer })),
    answersRounds: true,
    async join(fields = {}) {
      client.send(joinFrame(fields));
      await eventually(() => expect(client.count('welcome')).toBe(1));
      return client;
    },
  };
  return client;
}

/** The close code that meets a join. */
export async function refusal(url: string, options: ClientOptions = {}, fields = {}) {
  const client = await connect(url, options);
  client.send(joinFrame(fields));
  return client.code;
}
