import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { expect, test } from '@playwright/test';
import { fromRoot } from '../../scripts/support/paths.js';

test('the editor shares text and cursors, sends a late joiner the document alone, and keeps a sealed snapshot', async ({
  browser,
}) => {
  test.slow();
  const server = spawn(process.execPath, ['--import', 'tsx', 'examples/editor/serve.ts'], {
    cwd: fromRoot(),
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  const contexts = [];
  try {
    const [site] = /http\S+\//.exec(String(await once(server.stdout, 'data')));
    async function open(name, fragment = '', context = undefined) {
      if (!context) contexts.push((context = await browser.newContext()));
      const page = await context.newPage();
      const person = { page, context, text: page.getByLabel('Document'), bytesReceived: 0 };
      page.on('websocket', (socket) =>
        socket.on('framereceived', ({ payload }) => (person.bytesReceived += payload.length)),
      );
      await page.goto(`${site}?name=${name}${fragment}`);
      await expect(page.locator('#members')).toContainText(name);
      return person;
    }
    const ada = await open('Ada');
    const { hash } = new URL(ada.page.url());
    const bob = await open('Bob', hash);
    await ada.text.pressSequentially('Dear all');
    await expect(bob.text).toContainText('Dear all');
    await expect(bob.page.locator('.cm-ySelectionInfo')).toHaveText('Ada');

    await bob.text.press('Control+End');
    await bob.text.evaluate((editor) => {
      const clipboardData = new DataTransfer();
      clipboardData.setData('text/plain', `\n${'a long line of the annex\n'.repeat(12_000)}`);
      editor.dispatchEvent(new ClipboardEvent('paste', { clipboardData }));
    });
    await expect(ada.text).toContainText('annex');
    const before = bob.bytesReceived;
    const cy = await open('Cy', hash);
    await expect(cy.text).toContainText('annex');
    await expect(cy.text).toContainText('Dear all');
    expect([cy.bytesReceived > 280_000, bob.bytesReceived - before < 100_000]).toEqual([
      true,
      true,
    ]);

    await ada.page.close();
    await expect(cy.page.locator('#members')).not.toContainText('Ada');
    await expect(cy.page.locator('.cm-ySelectionInfo', { hasText: 'Ada' })).toHaveCount(0);
    await expect(cy.page.locator('#saved')).toHaveText('Saved');
    await expect(cy.page.getByRole('alert')).toBeEmpty();
    const stored = await cy.page.evaluate(async () => {
      const { value: file } = await (await navigator.storage.getDirectory()).values().next();
      return (await file.getFile()).text();
    });
    expect([stored.length > 100_000, stored.includes('annex')]).toEqual([true, false]);

    await Promise.all([bob.page.close(), cy.page.close()]);
    const alone = await open('Cy', hash, cy.context);
    await expect(alone.page.locator('#members')).toHaveText('Cy');
    await expect(alone.text).toContainText('Dear all');
  } finally {
    await Promise.all(contexts.map((context) => context.close()));
    server.kill();
  }
});
