import type { Browser } from '@playwright/test';

/**
 * Opens a tab that Playwright does not drive. It keeps its own pages visible, and Chromium never
 * freezes a visible page.
 */
export async function openBareTab(browser: Browser, url: string) {
  const session = await browser.newBrowserCDPSession();
  const { targetId } = await session.send('Target.createTarget', { url, hidden: true });
  const { sessionId } = await session.send('Target.attachToTarget', { targetId, flatten: false });
  const answers = new Map();
  session.on('Target.receivedMessageFromTarget', ({ message }) => {
    const answer = JSON.parse(message);
    answers.get(answer.id)?.(answer);
  });

  async function send(method: string, params: object) {
    const id = answers.size + 1;
    const answered = new Promise<{ result; error }>((resolve) => answers.set(id, resolve));
    const message = JSON.stringify({ id, method, params });
    await session.send('Target.sendMessageToTarget', { sessionId, message });
    const { result, error } = await answered;
    if (error) throw new Error(error.message);
    return result;
  }

  return {
    run: async (expression: string) =>
      (await send('Runtime.evaluate', { expression, returnByValue: true })).result.value,
    become: (state: 'frozen' | 'active') => send('Page.setWebLifecycleState', { state }),
    close: () => session.send('Target.closeTarget', { targetId }),
  };
}
