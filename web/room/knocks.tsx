import type { VNode } from 'preact';
import { passFocusOn } from '../ui/focus.js';
import { Avatar, displayName, Name, ShortFingerprint } from '../ui/person.js';
import type { Door } from './door.js';

/** A double click must not also answer whoever moves up into the first one's place. */
function onFirstClick(act: () => void): (event: MouseEvent) => void {
  return ({ detail }) => {
    if (detail < 2) act();
  };
}

export function Knocks({ door }: { door: Door }): VNode {
  return (
    <ul class="knocks" aria-label="Waiting room" aria-live="polite">
      {door.knocks.value.map(({ member, answer }) => (
        <li key={member.id} ref={passFocusOn} class="card">
          <Avatar of={member} />
          <p>
            <Name of={member} />
            <span class="hint">
              <ShortFingerprint of={member} /> wants to join
            </span>
          </p>
          <button
            class="small"
            aria-label={`Turn away ${displayName(member)}`}
            onClick={onFirstClick(() => answer(false))}
          >
            Turn away
          </button>
          <button
            class="small primary"
            aria-label={`Let in ${displayName(member)}`}
            onClick={onFirstClick(() => answer(true))}
          >
            Let in
          </button>
        </li>
      ))}
    </ul>
  );
}
