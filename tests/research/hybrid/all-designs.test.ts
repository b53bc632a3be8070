import { combineKems } from 'pq-conclave/kem';
import * as research from 'pq-conclave/research';
import { describe, expect, test } from 'vitest';
import { createSides, refresh } from '../../pair/session-support/sides.js';
import { failure } from '../../support/failure.js';
import { seeded } from '../../support/seeded.js';
import { withBitFlipped } from '../kem-behaviour.js';

const namesOf = (kems) => kems.map(({ name }) => name);

describe.each([
  {
    level: 1,
    load: research.allLevel1Ingredients,
    loadSmall: research.level1Ingredients,
    added: ['BIKE-L1', 'ntrulpr653', 'BabyBear'],
    mceliece: 'mceliece348864f',
    round5: 'R5N1_1KEM_0d',
    sizes: { publicKey: 284_540, cipherText: 26_387 },
  },
  {
    level: 5,
    load: research.allLevel5Ingredients,
    loadSmall: research.level5Ingredients,
    added: ['BIKE-L5', 'ntrulpr857', 'PapaBear'],
    mceliece: 'mceliece6688128f',
    round5: 'R5N1_5KEM_0d',
    sizes: { publicKey: 1_101_845, cipherText: 65_190 },
  },
])('every design at level $level', ({ load, loadSmall, added, mceliece, round5, sizes }) => {
  test('keeps its members and their order', async () => {
    const always = [...namesOf(await loadSmall()), ...added];
    expect(namesOf(await load())).toEqual([...always, mceliece, round5]);
    expect(namesOf(await load({ mceliece: undefined, rsaBits: 3072 }))).toEqual([
      ...always,
      mceliece,
      'RSA-3072-OAEP-KEM',
      round5,
    ]);
    expect(namesOf(await load({ mceliece: false, round5: false }))).toEqual(always);
  });

  test('combines into a single-use KEM', async () => {
    const kem = await combineKems(await load());
    expect(kem).toMatchObject({ singleUse: true, lengths: sizes });
    const { publicKey, secretKey } = await kem.keygen();
    const { cipherText, sharedSecret } = await kem.encapsulate(publicKey);
    expect(await kem.decapsulate(cipherText, secretKey)).toEqual(sharedSecret);
    await expect(async () => kem.decapsulate(cipherText, secretKey)).rejects.toEqual(
      failure('key-used', 'one decapsulation'),
    );
  });

  test.each([
    [{ round: false }, '"round"'],
    [{ round5: 0 }, 'a boolean'],
    [{ mceliece: 'no' }, 'a boolean'],
    [null, 'an object'],
  ])('refuses %j', async (options, text) => {
    await expect(load(options as never)).rejects.toEqual(failure('invalid-argument', text));
  });
});

test('without Round5, a seed decides the keys, which can be reused, and every part guards', async () => {
  const ingredients = await research.allLevel1Ingredients({ mceliece: false, round5: false });
  const kem = await combineKems(ingredients);
  const seed = seeded('all designs').bytes(kem.lengths.seed);
  const [{ publicKey }, { secretKey }] = [await kem.keygen(seed), await kem.keygen(seed)];
  const { cipherText, sharedSecret } = await kem.encapsulate(publicKey);
  let start = 0;
  for (const { name, lengths } of ingredients) {
    const altered = withBitFlipped(cipherText, 8 * start);
    expect(await kem.decapsulate(altered, secretKey), name).not.toEqual(sharedSecret);
    start += lengths.cipherText;
  }
  expect(await kem.decapsulate(cipherText, secretKey)).toEqual(sharedSecret);
});

test('the stateful combiner takes the list only without Round5', async () => {
  const all = await research.allLevel1Ingredients();
  await expect(research.statefulKem(all as never)).rejects.toEqual(
    failure('invalid-argument', 'R5N1_1KEM_0d'),
  );
  const kem = await research.statefulKem(await research.allLevel1Ingredients({ round5: false }));
  const { publicKey, secretKey } = await kem.keygen();
  const [sender, receiver] = [kem.createSender(publicKey), kem.createReceiver(secretKey)];
  while (sender.count < all.length) {
    const { cipherText, sharedSecret } = await sender.encapsulate();
    expect(await receiver.decapsulate(cipherText)).toEqual(sharedSecret);
  }
});

test('a session takes a full turn over every design', async () => {
  const kems = await research.allLevel1Ingredients();
  const sides = await createSides({ kems });
  for (let number = 1; number <= kems.length + 1; number++) {
    await refresh(sides);
    expect(sides[0].key).toMatchObject({ number });
    expect(sides[1].key).toEqual(sides[0].key);
  }
});
