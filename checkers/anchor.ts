import { countWord, replaceWord } from '../src/code/index.ts';
import { type AnchorFinding, at, type Checker, type Finding, judgeAnchors } from '../src/drift/index.ts';
import { listField } from '../src/markdown/index.ts';
import { lostQuotes } from '../src/memory/index.ts';
import { escapeRegExp, groupBy, unique } from '../src/util/index.ts';

const CODES = { moved: 'ANCHOR_MOVED', changed: 'ANCHOR_CHANGED', gone: 'ANCHOR_GONE' };
const NAMED = 3;
/** An anchor like this needs quotes in YAML, so `--fix` leaves it to `mixai anchor`. */
const NEEDS_QUOTES = /^[[{@*&!%#|>`]|["'\\]|: | #/;

/** Groups a page's findings: one for all its changed code, and one for each file that moved or went. */
function changeBehind({ claim, verdict, now, fileIsGone }: AnchorFinding): string {
  if (verdict.status === 'changed') return 'changed';
  return [verdict.status, claim.path, now?.path, !fileIsGone && verdict.status === 'moved' && claim.symbol].join('\0');
}

function describe(group: AnchorFinding[]): string {
  const [{ claim, verdict, now, evidence, fileIsGone }] = group as [AnchorFinding];
  const symbols = unique(group.flatMap((one) => one.claim.symbol ?? []));
  const names =
    symbols.slice(0, NAMED).join(', ') + (symbols.length > NAMED ? ` and ${symbols.length - NAMED} more` : '');
  const has = symbols.length > 1 ? 'have' : 'has';
  if (verdict.status === 'changed')
    return `${names} ${has} changed${evidence}. If this still holds: mixai anchor ${claim.page.path}`;
  if (!now)
    return fileIsGone
      ? `${claim.path} is gone${names && `, and ${names} with it`}${evidence}`
      : `${names} ${symbols.length > 1 ? 'are' : 'is'} gone from ${claim.path}${evidence}`;
  if (now.path === claim.path) return `${names} was renamed to ${now.symbol}${evidence}`;
  const renamed = symbols.length === 1 && now.symbol && now.symbol !== claim.symbol ? `, as ${now.symbol}` : '';
  return `${names ? `${names} moved from ${claim.path}` : `${claim.path} moved`} to ${now.path}${renamed}${evidence}`;
}

/** Renames only whole code spans, since elsewhere the name may be a plain word. */
function renameCode(text: string, was = '', now = ''): string {
  const lastPart = (symbol: string): string => symbol.slice(symbol.lastIndexOf('.') + 1);
  const names = new Map([
    [was, now],
    [lastPart(was), lastPart(now)],
  ]);
  return text.replace(/`([\p{L}\p{N}_$.]+)(\(\))?`/gu, (span, name: string, call = '') =>
    names.has(name) ? `\`${names.get(name)}${call}\`` : span,
  );
}

/**
 * The old name, if the page's words would still have it after a repair. Following the anchor would then hide that they
 * name code which is gone. Words that have the new name too tell of the change themselves.
 */
function nameLeftBehind({ claim, now }: AnchorFinding): string | undefined {
  const [was, is] = [claim.symbol?.split('.').at(-1), now?.symbol?.split('.').at(-1)];
  if (!was || !is || was === is) return undefined;
  const words = claim.page.text.replace(/\S+#\S+/g, (place) => (place.includes(claim.text) ? '' : place));
  const mended = renameCode(words, claim.symbol, now?.symbol);
  // Where `total` is written as code, a plain "total" is the English word.
  const isPlainWord = mended !== words && /^[a-z]+$/.test(was);
  const name = new RegExp(
    `(?<![\\w$/-])${escapeRegExp(was)}${isPlainWord ? '\\(' : '(?![\\w$/-]|\\.[a-z]{1,4}\\b(?!\\())'}`,
  );
  return name.test(mended) && (countWord(words, is) === 0 || /^[a-z]+$/.test(is)) ? was : undefined;
}

/** The hashes stay, so that a change made along with the move is still reported. */
function follow(group: AnchorFinding[], text: string): string {
  return group.reduce((mended, { claim, verdict, now, fileIsGone }) => {
    const anchored = replaceWord(mended, claim.text, verdict.now ?? claim.text, claim.hash && `@${claim.hash}`);
    const { kind } = claim.page;
    if (!now || (kind !== 'note' && kind !== 'record')) return anchored;
    // No other checker reads a note's paths, so they are repaired here.
    const moved = fileIsGone && kind === 'note' ? replaceWord(anchored, claim.path, now.path) : anchored;
    return claim.page.text.includes(`\`${now.symbol}\``) ? moved : renameCode(moved, claim.symbol, now.symbol);
  }, text);
}

export const anchor: Checker = {
  id: 'anchor',
  severity: 'error',
  why: 'A decision that was true of the code it cites may not be true of what that code has become.',
  codes: {
    ANCHOR_MOVED: 'Anchored code is in another file or has another name (a warning if its old file is still there)',
    ANCHOR_CHANGED:
      'An anchored definition has changed in more than its layout and comments, or a quoted value has left its file (a warning)',
    ANCHOR_GONE: 'An anchored file or definition no longer exists',
  },
  samples: {
    pass: [
      { '.mixai/decisions/a.md': '---\nanchors:\n  - src/money.ts#formatPrice\n---\n# Round down' },
      { '.mixai/decisions/a.md': '---\nanchors:\n  - src/app.ts@00000000\n---\n# One entry point' },
    ],
    fail: [
      { '.mixai/decisions/a.md': '---\nanchors:\n  - src/money.ts#formatPrice@00000000\n---\n# Round down' },
      { '.mixai/decisions/a.md': '---\nanchors:\n  - src/app.ts#formatPrice\n---\n# Round down' },
      { '.mixai/notes/a.md': '---\ntype: gotcha\nanchors:\n  - src/app.ts#loadAll\n---\n# It is slow' },
    ],
  },
  async *check({ pages, notes, repo }): AsyncIterable<Finding> {
    const found = await judgeAnchors(
      repo,
      [...pages, ...notes].flatMap((page) => page.claims.anchors),
    );
    for (const page of [...pages, ...notes]) {
      for (const { quote, path } of lostQuotes(repo.view, page.claims.anchors, listField(page.data, 'quotes'))) {
        const message = `${quote} is no longer in ${path}. If this still holds: mixai anchor ${page.path}`;
        yield {
          page,
          offset: Math.max(0, page.text.lastIndexOf(quote)),
          text: quote,
          code: CODES.changed,
          severity: 'warning',
          message,
        };
      }
    }
    for (const own of groupBy(found, ({ claim }) => claim.page).values()) {
      for (const group of groupBy(own, changeBehind).values()) {
        const [{ claim, verdict, fileIsGone }] = group as [AnchorFinding];
        const { status } = verdict;
        const [leftBehind] = group.flatMap((one) => nameLeftBehind(one) ?? []);
        const now = leftBehind || NEEDS_QUOTES.test(verdict.now ?? '') ? undefined : verdict.now;
        const names = group.flatMap((one) => one.claim.symbol?.split('.').at(-1) ?? []);
        yield {
          ...at(claim),
          code: CODES[status],
          severity: status === 'gone' || fileIsGone ? 'error' : 'warning',
          message:
            describe(group) +
            (leftBehind ? `. The words still say ${leftBehind}: reword them, and "--fix" follows it` : ''),
          fix: now,
          mend: now === undefined ? undefined : (text): string => follow(group, text),
          standsFor: status === 'changed' ? [] : [claim.path, ...names],
        };
      }
    }
  },
};
