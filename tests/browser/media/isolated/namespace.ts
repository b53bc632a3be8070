// Firefox gathers no candidates without a default route, and Janus none on an interface that is
// flagged as loopback. So both run in a network namespace that has these and no way out.
import { execFile, spawnSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { type TestProgram, findTestProgram } from '../../../../scripts/setup/test-programs.js';
import { thisHost } from '../../../../scripts/setup/host.js';

const UNSHARE = ['--net', '--map-root-user', '--pid', '--mount-proc', '--kill-child'];
const SET_UP = [
  'link set lo up',
  'link add inner type veth peer name outer',
  'address add 127.0.0.2/32 dev inner',
  'link set inner up',
  'link set outer up',
  'address add 198.51.100.1/32 dev lo',
  'route add default dev lo',
];

/** Why a scenario cannot run on this computer, if it cannot. */
export function obstacleTo(peer: TestProgram) {
  const missing = [peer, 'ip' as const].find((name) => !findTestProgram(thisHost, name));
  if (missing) return `${missing} is not installed`;
  if (spawnSync('unshare', [...UNSHARE, 'true']).status !== 0) return 'unshare is not allowed';
  return undefined;
}

/** Runs a script of this folder, and returns its last line of output. Its children end with it. */
export async function runIsolated(script: string, timeout: number) {
  const setUp = SET_UP.map((command) => `"$0" ${command} && `).join('');
  const path = fileURLToPath(new URL(script, import.meta.url));
  const shell = ['sh', '-c', `${setUp}"$@"`, findTestProgram(thisHost, 'ip')];
  const { stdout } = await promisify(execFile)(
    'unshare',
    [...UNSHARE, ...shell, process.execPath, '--import', 'tsx', path],
    { timeout, killSignal: 'SIGKILL' },
  );
  return JSON.parse(stdout.trim().split('\n').at(-1));
}
