import type { IncomingMessage, ServerResponse } from 'node:http';
import { Registry } from 'prom-client';
import type { Logger, Relay } from './types.js';

export type Route = (request: IncomingMessage, response: ServerResponse) => void | Promise<void>;

export interface Routes {
  readonly relay: Pick<Relay, 'healthy' | 'metrics'>;
  readonly logger: Logger;
  readonly mayReadMetrics: (request: IncomingMessage) => boolean;
  /** Answers every other path. */
  readonly fallback: Route;
}

export function pathOf({ url = '' }: IncomingMessage): string {
  return url.split('?', 1)[0] ?? '';
}

export function reply(
  response: ServerResponse,
  status: number,
  body: string | Buffer,
  type = 'text/plain; charset=utf-8',
): void {
  response.writeHead(status, {
    'Content-Type': type,
    'Content-Length': Buffer.byteLength(body),
    'Cache-Control': 'no-cache',
    'X-Content-Type-Options': 'nosniff',
  });
  response.end(body);
}

export const notFound = (_request: IncomingMessage, response: ServerResponse): void => {
  reply(response, 404, 'Not found\n');
};

/** Tells someone who opens the relay's URL in a browser what it is. */
export function signpost(path: string): Route {
  return (request, response) => {
    if (pathOf(request) === path) {
      response.setHeader('Upgrade', 'websocket');
      reply(response, 426, 'This is a pq-conclave relay. Connect to it with a WebSocket.\n');
    } else {
      notFound(request, response);
    }
  };
}

async function route(
  routes: Routes,
  request: IncomingMessage,
  response: ServerResponse,
): Promise<void> {
  const { relay } = routes;
  const path = pathOf(request);
  if (request.method !== 'GET' && request.method !== 'HEAD') {
    response.setHeader('Allow', 'GET, HEAD');
    reply(response, 405, 'Method not allowed\n');
  } else if (path === '/healthz') {
    reply(response, relay.healthy ? 200 : 503, relay.healthy ? 'ok\n' : 'unavailable\n');
  } else if (path === '/livez') {
    reply(response, 200, 'ok\n');
  } else if (path === '/metrics' && routes.mayReadMetrics(request)) {
    reply(response, 200, await relay.metrics(), Registry.PROMETHEUS_CONTENT_TYPE);
  } else {
    await routes.fallback(request, response);
  }
}

export function requestListener(
  routes: Routes,
): (request: IncomingMessage, response: ServerResponse) => void {
  return (request, response) => {
    route(routes, request, response).catch((error: unknown) => {
      routes.logger.error({ err: error }, 'a request failed');
      if (response.headersSent) response.destroy();
      else reply(response, 500, 'Internal error\n');
    });
  };
}
