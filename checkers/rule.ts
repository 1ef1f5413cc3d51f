import type { Checker, Finding } from '../src/drift/index.ts';

const forbidding = (pattern: string, code: string, more = ''): Record<string, string> => ({
  '.mixai/decisions/proxy.md': `---\napplies: src/**\nforbid: ${pattern}\n${more}---\n# Load URLs through the proxy`,
  'src/icon.ts': code,
});

export const rule: Checker = {
  id: 'rule',
  severity: 'error',
  why: 'A rule that nothing enforces is broken by the first person or agent who has not read it.',
  codes: {
    FORBIDDEN_CODE: 'Code holds text or an import that a record forbids there',
    LAPSED_RULE: 'A rule applies to a folder or file that has moved or is gone (a warning)',
  },
  samples: {
    pass: [
      forbidding('fetch(', 'safeFetch(url); // not fetch(url)'),
      forbidding('fetch(', 'fetch(url);', 'except: src/icon.ts\n'),
      forbidding('fetch(', 'fetch(url);', 'status: deprecated\n'),
      forbidding('fetch(', 'fetch(url); // mixai-ignore rule: the URL is our own'),
      forbidding('import axios', "import retry from 'axios-retry';"),
    ],
    fail: [
      forbidding('fetch(', 'await fetch (url);'),
      forbidding('[{ import: axios }]', "const http = require('axios');"),
    ],
  },
  async *check({ records, repo, pages, isWhole }): AsyncIterable<Finding> {
    if (!records) return;
    yield* records.breaches(repo, isWhole ? repo.snapshot.files : pages.map(({ path }) => path));
    for (const { page, glob, path, move } of await records.lapsedGlobs(repo)) {
      if (!isWhole && !pages.some((named) => named.path === page.path)) continue;
      const fate = `${move.now ? `moved to ${move.now}` : 'was deleted'} ${repo.when(move.commit)}`;
      yield {
        page,
        offset: Math.max(0, page.text.indexOf(glob)),
        text: glob,
        code: 'LAPSED_RULE',
        severity: 'warning',
        message: `${glob} matches no file, so the rule checks nothing there: ${path} ${fate}`,
        fix: move.now && glob.replace(path, () => `${move.now}`),
        // The rule's exceptions may need the same change, so the fix is only suggested.
        isGuess: true,
      };
    }
  },
};
