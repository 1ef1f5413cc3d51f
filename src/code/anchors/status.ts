import type { Commit } from '../../git/index.ts';
import { countWord } from '../words.ts';
import { type Anchor, bareName, type Drift, placeOf } from './anchor.ts';
import { definitionsAt, isThere } from './lookup.ts';
import type { CodeView } from './view.ts';

/** Drift, with the evidence for it. */
export interface Verdict extends Drift {
  /** False when git has never seen the code at this location. */
  isKnown: boolean;
  /** The commit that moved or removed the code, unless that change is still uncommitted. */
  commit?: Commit;
}

function describeMove(was: Anchor, now: Anchor, hasChanged: boolean): string {
  if (!was.symbol) return `\`${was.path}\` has moved to \`${now.path}\``;
  const steps = [
    was.symbol !== now.symbol && `been renamed to \`${now.symbol}\``,
    was.path !== now.path && `moved to \`${now.path}\``,
    hasChanged && 'changed',
  ];
  return `\`${was.symbol}\` has ${steps.filter(Boolean).join(' and ')} since this was written`;
}

async function hasChanged(view: CodeView, anchor: Anchor): Promise<boolean> {
  if (!anchor.symbol || !anchor.hash) return false;
  return (await definitionsAt(view, anchor)).some(({ hash }) => hash !== anchor.hash);
}

/** True when the file cannot be read, or still has the word. Without a hash, that may be a key and not a definition. */
function cannotTell(view: CodeView, { path, symbol = '', hash }: Anchor): boolean {
  const text = view.read(path);
  return !view.lacks(path) && (text === undefined || (!hash && countWord(text, bareName(symbol)) > 0));
}

/** Says how the code differs from what an anchor recorded. The result is undefined when it does not. */
export async function judgeAnchor(view: CodeView, anchor: Anchor): Promise<Verdict | undefined> {
  const { path, symbol, hash } = anchor;
  const text = placeOf(anchor);
  if (await isThere(view, anchor)) {
    const message = `\`${symbol}\` has changed since this was written`;
    return (await hasChanged(view, anchor)) ? { text, status: 'changed', message, isKnown: true } : undefined;
  }
  const { now, isKnown, commit } = await (await import('./follow.ts')).follow(view, anchor);
  const evidence = { isKnown, commit };
  if (now && placeOf(now) === text) return undefined;
  if (now) {
    const message = describeMove(anchor, now, await hasChanged(view, { ...now, hash }));
    return { text, status: 'moved', now: placeOf(now), message, ...evidence };
  }
  if (symbol && (!evidence.isKnown || view.read(path) === undefined) && cannotTell(view, anchor)) return undefined;
  const missing = evidence.isKnown || hash ? 'no longer exists' : 'does not exist';
  return {
    text,
    status: 'gone',
    message: symbol ? `\`${symbol}\` ${missing} in \`${path}\`` : `\`${path}\` ${missing}`,
    ...evidence,
  };
}

/** Drops the evidence, which search results do not carry. */
export const toDrift = ({ text, status, now, message }: Verdict): Drift => ({ text, status, now, message });
