// Next.js bundles the library three times: for the page, for Node and for its edge runtime.
import { existsSync, symlinkSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, MET, test } from '../support/fixtures.js';

for (const bundler of ['turbopack', 'webpack']) {
  test(`Next.js with ${bundler}: a page with a call, a Node route and edge middleware`, async ({
    app,
    tools,
    relay,
    page,
    request,
  }) => {
    test.slow();
    for (const name of ['next', 'react', 'react-dom']) {
      const link = app.at('node_modules', name);
      if (!existsSync(link)) symlinkSync(tools.at(name), link, 'junction');
    }
    // Turbopack follows no link out of its root.
    const config = {
      distDir: `.${bundler}`,
      turbopack: { root: path.parse(app.root).root },
      experimental: { cpus: 1 },
    };
    writeFileSync(app.at('next/next.config.js'), `export default ${JSON.stringify(config)};`);
    const next = ['env', 'NEXT_TELEMETRY_DISABLED=1', process.execPath, tools.next];
    await app.run(next[0], [...next.slice(1), 'build', 'next', `--${bundler}`]);

    const server = app.start(...next, 'start', 'next', '--hostname', '127.0.0.1', '--port', '0');
    try {
      const url = await server.prints(/http:\/\/127[\d.]+:\d+/);
      for (const route of ['node', 'edge']) {
        const response = await request.post(`${url}/${route}`, { data: relay.url });
        await expect(response, route).toBeOK();
        expect(await response.json()).toEqual(MET);
      }
      await page.goto(url);
      await page.waitForFunction('globalThis.meetAndCall');
      expect(await page.evaluate((it) => globalThis.meetAndCall(it), relay.url)).toEqual(MET);
    } finally {
      await server.stop();
    }
  });
}
