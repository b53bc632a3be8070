// A proxy between one member and the relay, which reads the frames and can hold some back.
import { once } from 'node:events';
import type { AddressInfo } from 'node:net';
import { onTestFinished } from 'vitest';
import { WebSocket, WebSocketServer } from 'ws';
import { readFrame } from './frames.js';

export async function tap(relay: string) {
  const frames = [];
  const held: (() => void)[] = [];
  let shouldHold: (frame) => boolean = () => false;

  function carry(side: 'member' | 'relay', from: WebSocket, pass: (bytes: Buffer) => void) {
    from.on('error', () => undefined);
    from.on('message', (bytes: Buffer) => {
      frames.push(readFrame(2, side, bytes));
      if (shouldHold(frames.at(-1))) held.push(() => pass(bytes));
      else pass(bytes);
    });
  }

  function dial(near: WebSocket): Promise<WebSocket> {
    const far = new WebSocket(relay);
    carry('relay', far, (bytes) => near.send(bytes));
    // Some codes below 4000 cannot be sent. After 1012 a member comes back, as after those.
    far.on('close', (code) => near.close(code >= 4000 ? code : 1012));
    return new Promise((resolve) => far.on('open', () => resolve(far)));
  }

  const server = new WebSocketServer({ port: 0, host: '127.0.0.1' });
  server.on('connection', (near) => {
    // Dialled late, so that a `join` that is held can wait for another relay.
    let far: Promise<WebSocket> | undefined;
    carry('member', near, (bytes) => void (far ??= dial(near)).then((it) => it.send(bytes)));
    near.on('close', () => void far?.then((it) => it.close()));
  });
  await once(server, 'listening');
  onTestFinished(() => server.close());

  return {
    url: `ws://127.0.0.1:${(server.address() as AddressInfo).port}`,
    /** The frames of this type so far, held or not. */
    saw: (type: string) => frames.filter((frame) => frame.type === type),
    /** Takes a frame's type, or a test of the frame. */
    hold(wanted: string | ((frame) => boolean)) {
      shouldHold = typeof wanted === 'string' ? ({ type }) => type === wanted : wanted;
    },
    release() {
      shouldHold = () => false;
      for (const pass of held.splice(0)) pass();
    },
  };
}
