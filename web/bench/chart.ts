import { wasDisturbed } from '../../bench/harness/measure.js';
import type { Timing } from '../../bench/harness/types.js';
import { plainOperations } from '../../bench/kem/types.js';
import {
  formatDuration,
  groupBy,
  rankByOperation,
  relativeToOurs,
} from '../../bench/report/format.js';
import { element } from './dom.js';

/** Compares keygen, encapsulation and decapsulation together with each other contender. */
function summary(timings: readonly Timing[]): HTMLElement {
  const plain = timings.filter(({ operation }) =>
    plainOperations.some((name) => name === operation),
  );
  const total = (own: readonly Timing[]): number =>
    own.reduce((sum, { median }) => sum + median, 0);
  const ours = total(plain.filter(({ contender }) => contender.kind === 'ours'));
  const others = plain.filter(({ contender }) => contender.kind !== 'ours');
  const figure = (value: string, label: string): HTMLElement =>
    element('li', '', element('strong', '', value), ' ', label);
  return element(
    'ul',
    'summary',
    figure(formatDuration(ours), 'for a whole exchange'),
    ...groupBy(others, ({ contender }) => contender.name).map(([name, own]) =>
      figure(`${(total(own) / ours).toFixed(1)}×`, `as fast as ${name}`),
    ),
  );
}

function heading(scope: 'row' | 'rowgroup', text: string): HTMLElement {
  return Object.assign(element('th', '', text), { scope, colSpan: scope === 'row' ? 1 : 4 });
}

function row(timing: Timing, rivals: readonly Timing[], longest: number): HTMLElement {
  const bar = element('span', 'bar');
  // Through the CSSOM, which a strict Content-Security-Policy allows.
  bar.style.width = `${(100 * timing.median) / longest}%`;
  return element(
    'tr',
    timing.contender.kind,
    heading('row', timing.contender.name),
    Object.assign(element('td', 'track', bar), { ariaHidden: 'true' }),
    element('td', 'time', formatDuration(timing.median)),
    element('td', 'ratio', relativeToOurs(timing, rivals)),
  );
}

/** One scheme's bars, as a table that a screen reader can follow. They share one scale. */
export function drawChart(scheme: string, timings: readonly Timing[]): HTMLElement {
  const longest = Math.max(...timings.map(({ median }) => median));
  const groups = rankByOperation(timings).map(([operation, rivals]) =>
    element(
      'tbody',
      '',
      element('tr', '', heading('rowgroup', operation)),
      ...rivals.map((timing) => row(timing, rivals, longest)),
    ),
  );
  const caption = "Time per operation, and as a multiple of pq-conclave's. Shorter is better.";
  const chart = element(
    'section',
    'card',
    element('h2', '', scheme),
    summary(timings),
    element('table', '', element('caption', '', caption), ...groups),
  );
  if (wasDisturbed(timings)) {
    chart.append(element('p', 'hint', 'This device was busy, so these times are rough.'));
  }
  chart.ariaLabel = scheme;
  return chart;
}
