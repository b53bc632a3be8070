// Runs a topic in a process or a page of its own.
import { fork } from 'node:child_process';
import { once } from 'node:events';
import { rmSync } from 'node:fs';
import path from 'node:path';
import type { Finding, Plan } from '../../bench/harness/run.js';
import { TaskError } from '../support/commands.js';
import { writeAtomically } from '../support/files.js';
import { fromRoot } from '../support/paths.js';
import { bundle, bundleFolder } from './bundle.js';
import { withChromium } from './chromium.js';

/** Resolves with the runtime's name and version. */
export async function runTopic(
  topic: string,
  plan: Plan,
  emit: (finding: Finding) => void,
): Promise<string> {
  const source = (send: string): string => `
    import topic from './bench/${topic}/topic.js';
    import { Run } from './bench/harness/run.js';
    await topic(new Run(${JSON.stringify(plan)}, (finding) => ${send}(finding)));`;

  if (plan.runtime === 'chromium') {
    let name = '';
    await withChromium(
      { '/topic.js': await bundle('chromium', source('emit')) },
      async (open, version) => {
        name = `Chromium ${version}`;
        const page = await open();
        await page.exposeFunction('emit', emit);
        await page.evaluate("import('/topic.js').then(() => undefined)");
      },
    );
    return name;
  }
  const script = path.join(bundleFolder, 'topic.js');
  try {
    writeAtomically(script, await bundle('node', source('process.send')));
    const profiling = plan.profile
      ? ['--cpu-prof', `--cpu-prof-dir=${fromRoot('build/profiles')}`]
      : [];
    const child = fork(script, {
      execArgv: ['--expose-gc', ...profiling],
      serialization: 'advanced',
    });
    const [code] = (await once(child.on('message', emit), 'close')) as [number | null];
    if (code !== 0) throw new TaskError(`The topic ${topic} failed in Node; see above.`);
  } finally {
    rmSync(bundleFolder, { recursive: true, force: true });
  }
  return plan.runtime === 'node' ? `Node ${process.versions.node}` : 'native code';
}
