// The bottom of the room. Every button keeps its place, whatever happens in the call.
import { useSignal } from '@preact/signals';
import type { VNode } from 'preact';
import { useRef } from 'preact/hooks';
import { DeviceToggle } from '../call/device-controls.js';
import { CallSettings } from '../call/settings.js';
import { obstacleToCalls } from '../call/support.js';
import { IconButton } from '../ui/icon.js';
import type { Meeting } from './meeting.js';

function CallButtons({ meeting: { call } }: { meeting: Meeting }): VNode {
  const { devices } = call;
  const isSetting = useSignal(false);
  return (
    <div class="call-buttons" role="group" aria-label="Call">
      <DeviceToggle devices={devices} source="microphone" />
      <DeviceToggle devices={devices} source="camera" />
      {/* Phones cannot share their screens. */}
      {'getDisplayMedia' in navigator.mediaDevices && (
        <DeviceToggle devices={devices} source="screen" />
      )}
      <IconButton icon="settings" label="Call settings" onClick={() => (isSetting.value = true)} />
      <IconButton
        icon="hangUp"
        label="Hang up"
        kind="hang-up"
        aria-disabled={!call.isJoined.value}
        onClick={() => call.hangUp()}
      />
      {isSetting.value && <CallSettings call={call} close={() => (isSetting.value = false)} />}
    </div>
  );
}

function ChatButton({ meeting }: { meeting: Meeting }): VNode {
  const isOpen = meeting.panel.value === 'chat';
  const received = meeting.chat.log.received.value;
  const read = useRef(0);
  if (isOpen) read.current = received;
  const unread = received - read.current;
  return (
    <IconButton
      icon="chat"
      label={unread > 0 ? `Chat, ${unread} unread` : 'Chat'}
      aria-controls="chat-panel"
      aria-expanded={isOpen}
      onClick={() => meeting.togglePanel('chat')}
    >
      {unread > 0 && <span class="count unread">{unread > 99 ? '99+' : unread}</span>}
    </IconButton>
  );
}

export function Controls({ meeting }: { meeting: Meeting }): VNode {
  return (
    <div class="controls">
      {obstacleToCalls() === undefined && <CallButtons meeting={meeting} />}
      <div class="panel-buttons" role="group" aria-label="Panels">
        <IconButton
          icon="members"
          label="Members"
          aria-describedby="member-count"
          aria-controls="members-panel"
          aria-expanded={meeting.panel.value === 'members'}
          onClick={() => meeting.togglePanel('members')}
        >
          <span id="member-count" class="count">
            {meeting.epoch.value.members.length}
          </span>
        </IconButton>
        <ChatButton meeting={meeting} />
      </div>
    </div>
  );
}
