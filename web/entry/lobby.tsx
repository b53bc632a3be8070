import { useSignal } from '@preact/signals';
import type { VNode } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { DEVICES } from '../call/devices.js';
import { Preview } from '../call/preview.js';
import { messageOf } from '../failures.js';
import type { Journey } from '../journey.js';
import { settings } from '../memory.js';
import { Banner } from '../ui/banner.js';
import { Heading, Page } from '../ui/page.js';
import { ShortFingerprint } from '../ui/person.js';
import { inviteInPasted, type Linked } from './links.js';
import { loadSetup, type Setup } from './setup.js';
import { SUITE_CHOICES } from './suites.js';

/** A failure to load is left for the join to meet again and explain. */
function useSetup(invite: string | undefined, suiteId: string): Setup | undefined {
  const setup = useSignal<Setup>();
  useLayoutEffect(() => {
    let isWanted = true;
    setup.value = undefined;
    loadSetup({ invite, suiteId }).then(
      (loaded) => isWanted && (setup.value = loaded),
      () => undefined,
    );
    return () => (isWanted = false);
  }, [invite, suiteId]);
  return setup.value;
}

function readPasted(text: string): { invite?: string; problem?: string } {
  try {
    return text.trim() === '' ? {} : { invite: inviteInPasted(text) };
  } catch (error) {
    return { problem: messageOf(error) };
  }
}

function Assurance({ setup }: { setup: Setup }): VNode {
  const { choice, identity, isKept } = setup;
  return (
    <>
      {choice.isResearch && (
        <Banner isWarning>
          This room is experimental. It runs {choice.algorithms}, which is here for study: do not
          trust it with secrets. It takes {setup.suite.maxMembers} people, and gives you a second
          fingerprint.
        </Banner>
      )}
      <p id="own-identity" class="hint">
        {!choice.isResearch && 'The room’s key rests on both ML-KEM-768 and X25519. '}
        Your fingerprint starts with <ShortFingerprint of={identity} />.{' '}
        {isKept
          ? 'Its keys stay in this browser.'
          : 'This browser cannot keep its keys, so it lasts until you close or reload the page.'}
      </p>
    </>
  );
}

export function Lobby({ journey, linked }: { journey: Journey; linked: Linked }): VNode {
  const { devices } = journey;
  const pastedText = useSignal('');
  const suiteId = useSignal('ring');
  const hasWaitingRoom = useSignal(false);
  const nameField = useRef<HTMLInputElement>(null);
  const pasteField = useRef<HTMLInputElement>(null);
  const pasted = readPasted(pastedText.value);
  const invite = linked.invite ?? pasted.invite;
  const isNew = invite === undefined && pasted.problem === undefined;
  const setup = useSetup(invite, suiteId.value);

  const submit = (event: Event): void => {
    event.preventDefault();
    if (pasted.problem !== undefined) {
      pasteField.current?.focus();
      return;
    }
    const name = nameField.current?.value.trim() ?? '';
    settings.write('name', name);
    journey.enter({
      name,
      invite,
      suiteId: suiteId.value,
      admission: hasWaitingRoom.value ? 'host' : 'open',
      isInCall: devices.wantsCall,
      sources: DEVICES.filter((source) => devices.isOn(source)),
    });
  };

  return (
    <Page title={isNew ? 'Start a room' : 'Join a room'}>
      <div class="lobby">
        <div class="pitch">
          <Heading>Private calls, with a post-quantum key</Heading>
          <p>Video, chat and files are encrypted end to end. No account, and no history.</p>
        </div>
        <form class="card entry" aria-labelledby="entry-title" onSubmit={submit}>
          <h2 id="entry-title" aria-live="polite">
            {invite !== undefined ? 'You are invited' : isNew ? 'Start a room' : 'Join a room'}
          </h2>
          {linked.wasExposed && (
            <Banner isWarning>
              This link was altered on its way, so the relay and perhaps a mail scanner have seen
              its secret. It still works. Check who is in the room, or ask for a new one.
            </Banner>
          )}
          <label>
            Your name
            <input
              ref={nameField}
              id="name"
              defaultValue={settings.read('name')}
              required
              maxlength={60}
              pattern=".*\S.*"
              autocomplete="nickname"
              dir="auto"
            />
          </label>
          {linked.invite === undefined && (
            <div>
              <label>
                Have an invite? Paste it here
                <input
                  ref={pasteField}
                  autocomplete="off"
                  autocapitalize="off"
                  spellcheck={false}
                  aria-invalid={pasted.problem !== undefined}
                  aria-describedby="paste-error"
                  onInput={({ currentTarget }) => (pastedText.value = currentTarget.value)}
                />
              </label>
              <p id="paste-error" class="error" role="alert">
                {pasted.problem}
              </p>
            </div>
          )}
          {isNew && (
            <>
              <label>
                Key exchange
                <select
                  value={suiteId.value}
                  onChange={({ currentTarget }) => (suiteId.value = currentTarget.value)}
                >
                  {SUITE_CHOICES.map(({ id, label }) => (
                    <option key={id} value={id}>
                      {label}
                    </option>
                  ))}
                </select>
              </label>
              <label class="check">
                <input
                  type="checkbox"
                  checked={hasWaitingRoom.value}
                  onChange={({ currentTarget }) => (hasWaitingRoom.value = currentTarget.checked)}
                />
                Waiting room: I let each person in
              </label>
            </>
          )}
          <button id="enter" class="primary">
            {isNew ? 'Create room' : 'Join room'}
          </button>
          {linked.invite !== undefined && (
            <button type="button" onClick={() => journey.startOver()}>
              Start a room of your own
            </button>
          )}
          {setup && <Assurance setup={setup} />}
        </form>
        <Preview devices={devices} />
      </div>
    </Page>
  );
}
