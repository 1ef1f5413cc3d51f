export const unique = <T>(items: Iterable<T>): T[] => [...new Set(items)];

/** The first item with each key. */
export function uniqueBy<T>(items: T[], keyOf: (item: T) => unknown): T[] {
  return [...groupBy(items, keyOf).values()].map(([first]) => first as T);
}

export const sum = (numbers: number[]): number => numbers.reduce((total, number) => total + number, 0);

/** A copy of an object with only these keys, in this order. */
export function pick<T, K extends keyof T>(object: T, ...keys: K[]): Pick<T, K> {
  return Object.fromEntries(keys.map((key) => [key, object[key]])) as Pick<T, K>;
}

export function groupBy<T, K>(items: Iterable<T>, keyOf: (item: T) => K): Map<K, T[]> {
  const groups = new Map<K, T[]>();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return groups;
}

/** The one item of a list; undefined when there are none or several. */
export const only = <T>(items: T[]): T | undefined => (items.length === 1 ? items[0] : undefined);

/** Computes a value when it is first asked for. */
export function lazy<T>(compute: () => T): () => T {
  let cell: { value: T } | undefined;
  return () => {
    cell ??= { value: compute() };
    return cell.value;
  };
}

/** Computes a value once for each key. With `maxKeys`, it starts afresh whenever it holds that many. */
export function memoize<K, V>(compute: (key: K) => V, maxKeys = Infinity): (key: K) => V {
  const values = new Map<K, V>();
  return (key) => {
    if (!values.has(key)) {
      if (values.size >= maxKeys) values.clear();
      values.set(key, compute(key));
    }
    return values.get(key) as V;
  };
}

const MAX_KEY_CHARS = 300;
const MAX_ANSWERS = 64;

/** Keeps the answers for the last few short texts, since a conversation repeats its commands and file names. */
export function rememberRecent<V>(compute: (text: string) => V): (text: string) => V {
  const remembered = memoize(compute, MAX_ANSWERS);
  return (text) => (text.length > MAX_KEY_CHARS ? compute(text) : remembered(text));
}

export function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** The value at a path of keys in parsed JSON, TOML or YAML, which may have any shape. */
export function dig(value: unknown, ...keys: (string | number)[]): unknown {
  return keys.reduce<unknown>(
    (node, key) => (node && typeof node === 'object' && Object.hasOwn(node, key) ? Reflect.get(node, key) : undefined),
    value,
  );
}
