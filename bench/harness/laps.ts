// For work whose parts cannot be repeated alone, such as the steps of one exchange.
import type { Awaitable, Case, Contender, Traffic } from './types.js';

/** What each operation cost in one go through the whole. */
export type Lap = Record<string, { readonly milliseconds: number } & Partial<Traffic>>;

/** One lap serves every operation once, so that the rows of a round add up. */
export async function casesOfLaps(
  contender: Contender,
  play: () => Awaitable<Lap>,
): Promise<Case[]> {
  let lap = await play();
  const served = new Set<string>();
  return Object.entries(lap).map(([operation, { sent }]) => ({
    contender,
    operation,
    async run(count) {
      if (served.has(operation)) {
        lap = await play();
        served.clear();
      }
      served.add(operation);
      return count * (lap[operation]?.milliseconds ?? NaN);
    },
    ...(sent !== undefined && {
      traffic: () => ({
        sent: lap[operation]?.sent ?? NaN,
        received: lap[operation]?.received ?? NaN,
      }),
    }),
  }));
}
