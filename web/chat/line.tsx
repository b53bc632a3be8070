// One line of the chat: a notice, a message or a file.
import { useSignal } from '@preact/signals';
import type { ComponentChildren, VNode } from 'preact';
import { passFocusOn } from '../ui/focus.js';
import { formatBytes } from '../ui/format.js';
import { Icon } from '../ui/icon.js';
import { Mention, Name, ShortFingerprint } from '../ui/person.js';
import type { Chat } from './chat.js';
import type { Envelope, Line, Message } from './log.js';
import type { Transfer } from './transfer.js';

const FOLDED_CHARACTERS = 8000;

const clock = new Intl.DateTimeFormat(undefined, { timeStyle: 'short' });

interface FrameProps {
  chat: Chat;
  envelope: Envelope;
  hasFailed?: boolean;
  children: ComponentChildren;
}

function Frame({ chat, envelope, hasFailed, children }: FrameProps): VNode {
  const { from, to, isOwn, time } = envelope;
  const classes = ['message', isOwn && 'own', to && 'private', hasFailed && 'failed'];
  return (
    <div ref={passFocusOn} class={classes.filter(Boolean).join(' ')}>
      <div class="byline">
        <Name of={from} />
        <ShortFingerprint of={from} />
        <time>{clock.format(time)}</time>
      </div>
      {children}
      {to && (
        <p class="footnote">
          <span class="privacy">Only to {isOwn ? <Name of={to} /> : 'you'}</span>
          {!isOwn && (
            <button class="link" onClick={() => (chat.recipient.value = from)}>
              Reply privately
            </button>
          )}
        </p>
      )}
    </div>
  );
}

function TextMessage({ chat, message }: { chat: Chat; message: Message }): VNode {
  const { text } = message;
  const isFolded = useSignal(text.length > FOLDED_CHARACTERS);
  const delivery = message.delivery?.value;
  return (
    <Frame chat={chat} envelope={message} hasFailed={typeof delivery === 'object'}>
      <p class="text" dir="auto">
        {isFolded.value ? `${text.slice(0, FOLDED_CHARACTERS)}…` : text}
      </p>
      {isFolded.value && (
        <button ref={passFocusOn} class="link" onClick={() => (isFolded.value = false)}>
          Show all {text.length.toLocaleString('en')} characters
        </button>
      )}
      {delivery === 'sending' && (
        <p class="footnote sending" aria-hidden="true">
          Sending…
        </p>
      )}
      {typeof delivery === 'object' && (
        <p class="footnote">
          <span class="error">May not have arrived. {delivery.failure}</span>
          <button class="link" onClick={() => chat.sendAgain(message)}>
            Send again
          </button>
        </p>
      )}
    </Frame>
  );
}

function Progress({ transfer }: { transfer: Transfer }): VNode {
  const { name, size, moved } = transfer;
  return (
    <div ref={passFocusOn} class="footnote" aria-live="off">
      <progress aria-label={name} max={size} value={size ? moved.value : undefined} />
      <span>
        {formatBytes(moved.value)}
        {size !== undefined && ` of ${formatBytes(size)}`}
      </span>
      <button class="link" onClick={() => transfer.stop('Cancelled.')}>
        Cancel
      </button>
    </div>
  );
}

function FileCard({ transfer }: { transfer: Transfer }): VNode {
  const { name } = transfer;
  const state = transfer.state.value;
  const size = formatBytes(transfer.size ?? transfer.moved.peek());
  return (
    <div class="file">
      <Icon name="file" />
      <bdi class="file-name">{name}</bdi>
      {state.name === 'moving' && <Progress transfer={transfer} />}
      {state.name === 'sent' && <p class="footnote">Sent, {size}</p>}
      {state.name === 'stopped' && <p class="footnote">{state.why}</p>}
      {state.name === 'received' && (
        <p ref={passFocusOn} class="footnote">
          <span>{size}</span>
          <a href={state.url} download={name} aria-label={`Save ${name}`}>
            Save
          </a>
          <button class="link" onClick={() => transfer.discard()}>
            Discard
          </button>
        </p>
      )}
    </div>
  );
}

export function ChatLine({ chat, line }: { chat: Chat; line: Line }): VNode {
  switch (line.kind) {
    case 'message':
      return <TextMessage chat={chat} message={line} />;
    case 'file':
      return (
        <Frame chat={chat} envelope={line}>
          <FileCard transfer={line.transfer} />
        </Frame>
      );
    case 'notice':
      return (
        <p class={line.isWarning ? 'notice warning' : 'notice'}>
          {line.about && <Mention of={line.about} />} {line.text}
        </p>
      );
  }
}
