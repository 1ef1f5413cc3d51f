import {
  at,
  borrowedPages,
  byTree,
  type Checker,
  countTrees,
  type Finding,
  findMissingPaths,
  folderOf,
  foldersUpFrom,
  hasFileName,
  isGlob,
  isMadeByPage,
  isPlainlyWrong,
  isProven,
  isSourceFile,
  isWrongOnNewLine,
  type MissingPath,
  nameOf,
} from '../src/drift/index.ts';
import { looksInvented } from '../src/wording/index.ts';
import { isIndexEntry } from './index-sync.ts';

function spellingsInCode({ claim, kind }: MissingPath): string[] {
  if (claim.form === 'module') return [claim.text];
  const bare = claim.path.replace(/^\.\//, '');
  if (!hasFileName(bare)) return bare.includes('/') ? [bare] : [`"${bare}/`, `'${bare}/`];
  return [kind === 'never' && !isSourceFile(bare) ? nameOf(bare) : bare];
}

export const path: Checker = {
  id: 'path',
  severity: 'error',
  why: 'An agent sent to a file that is gone will search for it or invent it.',
  codes: { MISSING_PATH: 'A file or folder does not exist, or not in that letter case' },
  samples: {
    pass: [
      'Start at `src/app.ts`.',
      'The build writes `dist/app.js`.',
      '`src/login.ts` was removed.',
      'Create `src/billing.ts` for payments.',
      '## Adding a page\n1. Write it in `src/about.ts`\n2. Add a test to `src/about.test.ts`',
      'Create sign-in helpers in `signin.ts` or `login.ts`.',
      'Run a single test with `node --test src/one.test.ts`.',
      'The server writes `docs/routes.json`, and `docs/routes.json` lists every route.',
      'Send `application/json` to `/v1/users` from the branch `docs/new-intro`.',
      'Each agent lives in `src/AGENT/`, with its hooks in `src/AGENT/hooks.ts`.',
      'Look for one with `ls docs/Guide.md 2>/dev/null`.',
      '| Job | Old file | Now |\n| --- | --- | --- |\n| Sign-in | `src/login.ts` | `src/session.ts` |',
      'Each user has `~/.shop/`, with an `intro.md` of their own.',
      'Do not keep a second guide in `docs/intro.md`.',
      '```\ndocs/\n├── intro.md\n├── billing.md\n├── refunds.md\n└── returns.md\n```',
      '```\nsrc/\n├── app.ts\n├── load.ts\n├── settings.ts\n├── login.ts\n├── button.ts\n├── modal.ts\n├── format.ts\n└── api.ts\n```',
      'The rewrite has been completed based on `docs/intro.md`.',
      'Claude Code keeps an `agents.md` of its own.',
      'Give pages a plain prefix (e.g. `intro.md`).',
      'For the server, see `shop-server/rules/sync.md`.',
      'Never name it `src/App.ts`. Before v2, sign-in lived in `src/login.ts`. See ~~`docs/intro.md`~~.',
      'The site is built from `docs/site.md` on the `pages` branch.',
      'The demos have a repo of their own; `docs/demos.md` lists them.',
      'The site has its own repo, which starts at `intro.md`.',
      '- Added `docs/intro.md` for new users.\n- 2026-02-01: reworded `docs/intro.md`',
      'Keep `*ntro.md` short.\n\n### Dec 9, 2025\n\n| 6:40 PM | Reworded docs/intro.md |\n| - | - |',
      'Hooks are in `src/useX.ts`.\n\n## Never\n\n- `docs/intro.md`',
      'Overrides are in `src/settings.local.ts`.',
      'Run `src/grant.ts` in `shop-contracts/`.',
      'A test mirrors its module: `src/shop/user/model/user.spec.ts`.',
      'Write relative links (`./docs/intro.md`).',
      { '.claude/skills/notes/SKILL.md': '## Example\n\n`docs/intro.md`:' },
      '`docs/schemas/` has the forms.',
      'Read `docs/intro.md` if it exists.',
      'Conventions are installed under skills:\n- `docs/intro.md`',
      '## File naming\n\n- `intro.md` opens a book',
      '## Example output\n\n`src/login.ts` has 3 problems.',
      '**`src/coupons.ts`**:\n```ts\nexport const coupons = [];\n```',
      'Run `echo Hi > docs/intro.md`.\n\nThen read `docs/intro.md`.',
      '```\nbook-name/\n├── intro.md\n└── guide.md\n```',
      { 'vendors/ui/AGENTS.md': 'Start at `src/login.ts`.' },
      { 'templates/AGENTS.md': 'Start at `src/login.ts`.' },
      { '.claude/skills/forms/examples.md': 'The form posts to `src/login.ts`.' },
      { '.claude/skills/add-intro/SKILL.md': 'Run `git merge origin/intro`. It has `docs/intro.md`.' },
      'Sketches go in `docs/sketches/`.',
      '| A test in | Imports |\n| - | - |\n| `src/feature/test.spec.ts` | `../app.ts` |',
      'The build leaves a generated module (`login.ts`).',
      '```\nsrc/\n├── app.ts\n├── money.ts\n├── load.ts\n├── cart.test.ts\n└── session.ts\n```',
      '```\nsrc/\n├── app.ts     # starts; see\n│              # also\n├── money.ts   ← prices, as in\n│                billing/\n└── load.ts\n```',
      { 'AGENTS.md': 'Each has a `src/vendor/api.ts`.', 'src/acme/api.ts': '', 'src/globex/api.ts': '' },
      { 'archive/2025/AGENTS.md': 'Start at `src/login.ts`.' },
      { '.claude/skills/forms/SKILL.md': 'A form library reads `login.ts`.' },
      { '.claude/skills/forms/SKILL.md': 'Results are in `qa/out/`.', '.claude/skills/qa/SKILL.md': 'Test it.' },
    ],
    fail: [
      'Start at `src/login.ts`.',
      'Tokens are checked in `src/auth.ts`.',
      'Start at `src/App.ts`.',
      'See `DEPLOY.md`.',
      '```\nsrc/\n├── app.ts\n├── money.ts\n├── load.ts\n├── carts.ts\n└── session.ts\n```',
      '## Incident response\nSign-in is in `src/login.ts`.',
      '## Architecture and naming\nSign-in is in `src/login.ts`.',
      'Flow: request > src/login.ts > database.',
      '## Adding a page\n1. Register it in `src/routes.ts`',
      'Sign-in is split into small files: `login.ts` and others.',
      '## Example output filters\nThey are in `src/login.ts`.',
      { 'AGENTS.md': 'Forms are in `src/[shop]/form.ts`.', 'src/[shop]/page.ts': '' },
      'This repo checks tokens in `src/auth.ts`.',
      'Prices are worked out in `src/money/`.',
      'A form is completed according to `docs/intro.md`.',
      '```\nsrc/\n├── app.ts\n├── load.ts\n├── settings.ts\n└── login.ts\n```',
      'Never log a password in `src/login.ts`.',
      { 'src/archive/AGENTS.md': 'Start at `src/login.ts`.' },
      '| Old file | Now |\n| --- | --- |\n| `src/first.ts` | `src/login.ts` |',
      { '.claude/skills/forms/SKILL.md': 'The form posts to `src/login.ts`.' },
    ],
  },
  async *check({ pages, repo }): AsyncIterable<Finding> {
    const claims = pages
      .flatMap((page) => page.claims.paths)
      .filter((claim) => claim.stance !== 'absent' && !isIndexEntry(claim));
    const missing = await findMissingPaths(repo, claims);
    const counts = countTrees(missing);
    const added = await repo.past.addedByBranch(missing.filter(isWrongOnNewLine).map(({ claim }) => claim));
    const isBorrowed = borrowedPages(repo);
    const needsHistory = ({ claim: { page, form } }: MissingPath): boolean => form !== 'field' && isBorrowed(page);
    const proven = new Set(
      missing.filter((one) => isProven(one, counts) || (isPlainlyWrong(one, repo, counts) && !needsHistory(one))),
    );
    const mayBeOutput = ({ claim, kind, fix }: MissingPath): boolean =>
      claim.form !== 'field' && kind !== 'case' && (!fix || claim.page.kind === 'skill') && isMadeByPage(claim);
    const wrong = new Set(missing.filter((one) => (proven.has(one) || added.has(one.claim)) && !mayBeOutput(one)));
    // A path that the code names may exist only at run time, or in its users' projects.
    const mayBeRunTime = [...wrong].filter(
      ({ kind, claim }) => claim.form !== 'field' && (kind === 'never' || !isSourceFile(claim.path)),
    );
    const named = await repo.code.find(mayBeRunTime.flatMap(spellingsInCode), 'source');
    for (const one of mayBeRunTime) {
      // Where the new path ends with the old, the code may be naming the new one.
      const isFollowed = one.fix && (!one.isGuess || one.fix.includes(one.claim.path));
      if (one.kind !== 'case' && !isFollowed && spellingsInCode(one).some((text) => named.has(text))) wrong.delete(one);
    }

    const wrongEntries = new Map(
      [...byTree(wrong)].map(([tree, entries]) => [tree, new Set(entries.map(({ claim }) => claim.path))]),
    );
    for (const one of missing) {
      const { claim, evidence, fix } = one;
      const isUnderMissingEntry =
        claim.tree && foldersUpFrom(folderOf(claim.path)).some((folder) => wrongEntries.get(claim.tree)?.has(folder));
      const isWorthALook =
        claim.stance === 'asserted' &&
        !looksInvented(claim.path) &&
        (hasFileName(claim.path) || claim.text.endsWith('/'));
      if (isUnderMissingEntry || !(wrong.has(one) || isWorthALook)) continue;
      const name = claim.form === 'module' ? claim.text : claim.path;
      const message = `${name} ${isGlob(claim.path) ? 'matches no file' : 'does not exist'}${evidence}`;
      const isGuess = one.isGuess || (fix !== undefined && one.kind !== 'case' && needsHistory(one));
      const severity = claim.isUnmarked || !proven.has(one) ? 'warning' : undefined;
      yield { ...at(claim), code: 'MISSING_PATH', severity, message, fix, isGuess, suspicious: !wrong.has(one) };
    }
  },
};
