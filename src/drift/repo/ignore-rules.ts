import ignore from 'ignore';
import { memoize } from '../../util/index.ts';

/** Text that every path which the rule matches must hold: its longest plain stretch before any class or escape. */
function literalOf(rule: string): string {
  const stretches = rule.replace(/^!|[[\\].*/gs, '').split(/[*?/\s]/);
  return stretches.reduce((longest, stretch) => (stretch.length > longest.length ? stretch : longest));
}

/**
 * Tells whether a .gitignore hides a path, as a file or as a folder.
 * Compiling a rule costs far more than asking it, so only the rules that could match are compiled.
 */
export function ignoreRules(text: string): (path: string) => boolean {
  const rules = text
    .split('\n')
    // A rule with many wildcards can take exponential time.
    .filter((rule) => rule.trim() && !rule.startsWith('#') && rule.split('*').length < 9)
    .map((rule) => ({ rule, literal: literalOf(rule) }));
  const compile = memoize((some: string) => ignore({ ignorecase: false }).add(some));
  return (path) => {
    // The test uses a file inside the path, since `cache/*` ignores everything that could make the folder exist.
    const inside = `${path}/_`;
    const likely = rules.filter(({ literal }) => inside.includes(literal)).map(({ rule }) => rule);
    if (likely.length === 0 || !ignore.isPathValid(path)) return false;
    const compiled = compile(likely.join('\n'));
    return compiled.ignores(path) || compiled.ignores(`${path}/`) || compiled.ignores(inside);
  };
}
