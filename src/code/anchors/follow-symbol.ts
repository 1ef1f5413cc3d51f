import { posix } from 'node:path';
import { type Commit, changesUnder, type FileChange, MAX_MOVES, type TextChange } from '../../git/index.ts';
import { stripComments } from '../lexer/index.ts';
import { guessDefinition } from '../outline/guess.ts';
import { replacementOf } from '../words.ts';
import { type Anchor, bareName, placeOf } from './anchor.ts';
import { type LastSeen, MAX_VERSIONS } from './elsewhere.ts';
import { definitionsAt, isInCommit, isThere } from './lookup.ts';
import { findSuccessorSymbol, mayHaveSuccessor } from './successor.ts';
import type { CodeView } from './view.ts';

/** What became of a file or a definition that is not where it was. */
export interface Move {
  /** True when git shows that it was there once. */
  isKnown: boolean;
  /** The commit that removed it, unless the change is still uncommitted. */
  commit?: Commit;
  now?: Anchor;
  /** Set for a definition that has no successor in the change that removed it. */
  lastSeen?: LastSeen;
}

const UNKNOWN: Move = { isKnown: false };

/** Removing a definition changes the lines that hold its name, so no other version has to be parsed. */
function linesNaming(text: string | undefined, symbol = ''): string {
  const names = symbol.split('.');
  return (text?.split('\n') ?? []).filter((line) => names.some((name) => line.includes(name))).join('\n');
}

/** Finds the newest of these changes that removed a definition, and where that change moved the definition. */
async function stepAmong(view: CodeView, anchor: Anchor, changes: FileChange[]): Promise<Move> {
  const { path, symbol } = anchor;
  for (const change of await view.history.contents.withTexts(changesUnder(path, changes).slice(0, MAX_VERSIONS))) {
    const { oldText, newText, commit } = change;
    if (oldText === undefined || linesNaming(oldText, symbol) === linesNaming(newText, symbol)) continue;
    const [lost] = await definitionsAt(view, anchor, oldText);
    if (!lost) continue;
    const now = await view.history.about(change, `successor of ${lost.name}`, () =>
      findSuccessorSymbol(view, change, lost),
    );
    return { isKnown: true, commit, now, lastSeen: now ? undefined : { path, symbol: lost.name, blob: change.before } };
  }
  return UNKNOWN;
}

/** A branch may remove code and restore it, or move it through a temporary file, so its whole merge is tried next. */
async function acrossMerge(view: CodeView, anchor: Anchor, step: Move): Promise<Move> {
  const merge = await view.history.graph.mergeOf(step);
  if (!merge || (step.now && (await isInCommit(view, step.now, merge)))) return step;
  const { now } = await stepAmong(view, anchor, await view.history.changesIn(merge));
  return now ? { isKnown: true, commit: step.commit, now } : step;
}

async function nextStep(view: CodeView, anchor: Anchor): Promise<Move> {
  const committed = await view.history.cached(`move ${Boolean(anchor.hash)} ${placeOf(anchor)}`, async (tip) => {
    const changes = await view.history.changesTo(anchor.path);
    if (await isInCommit(view, anchor, tip)) return 'at the tip';
    return acrossMerge(view, anchor, await stepAmong(view, anchor, changes));
  });
  if (committed !== 'at the tip') return committed ?? UNKNOWN;
  const own = changesUnder(anchor.path, view.history.uncommitted());
  // A sparse checkout leaves files out without deleting them.
  return own.length > 0 ? stepAmong(view, anchor, own) : { isKnown: true, now: anchor };
}

/** Follows a definition through its moves and renames. Passing the change that removed it saves a history walk. */
export async function followSymbol(view: CodeView, anchor: Anchor, removal?: FileChange): Promise<Move> {
  const step = removal && (await stepAmong(view, anchor, [removal]));
  const first = await (step ? acrossMerge(view, anchor, step) : nextStep(view, anchor));
  let last = first;
  for (let moves = 1; last.now && moves < MAX_MOVES; moves++) {
    if (last.now === anchor || (await isThere(view, { ...last.now, hash: anchor.hash })))
      return { ...first, now: last.now };
    last = await nextStep(view, { ...last.now, hash: anchor.hash });
  }
  return { ...(last.isKnown ? last : first), now: undefined };
}

export interface Rename {
  name: string;
  /** Set when it also went to another class, module or folder, so that what stands before the name changes too. */
  went?: 'to another scope' | 'to another folder';
}

/**
 * The new name of what a change took out of the code. `codeNow` is what its file holds today, without comments.
 * Most removals leave nothing like the old code behind, and then no parser is loaded.
 */
export async function followRename(
  view: CodeView,
  name: string,
  removal: TextChange,
  codeNow: string,
): Promise<Rename | undefined> {
  const { path, oldText = '' } = removal;
  const before = stripComments(path, oldText);
  const code = guessDefinition(before, name);
  if (code) {
    const merge = await view.history.graph.mergeOf(removal);
    const removals = [removal, ...changesUnder(path, merge ? await view.history.changesIn(merge) : [])];
    const hints = await Promise.all(
      removals.map((change) =>
        view.history.about(change, `hint of ${name} in ${removal.before}`, () =>
          mayHaveSuccessor(view, change, name, code),
        ),
      ),
    );
    if (!hints.includes(true)) return undefined;
    const { isKnown, now } = await followSymbol(view, { path, symbol: name }, removal);
    if (isKnown && (!now?.symbol || bareName(now.symbol) === name)) return undefined;
    if (now?.symbol) {
      const [old] = await definitionsAt(view, { path, symbol: name }, oldText);
      const renamed = { name: bareName(now.symbol) };
      if (old?.name.slice(0, -name.length) !== now.symbol.slice(0, -renamed.name.length))
        return { ...renamed, went: 'to another scope' };
      return posix.dirname(now.path) === posix.dirname(path) ? renamed : { ...renamed, went: 'to another folder' };
    }
  }
  const replacement = replacementOf(name, before, codeNow);
  return replacement ? { name: replacement } : undefined;
}
