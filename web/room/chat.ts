import type { Gap, Member } from 'pq-conclave';
import { byId, type Content, element, messageOf, onSubmit } from '../dom.js';
import { nameOf, shortFingerprint } from '../people.js';
import type { RoomContext } from './context.js';

function mention(member: Member): Content[] {
  return [nameOf(member), ' ', shortFingerprint(member.fingerprint)];
}

function describeGap({ from, missed }: Gap): Content[] {
  const count =
    missed === undefined
      ? 'You may have missed messages'
      : `You missed ${missed} ${missed === 1 ? 'message' : 'messages'}`;
  return from ? [`${count} from `, ...mention(from), '.'] : [`${count}.`];
}

function absentFrom(members: readonly Member[], others: readonly Member[]): Member[] {
  const ids = new Set(others.map(({ id }) => id));
  return members.filter(({ id }) => !ids.has(id));
}

function reportComingsAndGoings({ room, log }: RoomContext): void {
  const others = (): Member[] => room.epoch.members.filter(({ id }) => id !== room.self.id);
  let known = others();
  room.on('epoch', () => {
    const present = others();
    for (const member of absentFrom(known, present)) log.notice(...mention(member), ' left.');
    for (const member of absentFrom(present, known)) log.notice(...mention(member), ' joined.');
    known = present;
  });
}

function reportTrouble({ room, log }: RoomContext): void {
  // Every failed reconnection warns, and one line is enough for an outage.
  let hasReportedOutage = false;
  room.on('status', (status) => {
    if (status === 'secure') hasReportedOutage = false;
  });
  room.on('warning', (error) => {
    if (error.code !== 'connection-failed') log.warning(`${error.message}.`);
    else if (!hasReportedOutage) {
      log.warning('The connection was lost. What you send now waits until it is back.');
      hasReportedOutage = true;
    }
  });
  room.on('gap', (gap) => log.warning(...describeGap(gap)));
}

async function send(context: RoomContext, text: string): Promise<void> {
  const { room, log } = context;
  const entry = log.message(room.self, text, true);
  const state = element('span', 'delivery', 'Sending…');
  state.setAttribute('aria-hidden', 'true');
  entry.querySelector('.byline')?.append(state);
  try {
    await room.send(text);
  } catch (error) {
    const again = element('button', 'small', 'Send again');
    again.addEventListener('click', () => {
      again.remove();
      byId('draft', HTMLTextAreaElement).focus();
      void send(context, text);
    });
    entry.classList.add('failed');
    log.warning(`Your message may not have arrived. ${messageOf(error)}. `, again);
  } finally {
    state.remove();
  }
}

export function mountChat(context: RoomContext): void {
  const { room, log } = context;
  log.notice('Messages are end-to-end encrypted, and reach only those who are here now.');
  reportComingsAndGoings(context);
  reportTrouble(context);
  // Binary messages belong to calls.
  room.on('message', ({ from, data }) => {
    if (typeof data === 'string') log.message(from, data, false);
  });

  const draft = byId('draft', HTMLTextAreaElement);
  onSubmit('chat-form', () => {
    if (draft.value.trim() === '') return;
    void send(context, draft.value.trim());
    draft.value = '';
    draft.focus();
  });
  draft.addEventListener('keydown', (event) => {
    if (event.key !== 'Enter' || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    draft.form?.requestSubmit();
  });
}
