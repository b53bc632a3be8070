import path from 'node:path';
import { toolPath } from '../support/tools.js';
import type { Host } from './host.js';
import {
  firstAvailable,
  installWithSystem,
  systemInstallCommand,
  type SystemPackage,
} from './installers.js';

/** Chromium heeds only the last such flag, so this one repeats what we need of Playwright's. */
export function withoutFeatures(...more: string[]): string {
  const contactingOthers = [
    'AimEnabled',
    'MediaRouter',
    'NetworkTimeServiceQuerying',
    'OptimizationHints',
    'PreconnectToSearch',
  ];
  const upsettingPlaywright = [
    'AvoidUnnecessaryBeforeUnloadCheckSync',
    'DestroyProfileOnBrowserClose',
    'HttpsUpgrades',
    'LensOverlay',
    'PaintHolding',
  ];
  // Every context would load these for an address bar that nobody sees, at a second of CPU time.
  const costly = ['WebUIOmniboxAimPopup', 'WebUIOmniboxPopup'];
  const features = [...contactingOthers, ...upsettingPlaywright, ...costly, ...more];
  return `--disable-features=${features.join(',')}`;
}

/** These keep Chromium from contacting anything but the pages that it is sent to. */
export const offlineFlags = [
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
  '--disable-quic',
  '--no-first-run',
  withoutFeatures(),
];

/** Gives Chromium a made-up camera, microphone and screen, and lets it call itself. */
export const fakeDeviceFlags = [
  '--use-fake-device-for-media-stream',
  '--use-fake-ui-for-media-stream',
  '--allow-loopback-in-peer-connection',
  '--autoplay-policy=no-user-gesture-required',
];

const systemPackage: SystemPackage = {
  'apt-get': 'chromium',
  dnf: 'chromium',
  pacman: 'chromium',
  apk: 'chromium',
};

function findSystemBrowser(host: Host): string | undefined {
  const onPath = ['chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable'];
  const windowsFolder = path.join(process.env.PROGRAMFILES ?? '', 'Google/Chrome/Application');
  return [
    ...onPath.map((name) => host.findProgram(name)),
    host.findProgram('Google Chrome', ['/Applications/Google Chrome.app/Contents/MacOS']),
    host.platform === 'win32' ? host.findProgram('chrome', [windowsFolder]) : undefined,
  ].find(Boolean);
}

/** An installed browser. `playwrightsOwn` is where Playwright keeps its build, once it has one. */
export function findChromium(host: Host, playwrightsOwn: string): string | undefined {
  return host.exists(playwrightsOwn) ? playwrightsOwn : findSystemBrowser(host);
}

/** The path of a Chromium, which is installed first if there is none. */
export function ensureChromium(host: Host, playwrightsOwn: string): Promise<string> {
  const find = (): string | undefined => findChromium(host, playwrightsOwn);
  const download = async (): Promise<void> => {
    host.announce("Downloading Playwright's Chromium");
    const playwright = toolPath('playwright');
    await host.run(process.execPath, [playwright, 'install', '--no-shell', 'chromium']);
    // Its shared libraries come from the system's package manager, which takes root.
    if (host.isRoot && host.findProgram('apt-get')) {
      await host.run(process.execPath, [playwright, 'install-deps', 'chromium']);
    }
  };
  const command = systemInstallCommand(host, systemPackage) ?? 'npx playwright install chromium';
  return firstAvailable(
    host,
    [find, () => download().then(find), () => installWithSystem(host, systemPackage).then(find)],
    `Chromium or Chrome is needed, and could not be installed. Run this, and try again:\n\n  ${command}`,
  );
}
