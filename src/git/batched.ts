import { memoize } from '../util/index.ts';

/** Starting git costs more than most queries, so the keys requested in one turn of the event loop share a call. */
export function batched<K, T>(ask: (keys: K[]) => T | Promise<T>): (key: K) => Promise<T> {
  const keys: K[] = [];
  let answer: Promise<T>;
  return memoize((key: K) => {
    if (keys.push(key) === 1) answer = new Promise(setImmediate).then(() => ask(keys.splice(0)));
    return answer;
  });
}
