import type { Checker, Finding } from '../src/drift/index.ts';

const HOW = {
  value: 'gives another value than',
  choice: 'makes another choice than',
  reversal: 'reverses the choice of',
  denial: 'says the opposite of',
};

const both = (older: string, newer: string, fields = ''): Record<string, string> => ({
  '.mixai/decisions/a.md': `---\ndate: 2026-01-01\n---\n${older}`,
  '.mixai/notes/b.md': `---\ndate: 2026-02-01\n${fields}---\n${newer}`,
});

export const conflict: Checker = {
  id: 'conflict',
  severity: 'warning',
  why: 'An agent that is given two records which disagree follows whichever it read last.',
  codes: {
    RECORD_CONFLICT: 'Two live records give one thing two values, or one turns down or denies what the other says',
  },
  samples: {
    pass: [
      both('The page size is 50 in the API', 'The page size is 10 in the admin pages'),
      both('The page size is 50', 'The page size is 10', 'supersedes: a\n'),
      both('The page size is 50', 'The page size is 10', 'holds_with: a\n'),
      both('The page size is 50', 'The page size is 10', 'type: what-changed\n'),
    ],
    fail: [
      both('The page size is 50', 'The page size is 10'),
      both('Hash passwords with bcrypt', 'Use argon2id instead of bcrypt'),
      both('Always retry a failed payment', 'Never retry failed payments'),
    ],
  },
  *check({ records, repo, pages, isWhole }): Iterable<Finding> {
    for (const { newer, older, kind, page } of records?.conflicts(repo) ?? []) {
      if (!isWhole && !pages.some(({ path }) => path === page.path || path === records?.pathOf(older))) continue;
      yield {
        page,
        offset: Math.max(0, page.text.lastIndexOf(newer.title.slice(0, 30))),
        text: older.id,
        code: 'RECORD_CONFLICT',
        message: `"${newer.title}" ${HOW[kind]} the older "${older.title}". To settle it: mixai memory edit ${newer.id} --supersedes ${older.id} (or --holds-with)`,
      };
    }
  },
};
