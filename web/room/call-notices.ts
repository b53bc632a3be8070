// What the user should know about the call: banners above the stage, and lines in the chat.
import type { ConclaveError } from 'pq-conclave';
import { MAX_CALLERS } from '../call/roll.js';
import { obstacleToCalls } from '../call/support.js';
import { byId, element, messageOf, onClick } from '../dom.js';
import { nameOf } from '../people.js';
import type { ChatLog } from './chat-log.js';
import type { RoomContext } from './context.js';

function news({ mesh }: RoomContext): string[] {
  const { length } = mesh.roll.callers();
  if (mesh.state === 'waiting') {
    return [
      `The call is full: it takes ${MAX_CALLERS} people. You will join when a place is free.`,
    ];
  }
  if (mesh.state !== 'out' || length === 0) return [];
  const who = length === 1 ? 'One person is' : `${length} people are`;
  return [`${who} in a call. ${obstacleToCalls() ?? 'Join it to see and hear them.'}`];
}

function troubles({ mesh, devices }: RoomContext): string[] {
  const texts = devices.problems;
  if (mesh.failure !== undefined) {
    texts.push(`The call stopped, and chat still works. ${messageOf(mesh.failure)}.`);
  }
  if (mesh.roll.callers().some((member) => mesh.lineTo(member)?.state === 'unreachable')) {
    texts.push(
      'Someone cannot be reached yet. Calls between networks need a STUN or TURN server: add one in the call settings.',
    );
  }
  return texts;
}

/** Redraws only on a change, so that a screen reader says each text once. */
function bannersIn(id: string, className: string): (texts: string[]) => void {
  const area = byId(id, HTMLElement);
  return (texts) => {
    if (area.textContent === texts.join('')) return;
    area.replaceChildren(...texts.map((text) => element('p', className, text)));
  };
}

function reportSharing({ mesh, log, signal }: RoomContext): void {
  let known = new Set<string>();
  mesh.changes.follow(signal, () => {
    const { roll } = mesh;
    const sharers = roll.callers().filter((one) => roll.presenceOf(one).sending.includes('screen'));
    for (const sharer of sharers) {
      if (!known.has(sharer.id)) log.notice(nameOf(sharer), ' is sharing a screen.');
    }
    known = new Set(sharers.map(({ id }) => id));
  });
}

/** Reports each kind of dropped frame once. A missing key is routine around a join. */
export function dropReporter(log: ChatLog): (warning: ConclaveError) => void {
  const reported = new Set(['missing-key']);
  return ({ code, message }) => {
    if (!reported.has(code)) log.warning(`${message}.`);
    reported.add(code);
  };
}

export function mountCallNotices(context: RoomContext): void {
  const { mesh, devices, signal } = context;
  const showNews = bannersIn('call-news', 'banner');
  const showTroubles = bannersIn('call-troubles', 'banner warning');
  const dismiss = byId('dismiss-problems', HTMLElement);
  mesh.changes.follow(signal, () => {
    showNews(news(context));
    showTroubles(troubles(context));
    dismiss.hidden = devices.problems.length === 0;
  });
  onClick('dismiss-problems', () => {
    byId('tiles', HTMLElement).focus();
    devices.dismissProblems();
  });
  reportSharing(context);
}
