// Starts Janus with nothing but its video room, and speaks its WebSocket API.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { WebSocket } from 'ws';
import { findTestProgram } from '../../../../scripts/setup/test-programs.js';
import { thisHost } from '../../../../scripts/setup/host.js';
import { until } from '../peer.js';

/** Free, since the namespace is new. */
const PORT = 8188;
const libraries = (names) =>
  names
    .split(' ')
    .map((name) => `libjanus_${name}.so`)
    .join(',');
const UNUSED_PLUGINS =
  'audiobridge duktape echotest lua nosip recordplay sip streaming textroom videocall voicemail';

const CONFIGURATION = {
  'janus.jcfg': `
    general: { session_timeout = 0; debug_level = 2 }
    nat: { ice_enforce_list = "inner"; ignore_mdns = true }
    plugins: { disable = "${libraries(UNUSED_PLUGINS)}" }
    transports: { disable = "${libraries('http mqtt nanomsg pfunix rabbitmq')}" }
    loggers: { disable = "${libraries('jsonlog')}" }`,
  'janus.transport.websockets.jcfg': `general: { ws = true; ws_port = ${PORT}; ws_ip = "127.0.0.1" }`,
  'janus.plugin.videoroom.jcfg': 'general: {}',
};

function tryToConnect() {
  const socket = new WebSocket(`ws://127.0.0.1:${PORT}`, 'janus-protocol');
  return once(socket, 'open').then(
    () => socket,
    () => undefined,
  );
}

export async function startJanus() {
  const folder = mkdtempSync(path.join(tmpdir(), 'pq-conclave-janus-'));
  for (const [name, text] of Object.entries(CONFIGURATION)) {
    writeFileSync(path.join(folder, name), `${text}\n`);
  }
  const janus = spawn(findTestProgram(thisHost, 'janus'), ['--configs-folder', folder], {
    stdio: ['ignore', 2, 2],
  });
  const socket = await until('Janus listen', tryToConnect);
  rmSync(folder, { recursive: true });

  const waiting = new Map();
  socket.on('message', (text) => {
    const reply = JSON.parse(text);
    if (reply.janus !== 'ack') waiting.get(reply.transaction)?.(reply);
  });
  async function request(message) {
    const transaction = String(waiting.size);
    socket.send(JSON.stringify({ ...message, transaction }));
    const reply = await new Promise((resolve) => waiting.set(transaction, resolve));
    if (reply.error ?? reply.plugindata?.data.error) throw new Error(JSON.stringify(reply));
    return reply;
  }

  const session_id = (await request({ janus: 'create' })).data.id;
  return {
    /** A new handle on the video room: a function that sends it a request. */
    async attach() {
      const plugin = 'janus.plugin.videoroom';
      const handle_id = (await request({ janus: 'attach', session_id, plugin })).data.id;
      return async (body, jsep = undefined) => {
        const reply = await request({ janus: 'message', session_id, handle_id, body, jsep });
        return { ...reply.plugindata.data, jsep: reply.jsep };
      };
    },
    stop() {
      socket.terminate();
      janus.kill();
    },
  };
}
