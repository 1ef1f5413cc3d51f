import {
  at,
  blockAt,
  borrowedPages,
  type Checker,
  type Finding,
  findMissingPaths,
  folderOf,
  foldersUpFrom,
  hasFileName,
  isGlob,
  isMadeByPage,
  isSourceFile,
  isUnder,
  joinPath,
  type MissingPath,
  mayBeElsewhere,
  nameOf,
  type Repo,
  skillFolderOf,
} from '../src/drift/index.ts';
import { groupBy } from '../src/util/index.ts';
import { looksInvented } from '../src/wording/index.ts';
import { isIndexEntry } from './index-sync.ts';

/** The share of a drawn tree that must exist, or have existed, for it to be a picture of this project. */
const REAL_TREE = 0.7;
/** Fewer made-up entries than this may be typos in a drawing of this project. */
const SKETCHED_ENTRIES = 4;

/** For each drawn tree, how many of its entries are missing, and how many of those never existed. */
type TreeCounts = Map<unknown, { missing: number; invented: number }>;

const byTree = (missing: Iterable<MissingPath>): Map<unknown, MissingPath[]> =>
  groupBy(missing, ({ claim }) => claim.tree);

const isTopOfTree = ({ path, tree }: MissingPath['claim']): boolean =>
  tree?.every((entry) => isUnder(path, entry.path)) ?? false;

/** True when an entry matches a lost path only by chance: much of its tree never existed, or it names the checkout. */
function isChance({ claim }: MissingPath, counts: TreeCounts): boolean {
  const { missing = 0, invented = 0 } = counts.get(claim.tree) ?? {};
  const size = claim.tree?.length ?? Number.POSITIVE_INFINITY;
  const isSketch = invented * 2 > size || (invented >= SKETCHED_ENTRIES && size - invented < size * REAL_TREE);
  return isSketch || (missing * 2 <= size && isTopOfTree(claim));
}

/** False for a tree that is mostly made up, and for one that shows an earlier layout which is mostly gone. */
function showsThisProject(tree: unknown[], counts: TreeCounts): boolean {
  const { missing = 0, invented = 0 } = counts.get(tree) ?? {};
  return tree.length - invented >= tree.length * REAL_TREE && missing * 2 < tree.length;
}

