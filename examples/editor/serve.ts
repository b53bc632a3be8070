// Bundles the editor, and serves it beside a relay on a free port of this machine.
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';
import { createRelay } from 'pq-conclave/relay';

const here = (file: string): string => fileURLToPath(new URL(file, import.meta.url));

// An empty tsconfig makes `pq-conclave` the built package, as it would be in an app.
const { outputFiles } = await build({
  entryPoints: [here('main.ts')],
  bundle: true,
  format: 'esm',
  tsconfigRaw: {},
  write: false,
});
const page = readFileSync(here('index.html'));

const server = createServer((request, response) => {
  const isScript = request.url === '/main.js';
  response.setHeader('content-type', isScript ? 'text/javascript' : 'text/html');
  response.end(isScript ? outputFiles[0]?.contents : page);
});
await createRelay({ server });
await once(server.listen(0, '127.0.0.1'), 'listening');
console.log(`Open http://127.0.0.1:${(server.address() as AddressInfo).port}/?name=Ada`);
