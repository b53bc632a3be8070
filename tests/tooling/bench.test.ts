import { existsSync, readdirSync } from 'node:fs';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { MeteredRoom } from '../../bench/group/metered-room.js';
import { conclave, libsodium, webCrypto } from '../../bench/harness/contenders.js';
import { measure, quantile, wasDisturbed } from '../../bench/harness/measure.js';
import type { Case, Contender, Timing } from '../../bench/harness/types.js';
import { kemBenchmark } from '../../bench/kem/benchmark.js';
import { nobleKems } from '../../bench/kem/noble.js';
import type { KemAdapter, KemContender } from '../../bench/kem/types.js';
import { Run } from '../../bench/harness/run.js';
import { judgeKems } from '../../bench/kem/targets.js';
import { drawChart, toMarkdown } from '../../bench/report/render.js';
import { chartsOf, summaryTable } from '../../bench/report/summaries.js';
import { topics } from '../../bench/topics.js';
import { readDriver } from '../../scripts/bench/native.js';
import { families } from '../../scripts/build/wasm-families.js';
import { fromRoot } from '../../scripts/support/paths.js';
import { SLICE_BYTES } from '../../src/wire/limits.js';

describe('measuring', () => {
  test('cases take turns, in rotating order, with batches sized to their cost', async () => {
    const calls: string[] = [];
    let now = 0;
    const clock = vi.spyOn(performance, 'now').mockImplementation(() => now);
    onTestFinished(() => clock.mockRestore());
    const costing = (operation: string, milliseconds: number): Case => ({
      contender: conclave,
      operation,
      async run(count) {
        calls.push(`${count} ${operation}`);
        now += count * milliseconds;
        return count * milliseconds;
      },
    });
    const timings = await measure(
      [{ name: 'Test', open: async () => ({ cases: [costing('a', 0.5), costing('b', 2)] }) }],
      { warmUpMs: 20, batchMs: 4, rounds: 3, slowRounds: 1 },
      () => {},
    );
    expect(calls.slice(-6)).toEqual(['8 a', '2 b', '2 b', '8 a', '8 a', '2 b']);
    expect(timings.map(({ median }) => median)).toEqual([500, 2000]);
    expect(wasDisturbed(timings)).toBe(false);
    expect(wasDisturbed(timings.map((timing) => ({ ...timing, best: timing.best / 2 })))).toBe(
      true,
    );
  });

  test('quantiles interpolate', () => {
    expect([0, 0.5, 1].map((fraction) => quantile([10, 1, 4, 2], fraction))).toEqual([1, 3, 10]);
  });
});

test("a metered room gives each party's share of a change, with stand-ins or without", async () => {
  const [small, large] = [
    await (await MeteredRoom.open(4)).lap(),
    await (await MeteredRoom.open(40)).lap(),
  ];
  const [member, keeper] = ['a removal: each member', 'a removal: the keeper or committer'];
  // The keeper sends a slice for each seat, and the others get the same in any room.
  expect(Math.round((large[keeper].sent - small[keeper].sent) / 36)).toBe(SLICE_BYTES);
  expect(Math.abs(large[member].received - small[member].received)).toBeLessThan(10);
  expect(large['a rekey: each member'].sent).toBeGreaterThan(4000);
  expect(large['a join: the newcomer'].received).toBeGreaterThan(40 * 300);
  for (const { milliseconds } of Object.values(large)) expect(milliseconds).toBeGreaterThan(0);
});

describe('agreement on the bytes', () => {
  const wrong = new Uint8Array(32);
  const faults: Record<string, (kem: KemAdapter) => Partial<KemAdapter>> = {
    decapsulating: () => ({ decapsulate: () => wrong }),
    encapsulating: (kem) => ({
      encapsulate: async (key) => ({ ...(await kem.encapsulate(key)), sharedSecret: wrong }),
    }),
    'with a prepared key': (kem) => ({
      prepare: async (pair) => ({ ...(await kem.prepare!(pair)), decapsulate: () => wrong }),
    }),
  };

  test('a correct peer is admitted', async () => {
    const { cases } = await kemBenchmark('ML-KEM-512', [nobleKems]).open();
    expect(cases.filter(({ contender }) => contender.name === nobleKems.name)).toHaveLength(5);
  });

  test.each(Object.entries(faults))('a peer that is wrong %s is refused', async (what, fault) => {
    const kem = (await nobleKems.load('ML-KEM-512'))!;
    const peer: KemContender = {
      name: 'faulty',
      kind: 'package',
      load: () => ({ ...kem, ...fault(kem) }),
    };
    await expect(kemBenchmark('ML-KEM-512', [peer]).open()).rejects.toThrow(`faulty ${what}`);
  });
});

