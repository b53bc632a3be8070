// A second pass over the scripts that pages load as they are. The modules for bundlers stay readable.
import { readFileSync } from 'node:fs';
import { minify } from 'terser';
import ts from 'typescript';
import { filesUnder } from '../support/files.js';
import { fromRoot } from '../support/paths.js';

type Script = [name: string, contents: Uint8Array];

/** Their objects reach no worker, store, WASM module or other library, except as the API says. */
const INNER_FOLDERS = ['room', 'messaging', 'wire', 'identity', 'group', 'exchange'];

export const API_REPORT = fromRoot('tests/package/api-report.txt');

function identifiersIn(files: readonly string[]): Set<string> {
  const names = new Set<string>();
  const visit = (node: ts.Node): void => {
    if (ts.isIdentifier(node)) names.add(node.text);
    ts.forEachChild(node, visit);
  };
  for (const file of files) {
    visit(ts.createSourceFile(file, readFileSync(file, 'utf8'), ts.ScriptTarget.Latest));
  }
  return names;
}

/**
 * The names that occur only in the inner folders, and not in the language, the DOM or the public API,
 * nor as a string, which might be used as a key.
 */
function internalNames(code: string): string[] {
  const sources = filesUnder(fromRoot('src')).filter((file) => !file.includes('generated'));
  const inner = INNER_FOLDERS.flatMap((folder) => filesUnder(fromRoot('src', folder)));
  // Terser's own list of built-in names lacks some, such as a generator's `return`.
  const platform = filesUnder(fromRoot('node_modules/typescript/lib')).filter((file) =>
    /lib\.(es|dom).*\.d\.ts$/.test(file),
  );
  const kept = new Set([
    ...identifiersIn(platform),
    ...identifiersIn(sources.filter((file) => !inner.includes(file))),
    ...(readFileSync(API_REPORT, 'utf8').match(/\w+/g) ?? []),
    ...(code.match(/(?<=["'`])\w+(?=["'`])/g) ?? []),
  ]);
  return [...identifiersIn(inner)].filter((name) => !kept.has(name));
}

/** Minifies the scripts of one bundle further, and shortens its internal property names. */
export async function shrink(scripts: readonly Script[]): Promise<Script[]> {
  const texts = scripts.map(([name, bytes]) => [name, Buffer.from(bytes).toString()] as const);
  const code = texts.map(([, text]) => text).join('\n');
  const regex = new RegExp(`^(${internalNames(code).join('|')})$`);
  // No short name may be one that any of the scripts uses already.
  const reserved = [...new Set(code.match(/(?<=\.)[\w$]{1,2}\b/g))];
  const nameCache = { props: {} };
  const shrunk: Script[] = [];
  for (const [name, text] of texts) {
    const result = await minify(text, {
      module: true,
      ecma: 2020,
      compress: { passes: 2 },
      mangle: { properties: { regex, reserved } },
      nameCache: Object.assign(nameCache, { vars: {} }),
    });
    shrunk.push([name, Buffer.from(result.code ?? '')]);
  }
  return shrunk;
}
