import {
  at,
  borrowedPages,
  type Checker,
  type Finding,
  findChangedNames,
  findLostNames,
  findMovedNames,
  isCompound,
  isEnvironmentVariable,
  isTest,
  type NameClaim,
  nameOf,
  readingsOf,
  rewrite,
  type Suspect,
  textAround,
} from '../src/drift/index.ts';
import { looksInvented } from '../src/wording/index.ts';

/** A project may declare one of these, and the page still mean the language's. */
const KEYWORD =
  /^(?:abstract|any|async|await|const|constexpr|declare|default|defer|dyn|enum|export|extends|final|impl|import|infer|interface|keyof|let|mut|namespace|never|new|nil|noexcept|null|override|private|protected|public|readonly|require|return|satisfies|sealed|static|struct|super|suspend|this|throw|type|typeof|unknown|unsafe|var|void|yield)$/;
/** A name such as `gpt-5-nano` is a vendor's, and stays valid when the project stops using it. */
const VERSIONED = /^[a-z-]+-v?\d/;

const isCalled = ({ page, offset, text }: NameClaim): boolean => page.text[offset + text.length] === '(';

const isQualified = ({ page, offset }: NameClaim): boolean => /[.:#\\]/.test(page.text[offset - 1] ?? '');

const isWorthALook = ({ inSample, stance, text }: NameClaim): boolean =>
  !inSample && stance === 'asserted' && isCompound(text) && !looksInvented(text);

/** True when a skill shows that it means the project's name: it calls or qualifies it, or names the file that had it. */
function isTiedToCode({ claim, was }: Suspect): boolean {
  const isCited = (path: string): boolean => claim.page.text.includes(nameOf(path));
  const isMarked = isCalled(claim) || isQualified(claim) || isEnvironmentVariable(claim.text);
  const isExample = /\bexample\b|\be\.g\./i.test(textAround(claim.page, claim.offset));
  return !isExample && (isMarked || (was?.fact.paths.some(isCited) ?? false));
}

/** A lost name that the project declared is an error. A field, a string or an unmarked name is less certain. */
function severityOf({ claim, was, renamedTo }: Suspect): Finding['severity'] {
  const { text, inSample, isUnmarked, stance } = claim;
  const { definition, paths = [] } = was?.fact ?? {};
  if (!definition || (stance === 'denied' && !renamedTo) || KEYWORD.test(text) || VERSIONED.test(text))
    return undefined;
  const isOlderThanLine = was?.commit !== undefined && was.heldAt < was.commit.time;
  const isDistinctive = isCompound(text) || text.includes('-');
  if (!isDistinctive && (definition !== 'declares' || stance !== 'asserted' || was?.isEarlier)) return undefined;
  // A plain word may be a term of any tool, such as `rebase`.
  if (/^[a-z]+$/.test(text) && !isCalled(claim) && !isQualified(claim)) return undefined;
  // The helpers of tests have everyday names, which samples and other tools use too.
  const isTestHelper = paths.every(isTest) && !/test|bench/i.test(text);
  if (isTestHelper && (inSample || isUnmarked || !(isCalled(claim) || /[A-Z]/.test(text)))) return undefined;
  // A sample's own variables may share a name with the code's, but not what it reads from an object or calls.
  const isProjects = definition === 'declares' || (definition === 'field' ? isQualified(claim) : isCalled(claim));
  if (inSample) return isProjects || isEnvironmentVariable(text) ? 'warning' : undefined;
  return definition === 'declares' && !isUnmarked && !isOlderThanLine ? 'error' : 'warning';
}

export const symbol: Checker = {
  id: 'symbol',
  severity: 'error',
  why: 'An agent that is told to call a function which is gone writes code that does not compile, or brings it back.',
  codes: {
    MISSING_SYMBOL:
      'The project defined a name when the line was written, and it is gone (a warning for a field or a string, or outside a code span)',
    CHANGED_SYMBOL: 'A type or package has lost a member, or a function a parameter, that the line gives (a warning)',
    MOVED_SYMBOL: 'A name is said to be in a file that no longer declares it (a warning)',
  },
  samples: {
    pass: [
      'Call `startServer()`.',
      'Prefer `useMemo` to a cache.',
      '`loadAll` was replaced by `loadEach`.',
      '`formatPrice` in `src/money.ts` rounds down.',
      'Do not build new screens on a base class (e.g. `LegacyPage`).',
      'Forbidden patterns:\n- `LegacyPage`',
      '`SHOP_API_HOST` is deliberately not read.',
      'Use one of the `loadAll*` helpers.',
      'Do not sort with `toSorted()`.\n\nOld browsers crash on `toSorted()`.',
      'Review `SHOP_API_HOST...HEAD`.',
      'Name files in `kebab-case`.',
      'Pair `onClick` with `onKeyUp`.',
      'Sort with `toSorted()`.',
      'Put the unit in the name. Hosts: `SHOP_API_HOST`.',
      { '.claude/skills/notes/SKILL.md': 'A clear name needs no module: `LegacyPage` does not.' },
      '```ts\n// Good: shared\nconst pages: LegacyPage[] = pool.take();\n// Bad: one for each request\nconst more = [];\n```',
      '```ts\nprivate async loadAll(ids) {}\n```',
      '```go\nrows := loadAll(ids)\n```',
      'Prices go through `formatPrice`, which `src/money.ts` has and `src/app.ts` needs.',
      'Show prices with `formatPrice`; for a sample, see `startServer` in `src/app.ts`.',
      { 'AGENTS.md': 'Set `SHOP_API_HOST`.', 'Tools/release': '#!/bin/sh\ncurl "$SHOP_API_HOST"' },
    ],
    fail: [
      'Call `loadAll()`.',
      'Pages extend `LegacyPage`.',
      '```javascript\nawait loadAll(ids);\n```',
      '```ts\nconst pages: LegacyPage[] = [];\n```',
      '```ts\n// Good\nimport { LegacyPage } from "./app";\n// Bad\nimport * as app from "./app";\n```',
      '```ts\n// Good\nloadAll(ids);\n// Bad\nids.map(load);\n```',
      'Set `SHOP_API_HOST`.',
      'Never pass an empty list to `loadAll()`.',
      "Don't forget to set `SHOP_API_HOST`.",
      '`formatPrice` in `src/app.ts` rounds down.',
      '`roundPrice` in `src/money.ts` rounds down.',
    ],
  },
  async *check({ pages, repo, strict }): AsyncIterable<Finding> {
    const claims = pages
      .flatMap((page) => page.claims.names)
      .filter(({ inSample, page }) => !(inSample && page.kind === 'skill'));
    const isPlaced = (claim: NameClaim): boolean =>
      claim.file !== undefined &&
      claim.page.kind !== 'skill' &&
      repo.code.codeOf(repo.resolve(claim.file) ?? '') !== '';
    const added = await repo.past.addedByBranch(
      claims.filter((claim) => isCalled(claim) || isEnvironmentVariable(claim.text)),
    );
    // With no history, a name is reported only if the page says where it is, or this branch added the line.
    const needsNoHistory = (claim: NameClaim): boolean =>
      (isPlaced(claim) || (added.has(claim) && claim.page.kind !== 'skill')) && isWorthALook(claim);
    const isWanted = (claim: NameClaim): boolean => (strict && isWorthALook(claim)) || needsNoHistory(claim);
    const isBorrowed = borrowedPages(repo);
    // A text for any project names a vendor's fields and functions, which a client here may have had too.
    const mayBeChance = ({ claim: { page, text }, was }: Suspect): boolean =>
      was?.fact.definition === 'declares'
        ? isBorrowed(page) && (page.kind === 'skill' || !isCompound(text))
        : isBorrowed(page) || (page.kind === 'skill' && !isEnvironmentVariable(text));
    const gradeOf = (suspect: Suspect): Finding['severity'] =>
      (mayBeChance(suspect) || (suspect.claim.page.kind === 'skill' && !isTiedToCode(suspect))
        ? undefined
        : severityOf(suspect)) ?? (needsNoHistory(suspect.claim) ? 'warning' : undefined);
    // It is not yet known what became of the name, and a rename would count the most.
    const mayBeReported = (suspect: Suspect): boolean =>
      strict || gradeOf({ ...suspect, renamedTo: { name: '' } }) !== undefined;
    const [lostNames, movedNames, changedNames] = await Promise.all([
      findLostNames(repo, claims, { withUses: strict, isWanted, mayBeReported }),
      findMovedNames(repo, claims),
      findChangedNames(repo, claims),
    ]);
    for (const lost of lostNames) {
      const { claim, was, evidence, renamedTo, mayBeUnrelated } = lost;
      const severity = gradeOf(lost);
      if (!severity && !isWorthALook(claim)) continue;
      const message = `${claim.text} is ${was ? 'no longer' : 'not'} in the code${evidence}`;
      // A replaced string may be a new value rather than a rename, and a word in prose may be a product.
      // The call in a sample may need other arguments too, or no `await`.
      const isGuess =
        claim.isUnmarked ||
        (claim.inSample && isCalled(claim)) ||
        mayBeUnrelated ||
        (was?.fact.definition !== 'declares' && !isEnvironmentVariable(claim.text)) ||
        renamedTo?.went === 'to another scope' ||
        (renamedTo?.went !== undefined && (claim.inSample || isQualified(claim)));
      const fix = renamedTo?.name;
      yield { ...at(claim), code: 'MISSING_SYMBOL', severity, message, fix, isGuess, suspicious: !severity };
    }
    for (const { claim, message } of changedNames)
      yield { ...at(claim), code: 'CHANGED_SYMBOL', severity: 'warning', message };
    for (const { claim, named, from, to, commit } of movedNames) {
      const reading = readingsOf(named, repo.files).find(({ path }) => path === from) ?? { base: '', path: from };
      const isShared = claims.some(
        (other) =>
          other.file === named &&
          other.stance !== 'absent' &&
          !movedNames.some((move) => move.claim.offset === other.offset && move.to === to),
      );
      const fix = to && claim.file && !isShared && !claim.isOneOfSeveral ? rewrite(named, reading, to) : undefined;
      const message = `${claim.text} is no longer declared in ${from}: moved${to ? ` to ${to}` : ''} ${repo.when(commit)}`;
      // Line numbers, or a link around the file's name, would still be those of the old file.
      const isGuess = /^(?::\d|#L|`?\]\()/.test(named.page.text.slice(named.offset + named.text.length).slice(0, 4));
      const isOnItsLine = !claim.page.text.slice(...[claim.offset, named.offset].sort((a, b) => a - b)).includes('\n');
      yield {
        ...at(claim.file || isOnItsLine ? named : claim),
        code: 'MOVED_SYMBOL',
        severity: 'warning',
        message,
        fix,
        isGuess,
      };
    }
  },
};
