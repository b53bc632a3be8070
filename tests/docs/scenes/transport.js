import assert from 'node:assert/strict';
import { once } from 'node:events';
import { createInvite } from 'pq-conclave';
import { WebSocket } from 'ws';
import { assertOneKey, join, relay, until } from '../support/company.js';

const sockets = [];

async function openMySocket({ signal }) {
  const socket = new WebSocket(relay);
  await once(socket, 'open', { signal });
  sockets.push(socket);
  return {
    onFrame: (listener) => socket.on('message', listener),
    onClose: (listener) => socket.on('close', (code, reason) => listener(code, String(reason))),
    write: (frame) => socket.send(frame),
    end: () => socket.close(),
  };
}

export const given = { openMySocket };

export async function check({ transport }) {
  const invite = await createInvite();
  const room = await join({ invite, relay: transport });
  const { id } = room.self;
  sockets[0].terminate();
  await until(() => sockets.length > 1 && room.status === 'secure');
  assert.equal(room.self.id, id);
  await assertOneKey(room, await join({ invite }));
  await room.leave();
  await until(() => sockets.at(-1).readyState === WebSocket.CLOSED);
}
