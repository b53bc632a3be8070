import { cell, formatDuration, threeDigits } from '../../report/format.js';
import { CYCLES_PER_MICROSECOND } from '../paper.js';

export const KEY_BITS = 256;

export const milliseconds = cell((value) => formatDuration(1000 * value));
export const cycles = cell((value) => formatDuration(value / CYCLES_PER_MICROSECOND));
export const percent = cell((fraction) => `${threeDigits(100 * fraction)}%`);
export const rate = cell((bitsPerSecond) => threeDigits(bitsPerSecond / 1000));

export function perSecond(bits: number, inMicroseconds: number): number {
  return (1e6 * bits) / inMicroseconds;
}

export function beside(ours: string, papers: string): string {
  return `${ours} (${papers})`;
}
