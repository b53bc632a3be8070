// What the chat says of the room's events, in everyday words.
import type { ErrorCode, LeaveReason, Room } from 'pq-conclave';
import { counted } from '../ui/format.js';
import type { Log, Notice } from './log.js';

const RETURN_MS = 60_000;

const DEPARTURES: Record<LeaveReason, string> = {
  left: 'left.',
  lost: 'lost the connection.',
  removed: 'was removed.',
  banned: 'was removed and banned.',
  refused: 'was not let in.',
  dropped: 'was disconnected by the relay.',
};

/** The other warnings are shown by the status, or by the departure that follows them. */
const WARNINGS: Partial<Record<ErrorCode, string>> = {
  'bad-message': 'A message was damaged or forged, and was dropped.',
  'handshake-failed': 'Agreeing on a new key failed. The room is trying again.',
  'protocol-violation': 'The relay sent something unexpected. The page is connecting again.',
  evicted: 'The others could not agree on a key with you. The page is joining again.',
  'limit-exceeded': 'The relay is busy. The page keeps trying.',
  'room-full': 'The room filled up while you were away. The page keeps trying.',
};

/** A reload or a relay's restart is no news, unless that person missed something meanwhile. */
function reportComingsAndGoings(room: Room, log: Log): void {
  const justGone = new Map<string, { notice: Notice; at: number }>();
  const isRecent = ({ at }: { at: number }): boolean => performance.now() - at < RETURN_MS;
  room.on('leave', ({ member, reason }) => {
    const isPassing = reason === 'left' || reason === 'lost';
    const { fingerprint } = member;
    if (isPassing && room.epoch.members.some((it) => it.fingerprint === fingerprint)) return;
    const notice = log.notice(DEPARTURES[reason], member);
    for (const [key, gone] of justGone) if (!isRecent(gone)) justGone.delete(key);
    if (isPassing) justGone.set(fingerprint, { notice, at: performance.now() });
  });

  let known = room.epoch.members;
  let present = known;
  room.on('epoch', ({ members }) => ([known, present] = [present, members]));
  room.on('join', (member) => {
    const { fingerprint } = member;
    const gone = justGone.get(fingerprint);
    justGone.delete(fingerprint);
    const last = log.lines.peek().findLast((it) => it === gone?.notice || it.kind !== 'notice');
    if (gone && isRecent(gone)) {
      if (last === gone.notice) log.remove(last);
      else log.notice('is back.', member);
    } else if (!known.some((it) => it.fingerprint === fingerprint)) {
      log.notice('joined.', member);
    }
  });
}

export function reportEvents(room: Room, log: Log): void {
  log.notice('Messages are end-to-end encrypted, and reach only those who are here now.');
  reportComingsAndGoings(room, log);

  let wasLocked = room.locked;
  room.on('rules', () => {
    if (room.locked !== wasLocked) log.notice(`The room is ${wasLocked ? 'unlocked' : 'locked'}.`);
    wasLocked = room.locked;
  });
  room.on('warning', ({ code }) => {
    if (WARNINGS[code]) log.warn(WARNINGS[code]);
  });
  room.on('gap', ({ from, missed }) => {
    const what = missed === undefined ? 'messages' : counted(missed, 'message');
    if (from) log.warn(`sent ${what} that did not reach you.`, from);
    else log.warn(`You ${missed === undefined ? 'may have ' : ''}missed ${what}.`);
  });
}
