import { useSignal } from '@preact/signals';
import type { VNode } from 'preact';
import { useId, useRef } from 'preact/hooks';
import { linkTo } from '../entry/links.js';
import type { Meeting } from './meeting.js';

function whoGetsIn({ isLocked, door }: Meeting): string {
  if (isLocked.value) return 'the room is locked, so nobody new can join';
  return door.hasWaitingRoom ? 'the host lets each person in' : 'anyone who has it can join';
}

export function Invite({ meeting }: { meeting: Meeting }): VNode {
  const id = useId();
  const field = useRef<HTMLInputElement>(null);
  const result = useSignal('');
  const link = linkTo(meeting.invite);
  const copy = async (): Promise<void> => {
    try {
      await navigator.clipboard.writeText(link);
      result.value = 'Copied. Send it over a channel that you trust.';
    } catch {
      field.current?.focus();
      result.value = 'This browser does not let the page copy. The link is selected for you.';
    }
  };
  return (
    <div class="invite">
      <label for={id}>Invite link: {whoGetsIn(meeting)}</label>
      <div class="row">
        <input
          ref={field}
          id={id}
          readonly
          value={link}
          onFocus={({ currentTarget }) => currentTarget.select()}
        />
        <button type="button" onClick={() => void copy()}>
          Copy link
        </button>
      </div>
      <p class="hint" role="status">
        {result.value}
      </p>
    </div>
  );
}
