import { analyseC } from '../lint/c-analysis.js';
import { checkCLayout } from '../lint/c-layout.js';
import { runClangFormat, runPrettier } from '../lint/formatting.js';
import { prepareTypes } from '../lint/types.js';
import { announce, TaskError } from '../support/commands.js';
import { runTool } from '../support/tools.js';

const checks: Record<string, () => Promise<unknown>> = {
  'Prettier (mend with `npm run format`)': () => runPrettier('check'),
  'clang-format (mend with `npm run format`)': () => runClangFormat('check'),
  'the rules of wasm/': () => Promise.resolve().then(checkCLayout),
  ESLint: () => runTool('eslint', ['--max-warnings=0', '.']),
  "Clang's analyser": analyseC,
};

await prepareTypes();
const failed: string[] = [];
await Promise.all(
  Object.entries(checks).map(async ([name, check]) => {
    announce(`Checking with ${name}`);
    await check().catch((error: unknown) => {
      console.error(error instanceof TaskError ? error.message : error);
      failed.push(name);
    });
  }),
);
if (failed.length > 0) throw new TaskError(`These checks failed: ${failed.join(', ')}.`);
