// The last handshake, as this member measured it.
import type { Epoch, HandshakeRound, Member } from 'pq-conclave';
import { byId, type Content, element, fill, onClick, svgElement } from '../dom.js';
import { nameOf } from '../people.js';
import { followEpochs, type RoomContext } from './context.js';
import { drawRing } from './ring.js';

function formatBytes(bytes: number): string {
  return bytes < 1000 ? `${bytes} B` : `${(bytes / 1000).toFixed(1)} kB`;
}

function sum(rounds: readonly HandshakeRound[]): HandshakeRound {
  const total = (field: keyof HandshakeRound): number =>
    rounds.reduce((soFar, round) => soFar + round[field], 0);
  return {
    durationMs: total('durationMs'),
    bytesSent: total('bytesSent'),
    bytesReceived: total('bytesReceived'),
  };
}

/** Where a round lies within the whole handshake. */
function timeline(startMs: number, durationMs: number, totalMs: number): SVGElement {
  const percent = (ms: number): string => `${totalMs > 0 ? (100 * ms) / totalMs : 0}%`;
  const bar = svgElement('rect', {
    x: percent(startMs),
    width: percent(durationMs),
    height: '100%',
  });
  return svgElement('svg', { class: 'timeline', 'aria-hidden': 'true' }, bar);
}

function row(round: HandshakeRound, ...heading: Content[]): HTMLElement {
  const head = element('th', '', ...heading);
  head.scope = 'row';
  const cells = [
    `${round.durationMs.toFixed(1)} ms`,
    formatBytes(round.bytesSent),
    formatBytes(round.bytesReceived),
  ];
  return element('tr', '', head, ...cells.map((text) => element('td', '', text)));
}

function drawRounds(rounds: readonly HandshakeRound[], names: readonly string[]): void {
  const total = sum(rounds);
  const rows = rounds.map((round, index) => {
    const startMs = sum(rounds.slice(0, index)).durationMs;
    const name = element('span', 'round-name', `${index + 1}. ${names[index] ?? 'Round'}`);
    return row(round, name, timeline(startMs, round.durationMs, total.durationMs));
  });
  fill('round-rows', ...rows);
  fill('round-total', row(total, 'Total'));
  byId('rounds', HTMLElement).hidden = rounds.length === 0;
  byId('no-rounds', HTMLElement).hidden = rounds.length > 0;
}

function whyNoRounds({ members, ring: [keeper] }: Epoch, self: Member): Content[] {
  if (!keeper || members.length === 1)
    return ['You are alone, so this key took no rounds. They appear here when someone joins.'];
  const handing =
    keeper.id === self.id
      ? ['You made this key and handed it to the others']
      : [nameOf(keeper), ' handed you this key'];
  return [...handing, ', so it took you no rounds.'];
}

export function mountHandshake({ room, suite, choice, log }: RoomContext): void {
  fill('algorithms', choice.algorithms);
  fill('backend', suite.backend === 'simd' ? 'SIMD' : 'portable');
  followEpochs(room, (epoch) => {
    drawRing(byId('ring', SVGSVGElement), epoch, room.self);
    drawRounds(epoch.rounds, choice.roundNames);
    fill('no-rounds', ...whyNoRounds(epoch, room.self));
  });
  onClick('rekey', () => log.reportFailure('Rekeying failed', room.rekey()));
}
