import type { Input } from './machine/effects.js';

/**
 * In a page, departs when it is left, even for the back/forward cache, and tries the relay at once
 * when it or the network is back. Returns a function that stops.
 */
export function followPageLife(feed: (input: Input) => void): () => void {
  if (typeof document === 'undefined') return () => undefined;
  const stop = new AbortController();
  const options = { signal: stop.signal };
  let isHidden = false;
  const wake = (): void => {
    if (!isHidden) feed({ type: 'wake' });
  };
  addEventListener(
    'pagehide',
    () => {
      isHidden = true;
      feed({ type: 'hide' });
    },
    options,
  );
  addEventListener(
    'pageshow',
    () => {
      isHidden = false;
      wake();
    },
    options,
  );
  addEventListener('online', wake, options);
  for (const name of ['visibilitychange', 'resume']) document.addEventListener(name, wake, options);
  return () => stop.abort();
}
