// A plain file server that remembers what it has sent.
import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import path from 'node:path';

const TYPES = { '.html': 'text/html', '.js': 'text/javascript', '.wasm': 'application/wasm' };

/** A page's `?policy=` becomes its Content-Security-Policy. While `isDown`, requests are cut off. */
export async function serve(folder: string) {
  const served: { name: string; body: Buffer }[] = [];
  const server = createServer(async (request, response) => {
    if (site.isDown) return request.destroy();
    const { pathname, searchParams } = new URL(request.url!, 'http://127.0.0.1');
    const name = pathname.replace(/\/$/, '/index.html');
    const body = await readFile(path.join(folder, name)).catch(() => undefined);
    if (!body) return response.writeHead(404).end();
    served.push({ name, body });
    const policy = searchParams.get('policy');
    if (policy) response.setHeader('content-security-policy', policy);
    response.setHeader('content-type', TYPES[path.extname(name)] ?? 'text/plain').end(body);
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const site = {
    isDown: false,
    url: `http://127.0.0.1:${server.address().port}/`,
    served,
    close() {
      server.close();
      server.closeAllConnections();
    },
  };
  return site;
}
