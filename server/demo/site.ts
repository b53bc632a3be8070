// Serves the demo's built files.
import { readFile, realpath, stat } from 'node:fs/promises';
import type { IncomingMessage } from 'node:http';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { notFound, pathOf, reply, type Route } from '../relay/routes.js';
import { invalid } from '../relay/settings.js';

/** dist/web, whether this module runs from dist/server or from its source. */
export const DEMO_FOLDER = fileURLToPath(
  new URL(import.meta.url.endsWith('.ts') ? '../../dist/web' : '../../web', import.meta.url),
);

const TYPES: Partial<Record<string, string>> = {
  '.html': 'text/html; charset=utf-8',
  '.js': 'text/javascript; charset=utf-8',
  '.css': 'text/css; charset=utf-8',
  '.txt': 'text/plain; charset=utf-8',
  '.json': 'application/json',
  '.webmanifest': 'application/manifest+json',
  '.wasm': 'application/wasm',
  '.svg': 'image/svg+xml',
  '.png': 'image/png',
  '.webp': 'image/webp',
  '.ico': 'image/x-icon',
  '.woff2': 'font/woff2',
};

/** Plain names only, so there is nothing to decode and no way up or to a hidden file. */
const SAFE_PATH = /^(\/[\w-][\w.-]*)*\/?$/;

/** A link whose `#` a mail scanner escaped, once or more. What follows is safe in a header. */
const ESCAPED_FRAGMENT = /^\/(?:index\.html)?%(?:25)*23([\w%.-]*)/;

/** LiveKit's client opens a WebSocket, and asks over HTTP why one failed. */
function originsOf(liveKitUrl: string | undefined): string {
  if (liveKitUrl === undefined) return '';
  const { protocol, host } = new URL(liveKitUrl);
  const secure = ['wss:', 'https:'].includes(protocol) ? 's' : '';
  return ` ws${secure}://${host} http${secure}://${host}`;
}

function securityHeaders(
  { headers }: IncomingMessage,
  liveKitUrl: string | undefined,
): Record<string, string> {
  // Some browsers do not count WebSockets as 'self'.
  const { host = '' } = headers;
  const sockets = /^[\w.-]+(:\d+)?$/.test(host) ? ` ws://${host} wss://${host}` : '';
  return {
    'Content-Security-Policy': [
      "default-src 'none'",
      "script-src 'self' 'wasm-unsafe-eval'",
      "worker-src 'self'",
      "style-src 'self'",
      "font-src 'self'",
      "manifest-src 'self'",
      "img-src 'self' data: blob:",
      "media-src 'self' blob:",
      `connect-src 'self'${sockets}${originsOf(liveKitUrl)}`,
      "base-uri 'none'",
      "form-action 'none'",
      "frame-ancestors 'none'",
    ].join('; '),
    'Cross-Origin-Opener-Policy': 'same-origin',
    'Cross-Origin-Embedder-Policy': 'require-corp',
    'Cross-Origin-Resource-Policy': 'same-origin',
    'Permissions-Policy':
      'camera=(self), microphone=(self), display-capture=(self), geolocation=()',
    'Referrer-Policy': 'no-referrer',
    'X-Frame-Options': 'DENY',
  };
}

/** The real path, if it exists and no link leads it out of the root. */
async function locate(root: string, urlPath: string): Promise<string | undefined> {
  if (!SAFE_PATH.test(urlPath)) return undefined;
  const name = urlPath.endsWith('/') ? `${urlPath}index.html` : urlPath;
  const file = await realpath(path.join(root, name)).catch(() => undefined);
  return file?.startsWith(root + path.sep) ? file : undefined;
}

export async function demoSite(
  folder: string,
  iceServers: readonly object[],
  liveKitUrl?: string,
): Promise<Route> {
  const root = await realpath(folder).catch(() => {
    throw invalid('The demo has not been built. Run `npm run build`');
  });
  const config = JSON.stringify({ iceServers });

  return async (request, response) => {
    for (const [name, value] of Object.entries(securityHeaders(request, liveKitUrl))) {
      response.setHeader(name, value);
    }
    const urlPath = pathOf(request);
    if (urlPath === '/config.json') {
      reply(response, 200, config, TYPES['.json']);
      return;
    }
    const [, fragment] = ESCAPED_FRAGMENT.exec(urlPath) ?? [];
    if (fragment !== undefined) {
      // The query has the page say that servers have now seen the invite.
      response.setHeader('Location', `./?exposed#${fragment}`);
      reply(response, 303, 'Moved\n');
      return;
    }
    const file = await locate(root, urlPath);
    if (file === undefined) {
      notFound(request, response);
    } else if ((await stat(file)).isDirectory()) {
      // Relative, so that it also holds behind a proxy that adds a prefix.
      response.setHeader('Location', `./${path.posix.basename(urlPath)}/`);
      reply(response, 308, 'Moved\n');
    } else {
      const type = TYPES[path.extname(file)] ?? 'application/octet-stream';
      reply(response, 200, await readFile(file), type);
    }
  };
}
