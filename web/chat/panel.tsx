import { useSignal } from '@preact/signals';
import type { VNode } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import type { Meeting } from '../room/meeting.js';
import { passFocusOn } from '../ui/focus.js';
import { counted } from '../ui/format.js';
import { IconButton } from '../ui/icon.js';
import { displayName } from '../ui/person.js';
import type { Chat } from './chat.js';
import { ChatLine } from './line.js';

// A reader within this distance of the end is following along.
const FOLLOWING_PIXELS = 48;

/** The log is laid out from its end, so that it stays there through any change of size. */
function Lines({ chat }: { chat: Chat }): VNode {
  const { lines, dropped, received } = chat.log;
  const scroller = useRef<HTMLDivElement>(null);
  /** How many messages had come when the reader scrolled up. */
  const leftAt = useSignal<number>();
  const toEnd = (): void => scroller.current?.scrollTo(0, 0);
  const last = lines.value.at(-1);
  useLayoutEffect(() => {
    if (last?.kind !== 'notice' && last?.isOwn) toEnd();
  }, [last]);
  const unseen = received.value - (leftAt.value ?? received.value);

  return (
    <div class="lines" tabindex={-1}>
      <div
        ref={scroller}
        id="chat-log"
        class="chat-log"
        role="log"
        aria-label="Messages"
        tabindex={0}
        onScroll={({ currentTarget }) => {
          const isFollowing = currentTarget.scrollTop > -FOLLOWING_PIXELS;
          leftAt.value = isFollowing ? undefined : (leftAt.value ?? received.value);
        }}
      >
        <div>
          {dropped.value > 0 && (
            <p class="notice" aria-live="off">
              This page no longer holds the first {counted(dropped.value, 'line')}.
            </p>
          )}
          {lines.value.map((line) => (
            <ChatLine key={line} chat={chat} line={line} />
          ))}
        </div>
      </div>
      {unseen > 0 && (
        <button ref={passFocusOn} class="primary small unseen-marker" onClick={toEnd}>
          {counted(unseen, 'new message')}
        </button>
      )}
    </div>
  );
}

function Recipient({ meeting }: { meeting: Meeting }): VNode | null {
  const { chat, others } = meeting;
  const chosen = chat.recipient.value && chat.presentAs(chat.recipient.value);
  const gone = chosen && !others.some(({ id }) => id === chosen.id) ? [chosen] : [];
  const choices = [...others, ...gone];
  if (choices.length === 0) return null;
  return (
    <label class="recipient">
      To
      <select
        aria-label="Send to"
        value={chosen?.id ?? ''}
        onChange={({ currentTarget }) => {
          chat.recipient.value = choices.find(({ id }) => id === currentTarget.value);
        }}
      >
        <option value="">Everyone</option>
        {choices.map((member) => (
          <option key={member.id} value={member.id}>
            {displayName(member)} ({member.fingerprint.slice(0, 8)})
            {gone.includes(member) && ', who has left'}
          </option>
        ))}
      </select>
    </label>
  );
}

function Composer({ meeting }: { meeting: Meeting }): VNode {
  const { chat } = meeting;
  const draft = useRef<HTMLTextAreaElement>(null);
  const picker = useRef<HTMLInputElement>(null);
  const recipient = chat.recipient.value;
  useLayoutEffect(() => {
    if (recipient && !(document.activeElement instanceof HTMLSelectElement)) draft.current?.focus();
  }, [recipient]);

  const send = (event: Event): void => {
    event.preventDefault();
    const field = draft.current;
    if (!field?.value.trim()) return;
    chat.send(field.value.trim(), recipient);
    field.value = '';
    field.focus();
  };

  return (
    <form class={recipient ? 'composer private' : 'composer'} onSubmit={send}>
      <Recipient meeting={meeting} />
      <div class="row">
        <IconButton icon="attach" label="Send a file" onClick={() => picker.current?.click()} />
        <input
          ref={picker}
          type="file"
          multiple
          hidden
          onChange={({ currentTarget }) => {
            chat.sendFiles(currentTarget.files ?? []);
            currentTarget.value = '';
          }}
        />
        <textarea
          ref={draft}
          id="draft"
          rows={1}
          aria-label="Message"
          placeholder={recipient ? 'Write privately' : 'Write a message'}
          enterkeyhint="send"
          dir="auto"
          onKeyDown={(event) => {
            if (event.key === 'Enter' && !event.shiftKey && !event.isComposing) send(event);
          }}
        />
        <IconButton type="submit" icon="send" label="Send" kind="primary" />
      </div>
    </form>
  );
}

export function ChatPanel({ meeting }: { meeting: Meeting }): VNode {
  const { chat } = meeting;
  return (
    <div
      class="chat"
      onDragOver={(event) => event.preventDefault()}
      onDrop={(event) => {
        if (!event.dataTransfer?.files.length) return;
        event.preventDefault();
        chat.sendFiles(event.dataTransfer.files);
      }}
    >
      <Lines chat={chat} />
      <Composer meeting={meeting} />
    </div>
  );
}
