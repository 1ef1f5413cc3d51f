import {
  at,
  type Checker,
  type Finding,
  findLostNames,
  findMovedNames,
  isCompound,
  isEnvironmentVariable,
  type LostName,
  readingsOf,
  rewrite,
} from '../src/drift/index.ts';
import { looksInvented } from '../src/wording/index.ts';

/** These names are the browser's, and stay valid when the project stops using them. */
const EVENT_HANDLER = /^on(?:Key|Mouse|Pointer|Touch|Drag|Drop|Focus|Blur|Click|DoubleClick|Change|Submit|Scroll)/;

const isCalled = ({ page, offset, text }: LostName['claim']): boolean => page.text[offset + text.length] === '(';

/** The project's own name is an error. One that it only used, or that stands in sample code, is less sure. */
function severityOf({ claim, was, renamedTo }: LostName, forbidden: Set<string>): Finding['severity'] {
  const { text, inSample, stance, page } = claim;
  if (!was || (stance === 'denied' && !renamedTo)) return undefined;
  if (was.isDeclared && !inSample) return isCompound(text) || stance === 'asserted' ? 'error' : undefined;
  if (was.isDeclared) return 'warning';
  // A library's function that the pages forbid is meant to be nowhere in the code.
  if (forbidden.has(text)) return undefined;
  if (page.kind === 'skill' || EVENT_HANDLER.test(text) || !(isCompound(text) || text.includes('-'))) return undefined;
  const isMeant = !inSample && (stance === 'asserted' || !looksInvented(text));
  return isEnvironmentVariable(text) || isMeant ? 'warning' : undefined;
}

export const symbol: Checker = {
  id: 'symbol',
  severity: 'error',
  why: 'An agent that is told to call a function which is gone writes code that does not compile, or brings it back.',
  codes: {
    MISSING_SYMBOL:
      'A name was in the code when the line was written, and is gone (a warning if the project only used it, or in sample code)',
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
      { 'AGENTS.md': 'Set `SHOP_API_HOST`.', 'Tools/release': '#!/bin/sh\ncurl "$SHOP_API_HOST"' },
    ],
    fail: [
      'Call `loadAll()`.',
      'Pages extend `LegacyPage`.',
      'Set `SHOP_API_HOST`.',
      'Never pass an empty list to `loadAll()`.',
      "Don't forget to set `SHOP_API_HOST`.",
      '`formatPrice` in `src/app.ts` rounds down.',
    ],
  },
  async *check({ pages, repo, strict }): AsyncIterable<Finding> {
    const claims = pages
      .flatMap((page) => page.claims.names)
      .filter(({ inSample, page }) => !(inSample && page.kind === 'skill'));
    const [lostNames, movedNames] = await Promise.all([
      findLostNames(repo, claims, strict),
      findMovedNames(repo, claims),
    ]);
    const forbidden = new Set(
      lostNames.flatMap(({ claim }) => (claim.stance === 'denied' && isCalled(claim) ? claim.text : [])),
    );
    for (const lost of lostNames) {
      const { claim, evidence, renamedTo } = lost;
      const severity = severityOf(lost, forbidden);
      const isWorthALook =
        !claim.inSample && claim.stance === 'asserted' && isCompound(claim.text) && !looksInvented(claim.text);
      if (!severity && !isWorthALook) continue;
      const message = `${claim.text} is ${lost.was ? 'no longer' : 'not'} in the code${evidence}`;
      yield { ...at(claim), code: 'MISSING_SYMBOL', severity, message, fix: renamedTo, suspicious: !severity };
    }
    for (const { claim, from, to, commit } of movedNames) {
      if (!claim.file) continue;
      const { file } = claim;
      const reading = readingsOf(file, repo.files).find(({ path }) => path === from) ?? { base: '', path: from };
      const isShared = claims.some(
        (other) =>
          other.file === file &&
          other.stance !== 'absent' &&
          !movedNames.some((move) => move.claim === other && move.to === to),
      );
      const fix = to && !isShared && !claim.isOneOfSeveral ? rewrite(file, reading, to) : undefined;
      const message = `${claim.text} is no longer declared in ${from}: moved${to ? ` to ${to}` : ''} ${repo.when(commit)}`;
      yield { ...at(file), code: 'MOVED_SYMBOL', severity: 'warning', message, fix };
    }
  },
};
