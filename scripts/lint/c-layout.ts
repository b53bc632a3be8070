// The rules of wasm/'s folders, which docs/architecture.md explains.
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { TaskError } from '../support/commands.js';
import { filesUnder } from '../support/files.js';
import { fromRoot } from '../support/paths.js';

const INTRINSIC = /\b(wasm_\w+|v128_t|_mm\d*_\w+|__m\d+\w*|__builtin_(wasm|ia32)_\w+|\w*intrin\.h)/;

type Graph = Map<string, Set<string>>;

/** A folder of wasm/ or of wasm/research/, with all that is under it. */
function folderOf(file: string): string {
  return file.split('/', file.startsWith('research/') ? 2 : 1).join('/');
}

/** One circle for each edge that closes one. */
function circlesIn(graph: Graph): string[] {
  const circles: string[] = [];
  const finished = new Set<string>();
  function visit(node: string, trail: readonly string[]): void {
    if (trail.includes(node)) {
      circles.push([...trail.slice(trail.indexOf(node)), node].join(' -> '));
    } else if (!finished.has(node)) {
      for (const next of graph.get(node) ?? []) visit(next, [...trail, node]);
      finished.add(node);
    }
  }
  for (const node of graph.keys()) visit(node, []);
  return circles;
}

/** Takes each file's text by its path within wasm/. */
export function layoutFaults(sources: ReadonlyMap<string, string>): string[] {
  const faults: string[] = [];
  const files: Graph = new Map();
  const folders: Graph = new Map();
  const link = (graph: Graph, from: string, to: string): void =>
    void graph.set(from, (graph.get(from) ?? new Set<string>()).add(to));

  for (const [file, text] of sources) {
    const code = text.replace(/\/\/.*/g, '');
    const intrinsic = INTRINSIC.exec(code)?.[0];
    if (intrinsic && folderOf(file) !== 'vector') {
      faults.push(`${file} names ${intrinsic}, and only vector/ may name intrinsics`);
    }
    for (const [, included = ''] of code.matchAll(/#\s*include "(.+?)"/g)) {
      if (!sources.has(included)) {
        faults.push(`${file} must include ${included} by its path within wasm/`);
      } else if (included.startsWith('research/') && !file.startsWith('research/')) {
        faults.push(`${file} includes ${included}, but is not under research/`);
      }
      link(files, file, included);
      if (folderOf(included) !== folderOf(file)) link(folders, folderOf(file), folderOf(included));
    }
  }
  const circles = [...circlesIn(files), ...circlesIn(folders)];
  return [...faults, ...circles.map((circle) => `The includes go in a circle: ${circle}`)];
}

export function checkCLayout(): void {
  const root = fromRoot('wasm');
  const sources = filesUnder(root).map((file): [string, string] => [
    path.relative(root, file).replaceAll(path.sep, '/'),
    readFileSync(file, 'utf8'),
  ]);
  const faults = layoutFaults(new Map(sources));
  if (faults.length > 0) throw new TaskError(faults.join('\n'));
}
