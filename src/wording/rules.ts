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

const withSmallLetters = (source: string): string =>
  source.replace(/(\\.)|[^\\]+/g, (part, escaped) => escaped ?? part.toLowerCase());

/**
 * Builds a case-insensitive pattern for any of the alternatives. It matches the text in lower case, since the `i` flag
 * would double the time to compile it, and the `u` flag would make it several times slower.
 */
export function anyOf(...alternatives: string[]): Pick<RegExp, 'test'> {
  let pattern: RegExp | undefined;
  const test = (text: string): boolean => {
    const lowered = text.toLowerCase();
    if (!pattern) {
      pattern = new RegExp(withSmallLetters(alternatives.join('|')));
      // V8 compiles for Latin-1 and for wider text separately, so the long text starts like the real one.
      pattern.test(lowered.slice(0, 20) + LONG_TEXT);
    }
    return pattern.test(lowered);
  };
  return { test };
}

export const defineRules = (rules: RuleSet['rules']): RuleSet => ({ rules, ...anyOf(...Object.values(rules)) });
