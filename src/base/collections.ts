/** Drops the oldest items of a set or map until at most `limit` are left. */
export function keepNewest<Key>(items: Set<Key> | Map<Key, unknown>, limit: number): void {
  for (const key of items.keys()) {
    if (items.size <= limit) return;
    items.delete(key);
  }
}

/** The value under `key`, which is made at the first asking. */
export function entryOf<Key, Value>(
  map: { get(key: Key): Value | undefined; set(key: Key, value: Value): unknown },
  key: Key,
  create: () => Value,
): Value {
  let value = map.get(key);
  if (value === undefined) map.set(key, (value = create()));
  return value;
}
