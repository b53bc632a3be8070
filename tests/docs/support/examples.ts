// Which test runs each fenced example.
import { type Example, pages } from './pages.js';

/** The examples that a test of their own takes by name, each with its language and section. */
const NAMED = {
  mesh: ['js', 'docs/calls.md#calls'],
  controls: ['js', 'docs/calls.md#mute-change-the-camera-share-the-screen'],
  sfu: ['js', 'docs/calls.md#an-sfu'],
  liveKit: ['js', 'docs/sfu.md#your-own-livekit-room'],
  scriptTag: ['html', 'docs/install.md#a-script-tag'],
  jsdom: ['cjs', 'docs/install.md#jest-and-jsdom'],
  proxy: ['nginx', 'docs/relay.md#behind-a-proxy'],
};

const examples = pages.flatMap((page) => page.examples);

export function onlyExample(language: string, section: string): Example {
  const found = examples.filter((it) => it.language === language && it.section === section);
  if (found.length !== 1) throw new Error(`${section} has ${found.length} ${language} examples`);
  return found[0];
}

export const named = (name: keyof typeof NAMED) => onlyExample(NAMED[name][0], NAMED[name][1]);

export const examplesOf = (name: string) => [...pages.find((it) => it.name === name)!.examples];

/** Each of these pages has a spec that runs all of its examples. */
const [tutorial, recipes] = ['docs/tutorial.md', 'docs/recipes.md'].map(examplesOf);

/** tests/deploy/ checks these. */
const deploying = examplesOf('docs/deploy.md');

const taken = [...Object.keys(NAMED).map(named), ...tutorial, ...recipes, ...deploying];
const others = examples.filter((example) => !taken.includes(example));

export const nodeExamples = others.filter(({ language }) => language === 'js');
export const shellExamples = others.filter(({ language }) => language === 'sh');
/** A `text` block is a formula or a program's output. */
export const unclaimed = others.filter(({ language }) => !['js', 'sh', 'text'].includes(language));

const FOR_NODE_ALONE = /from '(node:|pq-conclave\/relay)|^\/\/ In Node\b/;

/** What a reader might give to a bundler. The tutorial's files import each other, so its spec builds them. */
export const pageScripts = examples.filter(
  (it) => it.language === 'js' && !FOR_NODE_ALONE.test(it.code) && !tutorial.includes(it),
);

/** Puts the test's relay in place of every WebSocket URL. */
export const withRelay = (code: string, url: string) => code.replace(/wss?:\/\/[^\s'"`]+/g, url);
