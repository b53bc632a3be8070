import { cpSync, writeFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { build } from 'esbuild';
import { expect, test } from '../support/fixtures.js';

const MAX_DOWNLOAD_BYTES = 13_000;
const PAGE = '<script type="module" src="./index.js"></script>';
const programFrom = (specifier: string) => `import { mlKem768 } from '${specifier}';
  globalThis.agreed = mlKem768().then((kem) => {
    const { publicKey, secretKey } = kem.keygen();
    const { cipherText, sharedSecret } = kem.encapsulate(publicKey);
    return String(kem.decapsulate(cipherText, secretKey)) === String(sharedSecret);
  });`;

const ways = {
  async esbuild(app, outdir: string) {
    writeFileSync(app.at('only-ml-kem.js'), programFrom('pq-conclave/kem'));
    const entryPoints = { index: app.at('only-ml-kem.js') };
    await build({
      entryPoints,
      outdir,
      bundle: true,
      minify: true,
      format: 'esm',
      splitting: true,
    });
  },
  async 'a plain script tag'(app, outdir: string) {
    cpSync(app.inPackage('dist/browser'), `${outdir}/lib`, { recursive: true });
    writeFileSync(`${outdir}/index.js`, programFrom('./lib/ml-kem.js'));
  },
};

for (const [way, make] of Object.entries(ways)) {
  test(`${way}: ML-KEM alone for 13 kB`, async ({ app, host, page }) => {
    const folder = app.at(`ML-KEM by ${way}`);
    await make(app, folder);
    writeFileSync(`${folder}/index.html`, PAGE);
    const site = await host(folder);
    await page.goto(site.url);
    expect(await page.evaluate('agreed')).toBe(true);
    const total = site.served.reduce((sum, { body }) => sum + gzipSync(body).length, 0);
    console.log(`    ${total} bytes gzipped, in ${site.served.length} files`);
    expect(total).toBeLessThanOrEqual(MAX_DOWNLOAD_BYTES);
  });
}
