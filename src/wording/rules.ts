import { lazy } from '../util/index.ts';

/**
 * Patterns that answer one question, each under its own name. Every one of them, and every exported `RegExp` of this
 * room, has passing and failing samples in test/wording/samples.txt, which hooks therefore never load.
 */
export interface RuleSet {
  rules: Record<string, string>;
  test(text: string): boolean;
}

/** V8 compiles a pattern twice, first for its interpreter, unless the first text is this long. */
const LONG_TEXT = '\n'.repeat(1000);

/** Builds a case-insensitive pattern for any of the alternatives. The `u` flag would make it several times slower. */
export function anyOf(...alternatives: string[]): Pick<RegExp, 'test'> {
  const compiled = lazy(() => {
    const pattern = new RegExp(alternatives.join('|'), 'i');
    pattern.test(LONG_TEXT);
    return pattern;
  });
  return { test: (text: string): boolean => compiled().test(text) };
}

export const defineRules = (rules: RuleSet['rules']): RuleSet => ({ rules, ...anyOf(...Object.values(rules)) });
