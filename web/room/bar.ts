// The top of the room: its status, and the buttons that lock and leave it.
import type { RoomStatus } from 'pq-conclave';
import { byId, onClick } from '../dom.js';
import { confirmThen } from './confirm.js';
import { followEpochs, type RoomContext } from './context.js';

const STATUS_LABELS: Record<RoomStatus, string> = {
  secure: 'Secure',
  rekeying: 'Rekeying',
  reconnecting: 'Reconnecting',
  closed: 'Closed',
};

const LOCK_QUESTION = {
  title: ['Lock the room?'],
  text: 'Only those who are here now will be able to join. This page cannot unlock it.',
  action: 'Lock',
};

export function mountBar({ room, mayModerate, log }: RoomContext): void {
  const badge = byId('status', HTMLElement);
  const showStatus = (status: RoomStatus): void => {
    badge.textContent = STATUS_LABELS[status];
    badge.dataset.status = status;
  };
  showStatus(room.status);
  room.on('status', showStatus);

  const lockedBadge = byId('locked', HTMLElement);
  const lockButton = byId('lock', HTMLButtonElement);
  followEpochs(room, () => {
    if (room.locked && lockedBadge.hidden) log.notice('The room is locked.');
    if (room.locked && document.activeElement === lockButton) document.querySelector('h1')?.focus();
    lockedBadge.hidden = !room.locked;
    lockButton.hidden = room.locked || !mayModerate;
  });

  onClick('lock', () => {
    confirmThen(LOCK_QUESTION, () => log.reportFailure('Locking failed', room.lock()));
  });
  onClick('leave', () => void room.leave());
}
