import { expect, type Page } from '@playwright/test';
import { enter, expectHeard, say, sharedCode } from './chat-support/actions.js';
import { test } from './chat-support/fixtures.js';

const researchScripts = (page: Page): Promise<string[]> =>
  page.evaluate(() =>
    performance
      .getEntriesByType('resource')
      .map(({ name }) => name)
      .filter((name) => /research|rlwe|livekit/.test(name)),
  );

for (const [id, firstRound] of [
  ['apon', '1. Nonce'],
  ['choi', '1. Share'],
]) {
  test(`a room runs the ${id} suite, which a guest finds from the link`, async ({
    relay,
    visit,
  }) => {
    const host = await visit(relay.url);
    await host.getByLabel('Key exchange').selectOption(id);
    const link = await enter(host, 'Ada');

    const guest = await visit(link);
    await expect(guest.getByLabel('Your name')).toBeVisible();
    await expect(guest.getByLabel('Key exchange')).toBeHidden();
    await expect(guest.getByText('This room is experimental')).toBeVisible();
    await expect(guest.locator('main')).not.toContainText('ML-KEM');
    const promised = await guest.locator('#own-identity code').innerText();
    await enter(guest, 'Bob');
    await sharedCode([host, guest], 2);
    await expect(host.getByRole('log')).toContainText(`Bob ${promised} joined.`);
    await say(guest, 'Lattices all the way');
    await expectHeard(host, 'Lattices all the way');
    await expect(guest.locator('.round-name').first()).toHaveText(firstRound);
    expect(await researchScripts(guest)).not.toEqual([]);
  });
}

test('a default room fetches no research code, and no LiveKit', async ({ relay, visit }) => {
  const guest = await visit(await enter(await visit(relay.url), 'Ada'));
  await expect(guest.locator('#own-identity')).toContainText('ML-KEM-768');
  await enter(guest, 'Bob');
  expect(await researchScripts(guest)).toEqual([]);
});
