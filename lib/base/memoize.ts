type Cache<Key, Value> = { get(key: Key): Value | undefined; set(key: Key, value: Value): unknown }

/**
 * `make` runs once for each key. By default a key is an object, which must not change, and its result is kept for as long
 * as it lives. Give a `Map` for other keys.
 */
export function memoize<Key, Value>(
  make: (key: Key) => Value,
  known: NoInfer<Cache<Key, Value>> = new WeakMap<Key & object, Value>(),
): (key: Key) => Value {
  return (key) => {
    let value = known.get(key)
    if (value === undefined) known.set(key, (value = make(key)))
    return value
  }
}
