import { conclaveNative } from '../harness/contenders.js';
import type { Timing } from '../harness/types.js';

export function threeDigits(value: number): string {
  return value.toLocaleString('en', { minimumSignificantDigits: 3, maximumSignificantDigits: 3 });
}

export function formatDuration(microseconds: number): string {
  return microseconds < 999.5
    ? `${threeDigits(microseconds)} µs`
    : `${threeDigits(microseconds / 1000)} ms`;
}

/** Groups items by a key, in order of first appearance. */
export function groupBy<Item>(
  items: readonly Item[],
  keyOf: (item: Item) => string,
): [string, Item[]][] {
  const groups = new Map<string, Item[]>();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.get(key)?.push(item)) groups.set(key, [item]);
  }
  return [...groups];
}

/** The timings of one benchmark by operation, each from fastest to slowest. */
export function rankByOperation(timings: readonly Timing[]): [string, Timing[]][] {
  return groupBy(timings, ({ operation }) => operation).map(([operation, rivals]) => [
    operation,
    rivals.sort((a, b) => a.median - b.median),
  ]);
}

/** A contender's time as a multiple of ours for the same operation. Empty for our own. */
export function relativeToOurs(timing: Timing, rivals: readonly Timing[]): string {
  const ours = rivals.find(
    ({ contender }) => contender.kind === 'ours' || contender.name === conclaveNative.name,
  );
  if (ours === undefined || ours === timing) return '';
  const ratio = timing.median / ours.median;
  return `${ratio < 1 ? ratio.toFixed(2) : threeDigits(ratio)}×`;
}

/** Leaves a dash for a figure that was not measured, or that a paper lacks. */
export function cell(format: (value: number) => string): (value: number | undefined) => string {
  return (value = NaN) => (Number.isNaN(value) ? '–' : format(value));
}

export const microseconds = cell(formatDuration);
export const multiple = cell((ratio) => `${threeDigits(ratio)}×`);
export const formatNumber = cell((value) =>
  Number.isInteger(value) || Math.abs(value) >= 100
    ? Math.round(value).toLocaleString('en')
    : threeDigits(value),
);
