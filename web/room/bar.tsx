// The top of the room. What changes lies to the left, so that no button moves under a finger.
import { useSignal } from '@preact/signals';
import type { RoomStatus } from 'pq-conclave';
import type { VNode } from 'preact';
import { Confirm, Dialog } from '../ui/dialog.js';
import { counted } from '../ui/format.js';
import { Icon } from '../ui/icon.js';
import { Heading } from '../ui/page.js';
import { Invite } from './invite.js';
import type { Meeting } from './meeting.js';

const STATUS_LABELS: Record<RoomStatus, string> = {
  secure: 'Secure',
  rekeying: 'Updating key',
  reconnecting: 'Reconnecting',
  closed: 'Closed',
};

function ConfirmLeave({ meeting, close }: { meeting: Meeting; close: () => void }): VNode {
  const { unsent } = meeting.chat;
  const leave = (): void => void meeting.room.leave();
  return (
    <Confirm title="Leave the room?" action="Leave room" act={leave} close={close}>
      {unsent > 0 && (
        <p class="banner warning">
          {counted(unsent, 'message has', 'messages have')} not been sent, and will be lost.
        </p>
      )}
      <p>The chat and any files that you have not saved will be gone from this page.</p>
    </Confirm>
  );
}

export function Bar({ meeting }: { meeting: Meeting }): VNode {
  const { call } = meeting;
  const isInviting = useSignal(false);
  const isLeaving = useSignal(false);
  const status = meeting.status.value;
  return (
    <div class="bar">
      <img src="icon.svg" alt="" width="26" height="26" />
      <Heading>Room</Heading>
      <div class="badges">
        <button
          class={`badge ${status}`}
          title="Safety code and handshake"
          aria-controls="security-panel"
          aria-expanded={meeting.panel.value === 'security'}
          onClick={() => meeting.togglePanel('security')}
        >
          <Icon name="shield" />
          <span id="status" aria-live="polite">
            {STATUS_LABELS[status]}
          </span>
        </button>
        {meeting.isLocked.value && (
          <span id="locked" class="badge" title="Locked">
            <Icon name="lock" />
            <span class="roomy">Locked</span>
          </span>
        )}
        {meeting.setup.choice.isResearch && (
          <span class="badge experimental">
            <span>Experimental</span>
          </span>
        )}
      </div>
      {call.callers.value.length > 0 && (
        <button
          class="with-icon"
          title="Speaker view"
          aria-pressed={call.showsSpeaker}
          onClick={() => (call.prefersSpeaker.value = !call.showsSpeaker)}
        >
          <Icon name="speaker" />
          <span class="roomy">Speaker view</span>
        </button>
      )}
      <button class="with-icon" title="Invite" onClick={() => (isInviting.value = true)}>
        <Icon name="invite" />
        <span class="roomy">Invite</span>
      </button>
      <button class="with-icon" title="Leave" onClick={() => (isLeaving.value = true)}>
        <Icon name="leave" />
        <span class="roomy">Leave</span>
      </button>
      {isInviting.value && (
        <Dialog title="Invite people" close={() => (isInviting.value = false)}>
          <Invite meeting={meeting} />
          <div class="row">
            <button>Done</button>
          </div>
        </Dialog>
      )}
      {isLeaving.value && (
        <ConfirmLeave meeting={meeting} close={() => (isLeaving.value = false)} />
      )}
    </div>
  );
}
