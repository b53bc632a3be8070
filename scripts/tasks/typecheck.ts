import { prepareTypes } from '../lint/types.js';
import { announce } from '../support/commands.js';
import { runTool } from '../support/tools.js';

await prepareTypes();
announce('Checking types');
// The demo is a project of its own, since its JSX is Preact's and the examples' is React's.
for (const [project, record] of [
  ['tsconfig.json', 'build/types.tsbuildinfo'],
  ['web/tsconfig.json', 'build/demo-types.tsbuildinfo'],
] as const) {
  await runTool('tsc', ['--project', project, '--incremental', '--tsBuildInfoFile', record]);
}
