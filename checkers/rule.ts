import type { Checker } from '../src/drift/index.ts';

const forbidding = (pattern: string, code: string, more = ''): Record<string, string> => ({
  '.mixai/decisions/proxy.md': `---\napplies: src/**\nforbid: ${pattern}\n${more}---\n# Load URLs through the proxy`,
  'src/icon.ts': code,
});

export const rule: Checker = {
  id: 'rule',
  severity: 'error',
  why: 'A rule that nothing enforces is broken by the first person or agent who has not read it.',
  codes: { FORBIDDEN_CODE: 'Code holds text or an import that a record forbids there' },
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
  check: ({ records, repo, pages, isWhole }) =>
    records?.breaches(repo, isWhole ? repo.snapshot.files : pages.map(({ path }) => path)) ?? [],
};
