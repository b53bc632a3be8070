// examples/clinic on Vite's development server, where StrictMode runs every effect twice.
import { randomBytes } from 'node:crypto';
import { readFileSync } from 'node:fs';
import AxeBuilder from '@axe-core/playwright';
import { ensureDependencies } from '../../scripts/setup/dependencies.js';
import { fromRoot } from '../../scripts/support/paths.js';
import { Folder } from '../package/support/workspace.js';
import { expect, test as base } from './media/fixtures.js';
import { expectToPlay } from './media/video.js';

const clinic = new Folder(fromRoot('examples/clinic'));

/** Keeps every track that the page has opened. */
function watchDevices() {
  if (!isSecureContext) return;
  const open = navigator.mediaDevices.getUserMedia.bind(navigator.mediaDevices);
  globalThis.tracks = [];
  navigator.mediaDevices.getUserMedia = async (constraints) => {
    const stream = await open(constraints);
    globalThis.tracks.push(...stream.getTracks());
    return stream;
  };
}

const test = base.extend({
  address: [
    // eslint-disable-next-line no-empty-pattern -- Playwright reads the pattern.
    async ({}, use) => {
      await ensureDependencies(clinic.root);
      const flags = ['--host', '127.0.0.1', '--port', '0'];
      const vite = clinic.start(process.execPath, 'node_modules/vite/bin/vite.js', ...flags);
      await use(await vite.prints(/http:\/\/127[\d.]+:\d+\//));
      await vite.stop();
    },
    { scope: 'worker', timeout: 600_000 },
  ],

  /** Opens a tab, and checks in. An uncaught error or a complaint of React's fails the test. */
  arrive: async ({ context, address }, use) => {
    const errors = [];
    context.on('weberror', (event) => errors.push(event.error()));
    context.on('console', (message) => message.type() === 'error' && errors.push(message.text()));
    await context.addInitScript(watchDevices);
    await use(async (name: string, link = address) => {
      const page = await context.newPage();
      await page.goto(link);
      await checkIn(page, name);
      return page;
    });
    expect(errors).toEqual([]);
  },
});

// The development server sends each page a few hundred modules.
test.slow();

const press = (where, name: string) => where.getByRole('button', { name, exact: true }).click();
const listed = (page, name: string) => page.getByRole('region', { name }).getByRole('listitem');
const namesIn = (page, name: string) => listed(page, name).locator('bdi').allTextContents();
const expectPresent = (page, ...names: string[]) =>
  expect.poll(async () => (await namesIn(page, 'In the room')).sort()).toEqual(names);

async function checkIn(page, name: string) {
  await page.getByLabel('Your name').fill(name);
  await page.getByLabel('Your name').press('Enter');
}

async function say(page, text: string) {
  await page.getByLabel('Message', { exact: true }).fill(text);
  await press(page, 'Send');
}

async function consult(arrive, ...patients: string[]) {
  const doctor = await arrive('Dr Ada');
  const link = await doctor.getByLabel('Send this link').inputValue();
  const pages = [doctor];
  for (const name of patients) {
    pages.push(await arrive(name, link));
    await press(listed(doctor, 'Waiting room').filter({ hasText: name }), 'Admit');
  }
  for (const page of pages) await expectPresent(page, 'Dr Ada', ...patients);
  return pages;
}

test('each visitor knocks once, and the doctor decides, also after a reload', async ({
  arrive,
}) => {
  const [doctor, pat] = await consult(arrive, 'Pat');
  await doctor.reload();
  await checkIn(doctor, 'Dr Ada');
  await expectPresent(doctor, 'Dr Ada', 'Pat');

  const [eve, hasty] = [await arrive('<b>Eve</b>', pat.url()), await arrive('Hasty', pat.url())];
  await expect(eve.getByRole('heading')).toHaveText('Waiting room');
  await expect.poll(() => namesIn(doctor, 'Waiting room')).toEqual(['<b>Eve</b>', 'Hasty']);
  await press(hasty, 'Leave');
  await expect.poll(() => namesIn(doctor, 'Waiting room')).toEqual(['<b>Eve</b>']);
  await press(doctor, 'Turn away');
  await expect(eve.getByRole('alert')).toHaveText('The doctor cannot see you now.');

  await press(doctor, 'End visit');
  await expect(pat.getByRole('alert')).toHaveText('The doctor has ended your visit.');
  await expectPresent(doctor, 'Dr Ada');
});

test('a private message and a file reach their recipient once, and nobody else', async ({
  arrive,
}) => {
  const [doctor, pat, sam] = await consult(arrive, 'Pat', 'Sam');
  const texts = (page) => page.getByRole('log').locator('p');
  await doctor.getByLabel('Recipient').selectOption('Only to Pat');
  await say(doctor, 'Your results are in');
  await expect(texts(pat)).toHaveText(['Your results are in']);
  await expect(pat.getByRole('log')).toContainText('Dr Ada only to you');

  const buffer = randomBytes(1_500_000);
  await doctor
    .getByLabel('Send a file')
    .setInputFiles({ name: 'scan é.png', mimeType: 'image/png', buffer });
  const downloaded = pat.waitForEvent('download');
  await pat.getByRole('link', { name: 'scan é.png' }).click();
  expect(readFileSync(await (await downloaded).path()).equals(buffer)).toBe(true);
  expect((await new AxeBuilder({ page: doctor }).analyze()).violations).toEqual([]);

  await press(pat, 'Leave');
  await expectPresent(doctor, 'Dr Ada', 'Sam');
  await say(doctor, 'One more thing, Pat');
  await expect(doctor.getByRole('alert')).toContainText('That person has left');
  await doctor.getByLabel('Recipient').selectOption('To everyone');
  await say(doctor, 'Goodbye');
  await expect(texts(sam)).toHaveText(['Goodbye']);
});

test('a call plays both ways, mutes, releases the camera, and can be rejoined', async ({
  arrive,
}) => {
  const [doctor, pat] = await consult(arrive, 'Pat');
  const tile = (page, name: string) => page.getByRole('figure').filter({ hasText: name });
  const tracks = async () => (await pat.evaluate('tracks.map((it) => it.readyState)')).sort();
  await press(doctor, 'Join the call');
  await expect(pat.getByText('1 in the call')).toBeVisible();
  await press(pat, 'Join the call');
  await expectToPlay(tile(doctor, 'Pat').locator('video'));
  await expectToPlay(tile(pat, 'Dr Ada').locator('video'));
  // The effect ran twice, and the first run gave its microphone and camera back.
  await expect.poll(tracks).toEqual(['ended', 'ended', 'live', 'live']);

  await press(pat, 'Mute');
  await expect(tile(doctor, 'Pat')).toContainText('muted');
  await press(pat, 'Hang up');
  await expect(tile(doctor, 'Pat')).toHaveCount(0);
  expect(await tracks()).not.toContain('live');
  await press(pat, 'Join the call');
  await expectToPlay(tile(doctor, 'Pat').locator('video'));
});
