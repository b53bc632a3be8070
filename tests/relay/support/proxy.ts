import { once } from 'node:events';
import { type AddressInfo, connect, createServer, type Socket } from 'node:net';
import { onTestFinished } from 'vitest';
import { WebSocket, WebSocketServer } from 'ws';

/** A TCP proxy to a loopback port, whose connections can be cut or frozen, and new ones sent elsewhere. */
export async function tcpProxy(targetUrl: string) {
  const sockets = new Set<Socket>();
  let isFrozen = false;
  const traffic: Buffer[] = [];
  const server = createServer((near) => {
    const far = connect(Number(new URL(targetUrl).port), '127.0.0.1');
    near.on('data', (data) => traffic.push(data));
    for (const [from, to] of [
      [near, far],
      [far, near],
    ]) {
      sockets.add(from.setNoDelay());
      from.on('data', (data) => isFrozen || to.write(data));
      from.on('error', () => undefined).on('close', () => isFrozen || to.destroy());
    }
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const cut = () => {
    isFrozen = false;
    for (const socket of sockets) socket.destroy();
    sockets.clear();
  };
  onTestFinished(() => {
    cut();
    server.close();
  });
  const url = new URL(targetUrl);
  url.port = String((server.address() as AddressInfo).port);
  const retarget = (to: string) => (targetUrl = to);
  return {
    url: url.href,
    cut,
    retarget,
    freeze: () => (isFrozen = true),
    traffic: () => Buffer.concat(traffic),
  };
}

/** A WebSocket proxy that keeps every request and frame, unmasked. */
export async function recordingProxy(targetUrl: string) {
  const seen: Buffer[] = [];
  const server = new WebSocketServer({ port: 0, host: '127.0.0.1' });
  server.on('connection', (near, request) => {
    seen.push(Buffer.from([request.url, ...request.rawHeaders].join('\n')));
    near.pause();
    const far = new WebSocket(targetUrl).on('open', () => near.resume());
    for (const [from, to] of [
      [near, far],
      [far, near],
    ]) {
      from.on('message', (data: Buffer) => {
        seen.push(data);
        to.send(data);
      });
      from.on('error', () => undefined).on('close', () => to.close());
    }
  });
  await once(server, 'listening');
  onTestFinished(() => server.close());
  const { port } = server.address() as AddressInfo;
  return { url: `ws://127.0.0.1:${port}`, recording: () => Buffer.concat(seen) };
}
