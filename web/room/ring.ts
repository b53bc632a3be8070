import type { Epoch, Member } from 'pq-conclave';
import { svgElement } from '../dom.js';
import { colourOf, displayName, initialOf } from '../people.js';

const RADIUS = 94;
const MAX_SEAT_RADIUS = 19;
const MIN_LABELLED_RADIUS = 10;
const MAX_SPOKEN_NAMES = 12;

function describe(members: readonly Member[]): string {
  const names = members.slice(0, MAX_SPOKEN_NAMES).map(displayName).join(', ');
  return `The ring, in order: ${names}${members.length > MAX_SPOKEN_NAMES ? ' and others' : ''}`;
}

/** Draws those who made the key, clockwise in ring order, with an arrow from each to the one it calls. */
export function drawRing(svg: SVGSVGElement, { ring: members }: Epoch, self: Member): void {
  const step = 360 / members.length;
  const seatRadius = Math.min(MAX_SEAT_RADIUS, (0.6 * Math.PI * RADIUS) / members.length);
  const isRoomy = seatRadius >= MIN_LABELLED_RADIUS;
  const onRing = (degrees: number): string => `rotate(${degrees}) translate(0 ${-RADIUS})`;

  const arrows = (isRoomy && members.length > 1 ? members : []).map((_, index) =>
    svgElement('path', {
      class: 'arrow',
      d: 'M-3-5 3 0-3 5',
      transform: onRing((index + 0.5) * step),
    }),
  );
  const seats = members.map((member, index) =>
    svgElement(
      'g',
      {
        class: `seat ${colourOf(member)}${member.id === self.id ? ' own' : ''}`,
        transform: `${onRing(index * step)} rotate(${-index * step})`,
      },
      svgElement('title', {}, displayName(member)),
      svgElement('circle', { r: seatRadius }),
      svgElement('text', { 'font-size': 0.85 * seatRadius }, isRoomy ? initialOf(member) : ''),
    ),
  );
  svg.setAttribute('aria-label', describe(members));
  svg.replaceChildren(
    svgElement('circle', { class: 'edges', r: RADIUS }),
    ...arrows,
    ...seats,
    svgElement('text', { class: 'size', y: -10 }, String(members.length)),
    svgElement('text', { class: 'unit', y: 20 }, 'in the ring'),
  );
}
