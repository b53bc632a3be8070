// Programs that some tests need. A test whose program is missing is skipped, which fails in CI.
import type { Host } from './host.js';
import { firstAvailable, installWithSystem, optional, type SystemPackage } from './installers.js';

const everywhere = (name: string): SystemPackage => ({
  'apt-get': name,
  dnf: name,
  pacman: name,
  apk: name,
});

const programs = {
  cc: { names: ['cc'], from: { ...everywhere('gcc'), 'apt-get': 'build-essential' } },
  valgrind: { names: ['valgrind'], from: everywhere('valgrind') },
  script: { names: ['script'], from: { 'apt-get': 'bsdutils', dnf: 'util-linux-script' } },
  janus: { names: ['janus'], from: { 'apt-get': 'janus' } },
  firefox: {
    names: ['firefox-esr', 'firefox'],
    from: { 'apt-get': 'firefox-esr', dnf: 'firefox' },
  },
  webkit: { names: ['WebKitWebDriver'], from: { 'apt-get': 'webkit2gtk-driver' } },
  xvfb: { names: ['Xvfb'], from: { 'apt-get': 'xvfb', dnf: 'xorg-x11-server-Xvfb' } },
  ip: { names: ['ip'], from: { 'apt-get': 'iproute2', dnf: 'iproute' } },
} satisfies Record<string, { names: string[]; from: SystemPackage }>;

export type TestProgram = keyof typeof programs;

export function findTestProgram(host: Host, program: TestProgram): string | undefined {
  return programs[program].names
    .map((name) => host.findProgram(name) ?? host.findProgram(name, ['/usr/sbin', '/sbin']))
    .find(Boolean);
}

/** Installs what it can, and says what it could not. */
export async function installTestPrograms(
  host: Host,
  wanted: readonly TestProgram[],
): Promise<void> {
  for (const program of host.platform === 'linux' ? wanted : []) {
    const find = (): string | undefined => findTestProgram(host, program);
    const install = (): Promise<string | undefined> =>
      installWithSystem(host, programs[program].from).then(find);
    await optional(host, firstAvailable(host, [find, install], `Some tests lack ${program}`));
  }
}
