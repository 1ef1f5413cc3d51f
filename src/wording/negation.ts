import { defineRules } from './rules.ts';

/** The words that turn what follows them into its opposite. */
export const NEGATION = defineRules({
  not: String.raw`(?:\b(?:no|not|never|nor)|n['’]t)\b(?! (?:only|just|forget)\b)`,
  avoid: String.raw`\b(?:avoid|omit|unlike|instead of|rather than)\b`,
  without: String.raw`\bwithout\b(?<!(?:\b(?:fail|break|crash)s?|(?:not|n['’]t) \w+) without)`,
  preferredOver: String.raw`\bover\b(?<=\b(?:prefer|use|choose|favou?r)\w* .{1,60})`,
  chinese: '不(?![同仅过断少])|禁止|避免|而非',
});

/** `NEGATION`, as a part of a larger pattern. */
export const NOT = `(?:${Object.values(NEGATION.rules).join('|')})`;
