import { prepareTypes } from '../lint/types.js';
import { announce } from '../support/commands.js';
import { runTool } from '../support/tools.js';

await prepareTypes();
announce('Checking types');
const remembering = ['--incremental', '--tsBuildInfoFile', 'build/types.tsbuildinfo'];
await runTool('tsc', ['--project', 'tsconfig.json', ...remembering]);
