import type { ComponentChildren, VNode } from 'preact';
import { useLayoutEffect } from 'preact/hooks';
import { Stage } from '../call/stage.js';
import { ChatPanel } from '../chat/panel.js';
import { IconButton } from '../ui/icon.js';
import { useTitle } from '../ui/page.js';
import { Banners } from './banners.js';
import { Bar } from './bar.js';
import { Controls } from './controls.js';
import { Knocks } from './knocks.js';
import type { Meeting, Panel } from './meeting.js';
import { Members } from './members.js';
import { Security } from './security.js';

/** Where a panel would take half of the call's space. The styles have the same bounds. */
const SMALL_SCREEN = '(max-width: 48rem), (max-height: 30rem)';

interface SidePanelProps {
  meeting: Meeting;
  name: Panel;
  title: string;
  children: ComponentChildren;
}

/** A closed panel is only hidden, so that a draft outlasts a look at the members. */
function SidePanel({ meeting, name, title, children }: SidePanelProps): VNode {
  const close = (): void => {
    meeting.panel.value = undefined;
    document.querySelector<HTMLElement>(`[aria-controls="${name}-panel"]`)?.focus();
  };
  return (
    <section
      id={`${name}-panel`}
      class="card panel"
      aria-label={title}
      hidden={meeting.panel.value !== name}
    >
      <div class="panel-head">
        <h2>{title}</h2>
        <IconButton icon="close" label={`Close ${name}`} onClick={close} />
      </div>
      {children}
    </section>
  );
}

export function RoomScreen({ meeting }: { meeting: Meeting }): VNode {
  const isInCall = meeting.call.isJoined.value;
  const knocks = meeting.door.knocks.value.length;
  useTitle(knocks > 0 ? `(${knocks} waiting) Room` : 'Room');
  useLayoutEffect(() => {
    if (!isInCall) meeting.panel.value ??= 'chat';
    else if (matchMedia(SMALL_SCREEN).matches) meeting.panel.value = undefined;
  }, [isInCall]);

  return (
    <main class={isInCall ? 'room in-call' : 'room'}>
      <Bar meeting={meeting} />
      <section class="stage" aria-label="Stage" tabindex={-1}>
        <Knocks door={meeting.door} />
        <Banners meeting={meeting} />
        <Stage meeting={meeting} />
      </section>
      <Controls meeting={meeting} />
      <SidePanel meeting={meeting} name="chat" title="Chat">
        <ChatPanel meeting={meeting} />
      </SidePanel>
      <SidePanel meeting={meeting} name="members" title="Members">
        <Members meeting={meeting} />
      </SidePanel>
      <SidePanel meeting={meeting} name="security" title="Security">
        <Security meeting={meeting} />
      </SidePanel>
    </main>
  );
}
