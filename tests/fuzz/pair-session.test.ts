// Two-party sessions, with the default KEMs, stopped at each step of two handshakes.
import { expect, test } from 'vitest';
import { concat, uint32 } from '../../src/base/bytes.js';
import { resumeSession } from '../../src/pair/index.js';
import { appendChecksum, CHECKSUM_BYTES } from '../../src/identity/checksum.js';
import { createSides, optionsOf } from '../pair/session-support/sides.js';
import { fuzz, isSame } from './mutator.js';

const PREFIX_BYTES = 24;
const sides = await createSides();
const messages = [];
const states = [];
for (const from of [0, 1]) {
  let step = await sides[from].refresh();
  for (let to = 1 - from; step.message; to = 1 - to) {
    messages.push(step.message);
    step = await sides[to].receive(step.message);
    states.push(sides[0].export());
  }
}
const resume = (state) => resumeSession(state, optionsOf(0));
const messageErrors = ['bad-message', 'version-mismatch', 'suite-mismatch'];
const stateErrors = ['storage-failed', 'version-mismatch', 'suite-mismatch', 'invalid-argument'];

test('an altered session message changes no state and gives no key', async () => {
  const receivers = await Promise.all(states.map(resume));
  let turn = 0;
  await fuzz({
    samples: messages,
    count: 200,
    errors: messageErrors,
    async read(input) {
      if (messages.some((message) => isSame(message, input))) return true;
      const at = turn++ % states.length;
      try {
        expect((await receivers[at].receive(input)).key).toBeUndefined();
      } finally {
        expect(isSame(receivers[at].export(), states[at])).toBe(true);
      }
    },
  });
});

test('an altered saved session is not resumed', async () => {
  await fuzz({
    samples: states,
    count: 100,
    errors: stateErrors,
    async read(input) {
      const session = await resume(input);
      expect(states.some((state) => isSame(state, input))).toBe(true);
      return session;
    },
  });
});

test('a saved session with a mended length and checksum has one form, and can go on', async () => {
  await fuzz({
    samples: states.map((state) => state.subarray(PREFIX_BYTES, -CHECKSUM_BYTES)),
    count: 100,
    errors: stateErrors,
    async read(body) {
      const length = uint32(PREFIX_BYTES + body.length + CHECKSUM_BYTES);
      const state = appendChecksum(concat(states[0].subarray(0, PREFIX_BYTES - 4), length, body));
      const session = await resume(state);
      expect(isSame(session.export(), state)).toBe(true);
      await session.refresh().catch((error) => expect(error.code).toBe('limit-exceeded'));
      for (const message of messages.slice(-3)) {
        await session
          .receive(message)
          .catch((error) => expect(messageErrors).toContain(error.code));
      }
      session.dispose();
      return state;
    },
  });
});