describe('targets and reports', () => {
  const timed = (contender: Contender, medians: number[]): Timing[] =>
    ['keygen', 'encapsulate', 'decapsulate'].map((operation, index) => {
      const median = medians[index]!;
      const spread = { best: median, lowerQuartile: median, upperQuartile: median, batches: 1 };
      return { benchmark: 'ML-KEM-768', operation, contender, median, ...spread };
    });
  const timings = [
    ...timed(conclave, [10, 10, 10]),
    ...timed({ name: 'a, "b" <c>', kind: 'package' }, [30, 30, 30]),
    ...timed(libsodium, [20, 90, 90]),
    ...timed(webCrypto, [10, 11, 11]),
  ];
  const verdicts = [];
  const plan = {
    runtime: 'chromium',
    quick: false,
    only: [],
    native: timings,
    modules: {},
  } as const;
  judgeKems(new Run(plan, ({ verdict }) => verdicts.push({ runtime: 'chromium', ...verdict })));
  const verdict = (text: string) => verdicts.find(({ what }) => what.includes(text));

  test('the fastest package is chosen per target, and a built-in is not a package', () => {
    expect(verdict('768, three')).toMatchObject({ value: 3, outcome: 'met' });
    expect(verdict('768, our worst')).toMatchObject({ value: 2, outcome: 'MISSED' });
  });

  test('the summary has the measured figures, and no target or outcome', () => {
    const summary = toMarkdown(summaryTable(verdicts));
    expect(summary).toMatch(/768, our worst.* 2× \|$/m);
    expect(summary).not.toMatch(/MISSED|\bmet\b|at least|X-Wing/);
  });

  test('a tie is not "faster"', () => {
    expect(verdict('keygen: speed over WebCrypto').outcome).toBe('MISSED');
    expect(verdict('encapsulate: speed over WebCrypto').outcome).toBe('met');
  });

  test('what did not run is never met', () => {
    for (const text of ['768, prepared', 'ML-KEM-512', 'X-Wing', 'AVX2']) {
      expect(verdict(text).outcome).toBe('not measured');
    }
  });

  test('a plot has a bar in proportion to each time, and escapes names', () => {
    const svg = drawChart(chartsOf(timings)[0], 'Chromium');
    const widths = [...svg.matchAll(/<rect [^>]*width="([\d.]+)"/g)].map((it) => Number(it[1]));
    expect(widths).toHaveLength(timings.length);
    expect(Math.max(...widths) / Math.min(...widths)).toBeCloseTo(9, 0);
    expect(svg).toContain('"b" &lt;c&gt;');
  });
});

describe("the native driver's lines", () => {
  const batches = [3, 1, 2]
    .map((time) => `batch\tours\tSaber\tkeygen\t${time}\t${time * 100}\n`)
    .join('');
  const digests = (theirs: string) => `digest\tours\tSaber\tab\ndigest\ttheirs\tSaber\t${theirs}\n`;

  test('are summed up', () => {
    expect(readDriver(digests('ab') + batches)).toMatchObject({
      timings: [{ benchmark: 'Saber', operation: 'keygen', median: 2, best: 1, cycles: 200 }],
      digests: [['Saber', 'ab', '2']],
    });
  });

  test('fail the benchmark if a contender gave other bytes', () => {
    expect(() => readDriver(digests('ac') + batches)).toThrow('Saber of theirs');
  });
});

test('the table has every topic, and names only families that exist', () => {
  const folders = readdirSync(fromRoot('bench')).filter((it) =>
    existsSync(fromRoot('bench', it, 'topic.ts')),
  );
  expect(Object.keys(topics).sort()).toEqual(folders.sort());
  const wanted = Object.values(topics).flatMap((topic) => topic.families);
  expect(families.map(({ name }) => name)).toEqual(expect.arrayContaining(wanted));
});
