import { chromium } from '@playwright/test';
import { findChromium, offlineFlags, fakeDeviceFlags } from '../../../scripts/setup/chromium.js';
import { thisHost } from '../../../scripts/setup/host.js';

/** For scripts that run outside Playwright's runner. */
export function launchChromium() {
  return chromium.launch({
    executablePath: findChromium(thisHost, chromium.executablePath()),
    args: [...offlineFlags, ...fakeDeviceFlags],
  });
}
