// Keeps a Yjs document and its cursors in step with everyone in a room.
import type { Member, Room } from 'pq-conclave';
import {
  applyAwarenessUpdate,
  type Awareness,
  encodeAwarenessUpdate,
  removeAwarenessStates,
} from 'y-protocols/awareness';
import * as Y from 'yjs';

const MAX_MESSAGE_BYTES = 64 * 1024;

export function connect(
  room: Room,
  doc: Y.Doc,
  awareness: Awareness,
  onError: (error: unknown) => void,
): void {
  const attempt = (sending: Promise<void>): void => void sending.catch(onError);
  const sendUpdate = (update: Uint8Array, to?: string): void => {
    const options = { topic: 'doc', to };
    attempt(
      update.length > MAX_MESSAGE_BYTES
        ? room.sendStream(update, options)
        : room.send(update, options),
    );
  };
  const sendCursor = (to?: string): void => {
    attempt(room.send(encodeAwarenessUpdate(awareness, [doc.clientID]), { topic: 'cursor', to }));
  };
  // A state vector says what this document has. The answer holds the rest, and goes to nobody else.
  const ask = (member: Member | undefined): void => {
    if (member) attempt(room.send(Y.encodeStateVector(doc), { topic: 'sync', to: member.id }));
  };
  const away = new Set<string>();
  const askAnyone = (): void =>
    ask(room.epoch.members.find(({ id }) => id !== room.self.id && !away.has(id)));
  const cursorsOf = new Map<string, number[]>();

  doc.on('update', (update, origin) => origin === room || sendUpdate(update));
  awareness.on('update', ({ added }: { added: number[] }, origin: unknown) => {
    if (origin === 'local') sendCursor();
    else if (typeof origin === 'string' && added.length > 0) cursorsOf.set(origin, added);
  });

  room.subscribe('doc', ({ data }) => Y.applyUpdate(doc, data as Uint8Array, room));
  room.subscribe('cursor', ({ from, data }) =>
    applyAwarenessUpdate(awareness, data as Uint8Array, from.id),
  );
  room.subscribe('sync', ({ from, data }) =>
    sendUpdate(Y.encodeStateAsUpdate(doc, data as Uint8Array), from.id),
  );
  room.on('stream', ({ topic, stream }) => {
    if (topic !== 'doc') return;
    const apply = (bytes: ArrayBuffer): void => Y.applyUpdate(doc, new Uint8Array(bytes), room);
    new Response(stream).arrayBuffer().then(apply).catch(askAnyone);
  });

  // A newcomer may bring edits from a snapshot, and whoever was asked may go before it answers.
  room.on('join', (member) => {
    ask(member);
    sendCursor(member.id);
  });
  room.on('leave', ({ member }) => {
    removeAwarenessStates(awareness, cursorsOf.get(member.id) ?? [], room);
    cursorsOf.delete(member.id);
    away.delete(member.id);
    askAnyone();
  });
  room.on('presence', ({ member, away: isAway }) => {
    if (!away.delete(member.id) && isAway) away.add(member.id);
    askAnyone();
  });
  room.on('gap', askAnyone);
  askAnyone();
  sendCursor();
}
