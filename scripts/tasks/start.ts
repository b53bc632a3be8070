import { spawn } from 'node:child_process';
import { buildAll } from '../build/all.js';
import { families } from '../build/wasm-families.js';
import { fromRoot } from '../support/paths.js';

// The other modules take most of a full build, and the demo offers none of their schemes.
await buildAll(families.filter(({ name }) => ['core', 'mlkem', 'rlwe'].includes(name)));

const command = [fromRoot('dist/cli/main.js'), 'relay', '--demo', ...process.argv.slice(2)];
const relay = spawn(process.execPath, command, { stdio: 'inherit' });
// Pass signals on, and stay until the relay has closed its rooms.
for (const signal of ['SIGINT', 'SIGTERM'] as const) process.on(signal, () => relay.kill(signal));
relay.on('exit', (code) => (process.exitCode = code ?? 1));
