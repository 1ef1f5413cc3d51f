import type { Stance } from '../../wording/index.ts';

const STANCE = Symbol('stance');

/** All claims share one getter, since V8 makes a slow object of each that has its own. */
const SHARED = {
  enumerable: true,
  get(this: { [STANCE]: Stance | (() => Stance) }): Stance {
    if (typeof this[STANCE] === 'function') this[STANCE] = this[STANCE]();
    return this[STANCE];
  },
};

/** Gives `fields` a stance that is worked out on demand, since it matters only for the few claims that are wrong. */
export function withStance<T extends object>(fields: T, stance: () => Stance): T & { stance: Stance } {
  Object.assign(fields, { [STANCE]: stance });
  return Object.defineProperty(fields, 'stance', SHARED) as T & { stance: Stance };
}
