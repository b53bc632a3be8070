// A reporter for Vitest and for Playwright. In CI a skipped test fails the run, so that no check can
// vanish with the vectors, the program or the processor that it needs.
import type { Reporter as PlaywrightReporter, Suite } from '@playwright/test/reporter';
import type { TestModule } from 'vitest/node';

function isClean(skipped: readonly string[]): boolean {
  if (skipped.length > 0) {
    console.error(['\nIn CI no test may be skipped, but these were:', ...skipped].join('\n  '));
  }
  return skipped.length === 0;
}

export default class NoSkips implements PlaywrightReporter {
  #suite: Suite | undefined;

  /** Vitest's. */
  onTestRunEnd(modules: readonly TestModule[]): void {
    const skipped = modules.flatMap(({ relativeModuleId, children }) =>
      [...children.allTests('skipped')].map(({ fullName }) => `${relativeModuleId} > ${fullName}`),
    );
    if (!isClean(skipped)) process.exitCode = 1;
  }

  /** Playwright's, as are those below. */
  onBegin(_: unknown, suite: Suite): void {
    this.#suite = suite;
  }

  onEnd(): Promise<{ status: 'failed' } | undefined> {
    const skipped = (this.#suite?.allTests() ?? [])
      .filter((test) => test.expectedStatus === 'skipped')
      .map((test) => test.titlePath().filter(Boolean).join(' > '));
    return Promise.resolve(isClean(skipped) ? undefined : { status: 'failed' });
  }

  printsToStdio(): boolean {
    return false;
  }
}
