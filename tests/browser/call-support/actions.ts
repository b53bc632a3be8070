import { AxeBuilder } from '@axe-core/playwright';
import { expect, type Locator, type Page } from '@playwright/test';
import { button, enter } from '../chat-support/actions.js';

export const tile = (page: Page, name: string): Locator =>
  page.locator('.person').filter({ has: page.getByText(name, { exact: true }) });

export const mark = (page: Page, name: string, state: 'Muted' | 'Camera off'): Locator =>
  tile(page, name).getByRole('img', { name: state });

/** Turns both devices on in the lobby, enters the room, and returns its link. */
export async function enterCall(page: Page, name: string): Promise<string> {
  await button(page, 'Microphone').click();
  await button(page, 'Camera').click();
  return enter(page, name);
}

/** A counter of the connection that feeds a player, while the player is playing. */
function received(player: Locator, counter: string): Promise<number> {
  return player.evaluate(async (element: HTMLMediaElement, counter) => {
    const [track] = (element.srcObject as MediaStream | null)?.getTracks() ?? [];
    // Over LiveKit a page is given a clone of the receiver's track.
    const original = track?.original ?? track;
    const receiver = window.opened.connections
      .flatMap((connection) => connection.getReceivers())
      .find((candidate) => candidate.track === original);
    if (!receiver || element.paused || element.readyState < element.HAVE_CURRENT_DATA) return 0;
    const reports = [...(await receiver.getStats()).values()];
    return reports.find(({ type }) => type === 'inbound-rtp')?.[counter] ?? 0;
  }, counter);
}

async function expectGrowth(player: Locator, counter: string, amount: number): Promise<void> {
  const before = await received(player, counter);
  await expect
    .poll(() => received(player, counter), { intervals: [250] })
    .toBeGreaterThan(before + amount);
}

export async function expectMoving(video: Locator): Promise<void> {
  await expect(video).toBeVisible();
  await expectGrowth(video, 'framesDecoded', 2);
}

export async function expectSees(page: Page, name: string): Promise<void> {
  await expectMoving(page.getByLabel(`Video of ${name}`));
}

export async function expectHears(page: Page, name: string): Promise<void> {
  await expectGrowth(page.getByLabel(`Sound of ${name}`), 'totalAudioEnergy', 0.001);
}

export async function expectAllSeeAndHear(pages: Record<string, Page>): Promise<void> {
  await Promise.all(
    Object.entries(pages).flatMap(([own, page]) =>
      Object.keys(pages)
        .filter((name) => name !== own)
        .flatMap((name) => [expectSees(page, name), expectHears(page, name)]),
    ),
  );
}

export async function expectOpenConnections(page: Page, count: number): Promise<void> {
  const countOpen = () =>
    window.opened.connections.filter(({ signalingState }) => signalingState !== 'closed').length;
  await expect.poll(() => page.evaluate(countOpen)).toBe(count);
}

export async function expectLiveDevices(page: Page, kinds: string[]): Promise<void> {
  const live = () =>
    window.opened.tracks.filter(({ readyState }) => readyState === 'live').map(({ kind }) => kind);
  await expect.poll(async () => (await page.evaluate(live)).sort()).toEqual(kinds);
}

export async function expectAccessible(page: Page): Promise<void> {
  // The page has no frames, and this mode saves opening a second page for each scan.
  const scan = new AxeBuilder({ page }).options({ preload: false }).setLegacyMode();
  const { violations } = await scan.analyze();
  expect(violations.map(({ id, nodes }) => [id, nodes.map(({ html }) => html)])).toEqual([]);
}
