/** The value for `key`, which is worked out the first time that it is asked for. */
export function kept<K, V>(
  map: Pick<Map<K, V>, "get" | "has"> & { set(key: K, value: V): unknown },
  key: K,
  workOut: () => V,
): V {
  const known = map.get(key);
  if (known !== undefined || map.has(key)) return known as V;
  const value = workOut();
  map.set(key, value);
  return value;
}
