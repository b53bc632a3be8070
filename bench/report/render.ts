// Turns tables and charts into files, with the packages of bench/.
import * as Plot from '@observablehq/plot';
import { parseHTML } from 'linkedom';
import { markdownTable } from 'markdown-table';
import type { Chart, Table } from '../harness/types.js';
import { formatNumber } from './format.js';

export { csvFormat, csvFormatRows } from 'd3-dsv';

export function toMarkdown({ title, rows, textColumns = 1, note }: Table): string {
  const align = rows[0]?.map((_, column) => (column < textColumns ? 'l' : 'r'));
  const cells = rows.map((row) =>
    row.map((it) => (typeof it === 'number' ? formatNumber(it) : it)),
  );
  return [`### ${title}`, markdownTable(cells, { align }), ...(note ? [note] : [])].join('\n\n');
}

const colours = { ours: '#0b7a66', package: '#8b95a1', 'built-in': '#4f7fc4', native: '#c98a2b' };

/** Horizontal bars on one scale, with a row for each group's heading. */
export function drawChart({ title, subtitle, logarithmic, bars }: Chart, where: string): string {
  let row = 0;
  const rows = bars.map((bar, index) => {
    const isFirst = bar.group !== bars[index - 1]?.group;
    return { ...bar, isFirst, y: (row += isFirst ? 2 : 1) };
  });
  const start = logarithmic ? Math.min(...bars.map(({ value }) => value)) / 2 : 0;
  const margin = { frameAnchor: 'left', dx: -230 } as const;
  const above = { ...margin, frameAnchor: 'top-left' } as const;
  const svg = Plot.plot({
    document: parseHTML('<html></html>').document,
    width: 800,
    height: 80 + 21 * row,
    marginTop: 64,
    marginLeft: 250,
    marginRight: 140,
    marginBottom: 16,
    x: { type: logarithmic ? 'log' : 'linear', axis: null },
    y: { domain: Array.from({ length: row }, (_, index) => index + 1), axis: null, padding: 0.25 },
    color: { domain: Object.keys(colours), range: Object.values(colours) },
    marks: [
      Plot.text([`${title}, in ${where}`], { ...above, dy: -48, fontSize: 18, fontWeight: 600 }),
      Plot.text([subtitle], { ...above, dy: -22, fill: '#57606a' }),
      Plot.text(
        rows.filter((it) => it.isFirst),
        { ...margin, y: (it: { y: number }) => it.y - 1, text: 'group', fontWeight: 600 },
      ),
      Plot.text(rows, { frameAnchor: 'left', dx: -8, textAnchor: 'end', y: 'y', text: 'label' }),
      Plot.barX(rows, { x1: start, x2: 'value', y: 'y', fill: 'kind' }),
      Plot.text(rows, { x: 'value', y: 'y', dx: 8, textAnchor: 'start', text: 'caption' }),
    ],
  });
  svg.setAttribute('xmlns', 'http://www.w3.org/2000/svg');
  // Its own background keeps it readable on a dark page.
  svg.setAttribute('style', 'background: #fff; color: #1f2328; font-size: 13px');
  return svg.outerHTML;
}
