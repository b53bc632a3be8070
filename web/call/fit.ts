// Lays pictures of any shape out in rows, as large as they can all be seen whole.

export interface Area {
  readonly width: number;
  readonly height: number;
}

/** The styles leave the same gap. */
const GAP = 8;
/** Below this a face tells nothing, so the list scrolls instead. */
const MIN_HEIGHT = 56;

/** The rows that a wrapping flex box makes. Each shape is a width over a height. */
function countRows(shapes: readonly number[], height: number, width: number): number {
  let rows = 0;
  let used = Infinity;
  for (const shape of shapes) {
    const own = Math.ceil(shape * height);
    if (own > width) return Infinity;
    if (used + GAP + own > width) [rows, used] = [rows + 1, own];
    else used += GAP + own;
  }
  return rows;
}

/** The greatest common height, and the narrowest width that needs no more rows, which evens them. */
export function fit(shapes: readonly number[], area: Area): Area {
  const fits = (height: number): boolean =>
    countRows(shapes, height, area.width) * (height + GAP) - GAP <= area.height;
  let height = Math.max(MIN_HEIGHT, Math.floor(area.height));
  while (height > MIN_HEIGHT && !fits(height)) height--;
  let width = Math.floor(area.width);
  const rows = countRows(shapes, height, width);
  while (rows > 0 && rows < Infinity && countRows(shapes, height, width - 1) === rows) width--;
  return { width, height };
}
