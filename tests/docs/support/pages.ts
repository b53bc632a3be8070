// The manual's pages, parsed.
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { parsers } from 'prettier/plugins/markdown';
import { filesUnder } from '../../../scripts/support/files.js';
import { fromRoot } from '../../../scripts/support/paths.js';

export interface Example {
  /** The page and the anchor of the heading above it, as in a link. */
  readonly section: string;
  /** The page and the line. */
  readonly place: string;
  readonly language: string;
  readonly code: string;
}

const descendants = (node) => [node, ...(node.children ?? []).flatMap(descendants)];

export const textOf = (node): string => node.value ?? (node.children ?? []).map(textOf).join('');

/** As GitHub makes it, which numbers the repeats of a heading. */
function anchorOf(heading: string, taken: string[]) {
  const stem = heading
    .toLowerCase()
    .replace(/[^\p{L}\p{N} _-]/gu, '')
    .replaceAll(' ', '-');
  let anchor = stem;
  for (let repeat = 1; taken.includes(anchor); repeat++) anchor = `${stem}-${repeat}`;
  return anchor;
}

export async function parsePage(name: string, text: string) {
  const nodes = descendants(await parsers.markdown.parse(text, {} as never));
  const anchors: string[] = [];
  const examples: Example[] = [];
  for (const node of nodes) {
    if (node.type === 'heading') anchors.push(anchorOf(textOf(node), anchors));
    node.section = `${name}#${anchors.at(-1)}`;
    if (node.type !== 'code') continue;
    const place = `${name}:${node.position.start.line}`;
    examples.push({ section: node.section, place, language: node.lang ?? '', code: node.value });
  }
  const all = (...types: string[]) => nodes.filter(({ type }) => types.includes(type));
  return { name, anchors, examples, all };
}

export const pages = await Promise.all(
  [
    fromRoot('README.md'),
    fromRoot('SECURITY.md'),
    ...['docs', 'examples'].flatMap((folder) => filesUnder(fromRoot(folder))),
  ]
    .filter((file) => file.endsWith('.md'))
    .map((file) => {
      const name = path.relative(fromRoot(), file).replaceAll(path.sep, '/');
      return parsePage(name, readFileSync(file, 'utf8'));
    }),
);
