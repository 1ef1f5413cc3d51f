import { type FileChange, followPath } from '../../git/index.ts';
import type { Anchor } from './anchor.ts';
import type { Move } from './follow-symbol.ts';
import { isInCommit } from './lookup.ts';
import type { CodeView } from './view.ts';

async function followFile(view: CodeView, anchor: Anchor): Promise<Move> {
  const { history } = view;
  const move = await followPath(history, anchor.path, (path) => !view.lacks(path));
  if (move) return { isKnown: true, commit: move.commit, now: move.now ? { path: move.now } : undefined };
  const isLeftOut = await history.cached(`holds ${anchor.path}`, (tip) => isInCommit(view, anchor, tip));
  return isLeftOut ? { isKnown: true, now: anchor } : { isKnown: false };
}

/** Says what became of a file or a definition: by its history, or else by a copy or by its hash. */
export async function follow(view: CodeView, anchor: Anchor, removal?: FileChange): Promise<Move> {
  // A missing file is the common case, and it needs none of the code that reads and compares definitions.
  const move = anchor.symbol
    ? await (await import('./follow-symbol.ts')).followSymbol(view, anchor, removal)
    : await followFile(view, anchor);
  if (!move.lastSeen && (move.isKnown || !anchor.hash)) return move;
  const { findFileByHash, findLaterCopy, findSymbolByHash } = await import('./elsewhere.ts');
  if (move.lastSeen) return { ...move, now: await findLaterCopy(view, move.lastSeen) };
  return { ...move, now: await (anchor.symbol ? findSymbolByHash : findFileByHash)(view, anchor) };
}
