// Follows docs/tutorial.md from an empty folder, with its own commands and files.
import { appendFileSync, rmSync } from 'node:fs';
import path from 'node:path';
import clinic from '../../examples/clinic/package.json' with { type: 'json' };
import manifest from '../../package.json' with { type: 'json' };
import { expect, test } from '../browser/media/fixtures.js';
import { expectToPlay } from '../browser/media/video.js';
import { INSTALL_TIMEOUT_MS } from '../package/support/fixtures.js';
import { serve } from '../package/support/site.js';
import { Folder, Workspace } from '../package/support/workspace.js';
import { buildWithVite6 } from './support/app.js';
import { examplesOf, withRelay } from './support/examples.js';

const ADDRESS = /(ws|http):\/\/127\.0\.0\.1:\d+(?=\D)/;
const TARBALL = `${manifest.name}-${manifest.version}.tgz`;
// Unlike dash, bash lets a signal through to a server.
const ENV = ['npm_config_script_shell=bash', 'npm_config_prefer_offline=1', 'npm_config_audit=0'];

/** Does what the page's blocks say, in order. It picks free ports, and pins Vite. */
class Reader {
  readonly #blocks = examplesOf('docs/tutorial.md');
  readonly #workspace = new Workspace();
  readonly #servers = [];
  folder: Folder = this.#workspace;
  relay = '';
  site = '';

  async followUpTo(heading: string) {
    while (this.#blocks.length > 0 && !this.#blocks[0].section.endsWith(heading)) {
      const { language, code } = this.#blocks.shift();
      if (language === 'sh') for (const line of code.split('\n')) await this.#type(line);
      else appendFileSync(this.folder.at(/\w+\.\w+/.exec(code)[0]), withRelay(code, this.relay));
    }
  }

  async #type(line: string) {
    if (line === 'npm pack') expect(path.basename(await this.#workspace.pack())).toBe(TARBALL);
    else if (line.startsWith('cd ')) this.folder = new Folder(this.folder.at(line.slice(3)));
    else if (line === 'npx pq-conclave relay') this.relay = await this.#serve(line);
    else if (line === 'npx vite') this.site = await this.#serve(line);
    else {
      const local = line
        .replace(/(?<=install )vite/, `vite@${clinic.devDependencies.vite}`)
        .replace('/path/to', this.#workspace.root);
      await this.folder.run('env', [...ENV, ...local.split(' ')]);
    }
  }

  #serve(line: string) {
    const words = `${line} --host 127.0.0.1 --port 0`.split(' ');
    this.#servers.push(this.folder.start('env', ...ENV, 'npm_config_yes=false', ...words));
    return this.#servers.at(-1).prints(ADDRESS);
  }

  async stopServers() {
    await Promise.all(this.#servers.map((server) => server.stop('SIGTERM')));
  }

  async close() {
    await this.stopServers();
    rmSync(this.#workspace.root, { recursive: true, force: true });
  }
}

async function open(context, address: string, name: string) {
  const page = await context.newPage();
  page.on('dialog', (dialog) => dialog.accept(name));
  await page.goto(address);
  return page;
}

async function meet(context, site: string) {
  const ada = await open(context, site, 'Ada');
  await expect(ada.getByRole('status')).toContainText('Here: Ada.');
  const bo = await open(context, ada.url(), 'Bo');
  await expect(bo.getByRole('status')).toHaveText(/^Here: (Ada, Bo|Bo, Ada)\. Safety code: \d/);
  await expect(ada.getByRole('status')).toHaveText(await bo.getByRole('status').textContent());
  return [ada, bo];
}

async function expectChat(context, site: string) {
  const [ada, bo] = await meet(context, site);
  await ada.getByLabel('Message').fill('<b>hello</b>');
  await ada.getByRole('button', { name: 'Send' }).click();
  await expect(bo.getByRole('listitem')).toHaveText(['Ada: <b>hello</b>']);
  await expect(ada.getByRole('listitem')).toHaveText(['You: <b>hello</b>']);
  await Promise.all([ada.close(), bo.close()]);
}

async function expectCall(context, site: string) {
  const [ada, bo] = await meet(context, site);
  for (const page of [ada, bo]) await page.getByRole('button', { name: 'Join the call' }).click();
  await expectToPlay(ada.getByTitle('Bo'));
  await expectToPlay(bo.getByTitle('Ada'));
  await bo.goto('about:blank');
  await expect(ada.locator('video')).toHaveCount(0);
  await Promise.all([ada.close(), bo.close()]);
}

test('the tutorial gives a chat, then a call, then a site that Vite 6 can build too', async ({
  context,
}) => {
  test.setTimeout(INSTALL_TIMEOUT_MS);
  const errors = [];
  context.on('weberror', (event) => errors.push(event.error()));
  const reader = new Reader();
  let built;
  try {
    await reader.followUpTo('add-a-call');
    await expectChat(context, reader.site);
    await reader.followUpTo('put-it-online');
    await expectCall(context, reader.site);

    await reader.followUpTo('the-end');
    built = await serve(reader.folder.at('dist'));
    await expectChat(context, built.url);
    await buildWithVite6(reader.folder.root);
    await expectCall(context, built.url);

    await reader.stopServers();
    await expect((await open(context, built.url, 'Cy')).getByRole('status')).toContainText('relay');
  } finally {
    built?.close();
    await reader.close();
  }
  expect(errors).toEqual([]);
});
