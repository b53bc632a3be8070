// Edits a model's text, and runs Verifpal on it.
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { thisHost } from '../../scripts/setup/host.js';
import { findVerifpal } from '../../scripts/setup/verifpal.js';
import { run } from '../../scripts/support/commands.js';
import type { Variant } from './variants.js';

export const verifpal = findVerifpal(thisHost);

interface Finding {
  query: string;
  /** Whether an attack was found. */
  resolved: boolean;
  envelope: { exhausted: boolean };
}

const QUERIES = '\nqueries[';
const withoutPrecondition = (query: string): string => query.replace(/\[.*/, '').trim();

function split(source: string): { protocol: string; queries: string[] } {
  const [protocol = '', block = ''] = source.split(QUERIES);
  return { protocol, queries: block.split('\n').filter((line) => line.includes('?')) };
}

export function queriesOf(source: string): string[] {
  return split(source).queries.map(withoutPrecondition);
}

/** Keeps only the queries that must fail, since the search ends once each has an attack. */
export function variantOf(source: string, { edits, breaks }: Variant): string {
  const { protocol, queries } = split(source);
  const edited = edits.reduce((text, [before, after]) => {
    if (!text.includes(before)) throw new Error(`The model has no "${before}" to edit`);
    return text.replaceAll(before, after);
  }, protocol);
  const asked = queries.filter((query) => breaks.includes(withoutPrecondition(query)));
  return [edited + QUERIES, ...asked, ']', ''].join('\n');
}

/** Verifpal refuses a model whose honest run fails a check, so no query holds for want of a run. */
export async function analyse(source: string, sessions: number): Promise<Record<string, string>> {
  const folder = await mkdtemp(path.join(tmpdir(), 'conclave-model-'));
  try {
    const file = path.join(folder, 'model.vp');
    await writeFile(file, source);
    const args = ['verify', file, '--sessions', String(sessions), '--format', 'json'];
    const output = await run(verifpal!, args, { capture: true, env: { VERIFPAL_THREADS: '1' } });
    const report = JSON.parse(output) as { models: [{ analysis: { queries: Finding[] } }] };
    return Object.fromEntries(
      report.models[0].analysis.queries.map(({ query, resolved, envelope }) => [
        withoutPrecondition(query),
        resolved ? 'fails' : envelope.exhausted ? 'holds' : 'was not searched in full',
      ]),
    );
  } finally {
    await rm(folder, { recursive: true });
  }
}
