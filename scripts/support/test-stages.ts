// When each test file runs. The stages in Node are Vitest's projects.
import path from 'node:path';
import { filesUnder } from './files.js';
import { fromRoot } from './paths.js';

const stages = {
  browser: /\.spec\.ts$/,
  /** Long tests with no socket or real clock, which run beside the browsers at a low priority. */
  patient:
    /^tests\/(native|hardening|fuzz|simulation|model)\/.*\.test\.ts$|-(native|trace)\.test\.ts$/,
  /** Too slow for `npm test -- --quick`, and seldom touched by a change to the product. */
  thorough: /^tests\/(research|docs|deploy|package|tooling)\/.*\.test\.ts$/,
  quick: /\.test\.ts$/,
};

export type Stage = keyof typeof stages;

/** Takes a path from the repository's root, with slashes. The first stage that matches has it. */
export function stageOf(file: string): Stage | undefined {
  return (Object.keys(stages) as Stage[]).find((stage) => stages[stage].test(file));
}

/** As `stageOf` takes them. */
export function testFiles(): string[] {
  return filesUnder(fromRoot('tests'))
    .map((file) => path.relative(fromRoot(), file).replaceAll(path.sep, '/'))
    .filter(stageOf);
}
