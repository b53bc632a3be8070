// Who is in the room, and what the host can do about it.
import { useSignal } from '@preact/signals';
import type { Member } from 'pq-conclave';
import type { VNode } from 'preact';
import { Confirm } from '../ui/dialog.js';
import { passFocusOn } from '../ui/focus.js';
import { inGroups } from '../ui/format.js';
import { Icon, IconButton } from '../ui/icon.js';
import { Avatar, displayName, Mention, Name, ShortFingerprint } from '../ui/person.js';
import type { Meeting } from './meeting.js';

interface MemberProps {
  meeting: Meeting;
  member: Member;
}

function ConfirmRemoval({ meeting, member, close }: MemberProps & { close: () => void }): VNode {
  const ban = useSignal(false);
  const remove = (): void => {
    // They may have reloaded while the question was open.
    const { id } = meeting.chat.presentAs(member);
    const failure = `${displayName(member)} was not removed`;
    meeting.attempt(failure, meeting.room.remove(id, { ban: ban.value }));
  };
  const title = (
    <>
      Remove <Mention of={member} />?
    </>
  );
  return (
    <Confirm title={title} action="Remove" act={remove} close={close}>
      <p>The room will move to a new key without them.</p>
      <label class="check">
        <input
          type="checkbox"
          onChange={({ currentTarget }) => (ban.value = currentTarget.checked)}
        />
        Ban them, so that they cannot come back
      </label>
      <p class="hint">
        A ban holds for their fingerprint, and another browser has another. To keep out everyone
        new, lock the room.
      </p>
    </Confirm>
  );
}

function MemberItem({ meeting, member, remove }: MemberProps & { remove: () => void }): VNode {
  const isSelf = member.id === meeting.room.self.id;
  const write = (): void => {
    meeting.panel.value = 'chat';
    meeting.chat.recipient.value = member;
  };
  return (
    <li ref={passFocusOn}>
      <Avatar of={member} />
      <div class="about">
        <div class="member-name">
          <Name of={member} />
          {isSelf && <span class="tag">you</span>}
          {member.fingerprint === meeting.door.host && <span class="tag">host</span>}
          {meeting.away.value.has(member.id) && <span class="tag away">away</span>}
        </div>
        <details>
          <summary>
            <span class="unseen">Fingerprint </span>
            <ShortFingerprint of={member} />
          </summary>
          <code class="fingerprint">{inGroups(member.fingerprint, 8)}</code>
        </details>
      </div>
      {!isSelf && (
        <IconButton icon="chat" label={`Write to ${displayName(member)}`} onClick={write} />
      )}
      {!isSelf && meeting.mayModerate && (
        <button class="small" aria-label={`Remove ${displayName(member)}`} onClick={remove}>
          Remove
        </button>
      )}
    </li>
  );
}

function Lock({ meeting }: { meeting: Meeting }): VNode {
  const { room } = meeting;
  const isLocked = meeting.isLocked.value;
  const toggle = (): void => {
    if (isLocked) meeting.attempt('The room is still locked', room.unlock());
    else meeting.attempt('The room was not locked', room.lock());
  };
  return (
    <div class="lock">
      <button class="with-icon" onClick={toggle}>
        <Icon name="lock" />
        {isLocked ? 'Unlock room' : 'Lock room'}
      </button>
      <p class="hint">A locked room lets in only those who were here when it was locked.</p>
    </div>
  );
}

export function Members({ meeting }: { meeting: Meeting }): VNode {
  const removing = useSignal<Member>();
  return (
    <div class="panel-body">
      <ul id="members" class="members" aria-label="Members" tabindex={-1}>
        {meeting.epoch.value.members.map((member) => (
          <MemberItem
            key={member.id}
            meeting={meeting}
            member={member}
            remove={() => (removing.value = member)}
          />
        ))}
      </ul>
      {meeting.mayModerate && <Lock meeting={meeting} />}
      {removing.value && (
        <ConfirmRemoval
          meeting={meeting}
          member={removing.value}
          close={() => (removing.value = undefined)}
        />
      )}
    </div>
  );
}
