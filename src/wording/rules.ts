import { lazy } from '../project/index.ts';

/** V8 compiles a pattern twice, first for its interpreter, unless the first text is this long. */
const LONG_TEXT = '\n'.repeat(1000);

/** Builds a case-blind pattern that matches any of the alternatives. The `u` flag would make it several times slower. */
export function anyOf(...alternatives: string[]): Pick<RegExp, 'test'> {
  const compiled = lazy(() => {
    const pattern = new RegExp(alternatives.join('|'), 'i');
    pattern.test(LONG_TEXT);
    return pattern;
  });
  return { test: (text: string): boolean => compiled().test(text) };
}
