// The screen after a visit: the member left, or could not get in or stay.
import { ConclaveError, type ErrorCode, type RefusalReason } from 'pq-conclave';
import type { VNode } from 'preact';
import { codeOf, messageOf } from '../failures.js';
import { Heading, Page } from '../ui/page.js';

interface Words {
  readonly title: string;
  readonly advice: string;
  /** The label of the button that joins again, where that can help. */
  readonly retry?: string;
}

const LEFT: Words = {
  title: 'You left the room',
  advice: 'Its keys and messages are gone from this page.',
  retry: 'Join again',
};

const UNEXPECTED: Words = {
  title: 'Something went wrong',
  advice: 'Nothing was sent unencrypted. Joining again often helps.',
  retry: 'Try again',
};

const REFUSALS: Record<RefusalReason, Words> = {
  denied: {
    title: 'You were not let in',
    advice: 'Your request to join was turned down. Ask whoever invited you.',
    retry: 'Ask again',
  },
  timeout: {
    title: 'Nobody let you in',
    advice: 'The host did not answer in time.',
    retry: 'Ask again',
  },
  locked: {
    title: 'The room is locked',
    advice: 'Nobody new can join. Ask the host to unlock it.',
    retry: 'Try again',
  },
  banned: {
    title: 'You are banned from this room',
    advice: 'The others have a new key, and the link no longer lets you in.',
  },
};

const FAILURES: Partial<Record<ErrorCode, Words>> = {
  'invalid-invite': {
    title: 'This link does not work',
    advice: 'Part of it may have been lost in copying. Ask for it again, and open all of it.',
  },
  'version-mismatch': {
    title: 'The versions do not match',
    advice: 'The link or the relay comes from another version. Reload, or ask for a new link.',
  },
  'suite-mismatch': {
    title: 'This link is for another app',
    advice: 'Its room uses other algorithms than this page. Open it in the app that made it.',
  },
  'room-full': {
    title: 'The room is full',
    advice: 'You can join once someone has left.',
    retry: 'Try again',
  },
  refused: REFUSALS.denied,
  removed: {
    title: 'You were removed from the room',
    advice: 'The others have moved to a new key, which you do not have.',
  },
  'connection-failed': {
    title: 'The relay cannot be reached',
    advice: 'Check your connection. If you run the relay yourself, check that it is still running.',
    retry: 'Try again',
  },
  'limit-exceeded': {
    title: 'The relay is too busy',
    advice: 'Wait a moment, and close any other tabs of this page.',
    retry: 'Try again',
  },
  unauthorized: {
    title: 'The relay turned you away',
    advice: 'It serves only certain sites or signed-in users. Ask whoever runs it.',
  },
  'unsupported-platform': {
    title: 'This browser cannot run the page',
    advice: 'It needs WebAssembly. Turn that on, or use a current Chrome, Firefox or Safari.',
  },
};

function wordsFor(error: unknown): Words {
  if (error === undefined) return LEFT;
  if (!(error instanceof ConclaveError)) return UNEXPECTED;
  const isRefusal = error.code === 'refused' || error.reason === 'banned';
  return (isRefusal && error.reason ? REFUSALS[error.reason] : FAILURES[error.code]) ?? UNEXPECTED;
}

interface OutcomeProps {
  reason: unknown;
  retry: () => void;
  startOver: () => void;
}

export function Outcome({ reason, retry, startOver }: OutcomeProps): VNode {
  const words = wordsFor(reason);
  const code = codeOf(reason);
  return (
    <Page title={words.title}>
      <div class="card interlude">
        <img src="icon.svg" alt="" width="56" height="56" />
        <Heading>{words.title}</Heading>
        <p>{words.advice}</p>
        {code === 'invalid-invite' && <p class="hint">{messageOf(reason)}</p>}
        {words === UNEXPECTED && <p class="hint">Details: {code ?? messageOf(reason)}</p>}
        <div class="row">
          {words.retry && (
            <button class="primary" onClick={retry}>
              {words.retry}
            </button>
          )}
          <button onClick={startOver}>Back to the start</button>
        </div>
      </div>
    </Page>
  );
}