/** True for a path that shows a form: `*-plan.md`, "use relative links (`./intro.md`)", or "create helpers in `helpers.go`". */
function isConvention({ path, stance, page, offset }: MissingPath['claim']): boolean {
  // Each user has a `settings.local.json`, which git often ignores by a rule of the user's own.
  if (/^\*[^/]*$|\.local\.\w+$/.test(path)) return true;
  const before = page.text.slice(Math.max(0, offset - 100), offset);
  if (/\b(?:relative|absolute) (?:path|link|import)s?\W{0,4}(?:\(|like |e\.g\.,? )`$/.test(before)) return true;
  return stance === 'tentative' && !path.includes('/') && /\b(?:create|named?|called)\b(?:(?![.;:] ).)*$/i.test(before);
}

/** True for a path that only heads a block of code, which is then what to write there. */
function headsSample({ page, offset, text }: MissingPath['claim']): boolean {
  const block = blockAt(page, offset);
  if (!block || page.blocks[page.blocks.indexOf(block) + 1]?.kind !== 'code') return false;
  return !/[\p{L}]/u.test(
    page.text
      .slice(block.start, block.end)
      .replace(text, '')
      .replace(/\bfile\b/i, ''),
  );
}

/** True for a folder that the text keeps documents in. Git drops a folder when it is empty. */
const isEmptied = ({ claim, fix }: MissingPath): boolean =>
  fix === undefined &&
  claim.stance === 'tentative' &&
  claim.text.endsWith('/') &&
  /\b(?:stored?|saved?|writ\w+|put|placed?|go|goes|kept|created?)\b[^.`]{0,40}\b(?:in|into|to|under) \W*$/i.test(
    claim.page.text.slice(Math.max(0, claim.offset - 80), claim.offset),
  ) &&
  !/(?:^|\/)(?:src|lib|app|internal|pkg|tests?)(?:\/|$)/.test(claim.path);

function isProven(missing: MissingPath, counts: TreeCounts): boolean {
  const { kind, claim, fix } = missing;
  if (kind === 'case') return claim.stance === 'asserted' || (claim.path.includes('/') && claim.stance !== 'denied');
  if (isConvention(claim) || isEmptied(missing)) return false;
  // A skill's example of a document or of data stays good when the file that it was taken from is deleted.
  if (claim.page.kind === 'skill' && claim.stance === 'tentative' && !isSourceFile(claim.path) && !fix) return false;
  // A placeholder name may stand for any file, even though a real file once had it.
  if (looksInvented(claim.path) && (!claim.path.includes('/') || claim.isUnmarked) && !claim.tree && fix === undefined)
    return false;
  return (
    kind === 'lost' &&
    (claim.stance !== 'denied' || (fix !== undefined && !missing.isGuess)) &&
    !isChance(missing, counts)
  );
}

/** True when the path starts in a folder that this project has, so that it cannot be meant for another. */
function startsInProject({ claim, readings }: MissingPath, repo: Repo): boolean {
  const [first = '', ...rest] = claim.path.replace(/^(?:\.{0,2}\/)+/, '').split('/');
  // Dot folders hold what tools write and what each user adds.
  if (rest.length === 0 || first.startsWith('.')) return false;
  const homes = readings.filter(({ base }) => claim.page.kind !== 'skill' || isUnder(skillFolderOf(claim.page), base));
  return homes.some(({ base, path }) =>
    repo.files.isFolder(claim.path.startsWith('..') ? folderOf(path) : joinPath(base, first)),
  );
}

/** True for `tests/provider/evals`, where several folders beside `provider` have an `evals`. */
function hasStandIn({ readings }: MissingPath, repo: Repo): boolean {
  return readings.some(({ path }) => {
    const standIn = foldersUpFrom(folderOf(path)).findLast((folder) => !repo.files.isFolder(folder));
    if (standIn === undefined) return false;
    const rest = path.slice(standIn.length);
    const twins = repo.files.endingWith(rest.slice(1));
    return twins.filter((twin) => folderOf(twin.slice(0, -rest.length)) === folderOf(standIn)).length > 1;
  });
}

/** True for a path below three folders that are all missing, which is a made-up example rather than a slip. */
const isFarFromAnything = ({ claim, readings }: MissingPath, repo: Repo): boolean =>
  !claim.tree &&
  readings.every(
    ({ path }) => foldersUpFrom(folderOf(path)).findIndex((folder) => !folder || repo.files.isFolder(folder)) >= 3,
  );

/** True for a folder that is not among source code. It may be waiting for its first file, and git lists no empty one. */
function mayBeEmpty({ claim, readings }: MissingPath, repo: Repo): boolean {
  const holdsCode = (folder: string): boolean =>
    !/(?:^|\/)(?:docs?)?$/.test(folder) && repo.files.files.some((file) => isUnder(folder, file) && isSourceFile(file));
  return claim.text.endsWith('/') && !claim.isReferral && !readings.some(({ path }) => holdsCode(folderOf(path)));
}

/** True for a file that a step says to change, which must exist even where the steps add something new. */
function isToBeEdited({ page, offset, path, stance }: MissingPath['claim']): boolean {
  const before = page.text.slice(page.text.lastIndexOf('\n', offset) + 1, offset);
  const edits =
    /\b(?:(?:update|edit|modify)(?: [\w-]+){0,4}|register(?: [\w-]+){0,4} in|add(?: [\w-]+){1,4} to(?: [\w-]+){0,3}) \**`$/i;
  const isExample = /\b(?:e\.g|examples?|like|such as|your|if|or|creat\w+|tests?)\b/i;
  return (
    stance === 'tentative' &&
    page.kind !== 'skill' &&
    hasFileName(path) &&
    edits.test(before) &&
    !isExample.test(before)
  );
}

/** True when a part of the path looks made up. The name of a folder that exists, such as `[id]`, is not. */
function hasPlaceholder({ claim: { path } }: MissingPath, repo: Repo): boolean {
  const real = foldersUpFrom(folderOf(path)).find((folder) => repo.files.isFolder(folder)) ?? '';
  return looksInvented(path.slice(real.length));
}

/** Whether a path is clearly wrong even without evidence from history. */
function isPlainlyWrong(missing: MissingPath, repo: Repo, counts: TreeCounts): boolean {
  const { claim, kind } = missing;
  if (claim.form === 'field') return true;
  if ((claim.stance !== 'asserted' && !isToBeEdited(claim)) || isGlob(claim.path) || isConvention(claim)) return false;
  if (kind === 'never' && (hasPlaceholder(missing, repo) || hasStandIn(missing, repo) || headsSample(claim)))
    return false;
  if (claim.form === 'import')
    return claim.page.kind !== 'skill' && (claim.path.endsWith('.md') || startsInProject(missing, repo));
  if (kind === 'never' && (mayBeElsewhere(claim, repo) || isFarFromAnything(missing, repo))) return false;
  if (kind === 'never' && mayBeEmpty(missing, repo)) return false;
  if (
    claim.isReferral &&
    claim.page.kind !== 'skill' &&
    /^\w[^ ]*$/.test(claim.path) &&
    // A folder that this project never had may be a neighbouring repository.
    (kind !== 'never' || !claim.path.includes('/') || /^docs?\//.test(claim.path) || startsInProject(missing, repo)) &&
    (isSourceFile(claim.path) || claim.path.endsWith('.md'))
  )
    return true;
  if (claim.tree) {
    if (claim.page.kind === 'skill' || !showsThisProject(claim.tree, counts)) return false;
    // The top of a tree may be the name of the checkout, or a stand-in for it.
    return !isTopOfTree(claim);
  }
  // `docs/new-intro` may be a branch, and `lib/util` a module.
  return startsInProject(missing, repo) && (hasFileName(claim.path) || claim.text.endsWith('/') || kind === 'older');
}

/** On a line that the branch adds, a missing source file or page is reported with no other evidence. */
function isWrongOnNewLine({ claim, elsewhere }: MissingPath): boolean {
  const { path, stance, page, tree } = claim;
  if (stance !== 'asserted' || page.kind === 'skill' || tree || elsewhere.length > 0 || looksInvented(path))
    return false;
  return !isGlob(path) && !/^[./]|^[A-Z][a-z]+\.js$/.test(path) && (isSourceFile(path) || path.endsWith('.md'));
}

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
    const counts: TreeCounts = new Map();
    for (const [tree, entries] of byTree(missing))
      counts.set(tree, { missing: entries.length, invented: entries.filter(({ kind }) => kind === 'never').length });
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
