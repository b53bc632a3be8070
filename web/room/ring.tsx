import type { Member } from 'pq-conclave';
import type { VNode } from 'preact';
import { colourOf, initialOf } from '../ui/person.js';

const RADIUS = 94;
const MAX_SEAT_RADIUS = 19;
const MIN_LABELLED_RADIUS = 10;

function onRing(degrees: number): string {
  return `rotate(${degrees}) translate(0 ${-RADIUS})`;
}

/** Those who made the key, clockwise, with an arrow from each to the one it calls. */
export function Ring({ members, self }: { members: readonly Member[]; self: Member }): VNode {
  const step = 360 / members.length;
  const radius = Math.min(MAX_SEAT_RADIUS, (0.6 * Math.PI * RADIUS) / members.length);
  const isRoomy = radius >= MIN_LABELLED_RADIUS;
  return (
    <svg id="ring" class="ring" viewBox="-120 -120 240 240" aria-hidden="true">
      <circle class="edges" r={RADIUS} />
      {members.map((member, index) => (
        <g key={member.id}>
          {isRoomy && members.length > 1 && (
            <path class="arrow" d="M-3-5 3 0-3 5" transform={onRing((index + 0.5) * step)} />
          )}
          <g
            class={`seat ${colourOf(member)}${member.id === self.id ? ' own' : ''}`}
            transform={`${onRing(index * step)} rotate(${-index * step})`}
          >
            <circle r={radius} />
            {isRoomy && <text font-size={0.85 * radius}>{initialOf(member)}</text>}
          </g>
        </g>
      ))}
      <text class="size" y={-10}>
        {members.length}
      </text>
      <text class="unit" y={20}>
        in the ring
      </text>
    </svg>
  );
}
