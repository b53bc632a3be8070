import { useSignal } from '@preact/signals';
import type { VNode } from 'preact';
import { useLayoutEffect, useMemo, useRef } from 'preact/hooks';
import { type Area, fit } from './fit.js';
import { Tile, type TileView } from './tile.js';

const USUAL_SHAPE = 16 / 9;
const NO_PICTURE_SHAPE = 1;
// A caller chooses its picture's shape, and must not squeeze the others out with it.
const [NARROWEST, WIDEST] = [9 / 20, 21 / 9];

/** Tiles that fill the space that they are given. Each takes its picture's shape, so none is cut. */
export function Gallery({ label, views }: { label: string; views: readonly TileView[] }): VNode {
  const box = useRef<HTMLDivElement>(null);
  const area = useSignal<Area>({ width: 0, height: 0 });
  const known = useSignal<Partial<Record<string, number>>>({});
  useLayoutEffect(() => {
    const observer = new ResizeObserver(([entry]) => {
      if (entry) area.value = entry.contentRect;
    });
    observer.observe(box.current as Element);
    return () => observer.disconnect();
  }, []);

  const shapeOf = ({ key, track }: TileView): number =>
    track ? (known.value[key] ?? USUAL_SHAPE) : NO_PICTURE_SHAPE;
  const learn = (key: string, shape: number): void => {
    const present = Object.fromEntries(views.map((view) => [view.key, known.value[view.key]]));
    known.value = { ...present, [key]: Math.min(WIDEST, Math.max(NARROWEST, shape)) };
  };
  const shapes = views.map(shapeOf);
  const { width, height } = useMemo(() => fit(shapes, area.value), [String(shapes), area.value]);
  return (
    <div ref={box} class="gallery" tabindex={0} role="group" aria-label={label}>
      <ul style={{ width: `${width}px` }}>
        {views.map((view) => (
          <Tile
            key={view.key}
            view={view}
            width={Math.ceil(shapeOf(view) * height)}
            height={height}
            onShape={(shape) => learn(view.key, shape)}
          />
        ))}
      </ul>
    </div>
  );
}
