import { type Anchor, type CodeView, languageOf, type Verdict, withoutUnshared } from '../../code/index.ts';
import { looksInvented, type Stance, stanceAt } from '../../wording/index.ts';

export interface Alarm extends Anchor {
  verdict: Verdict;
  /** The words that name the path, when no anchor does. */
  mentionedIn?: string;
}

function stanceTowards(path: string, words: string): Stance {
  const prose = words.replace(/`[^`\n]{1,300}`/g, (span) => '`'.repeat(span.length));
  const at = words.indexOf(path);
  const edge = words[at - 1] === '`' ? 1 : 0;
  return at < 0 ? 'asserted' : stanceAt(prose, at - edge, at + path.length + edge);
}

function isMeant(view: CodeView, { path, verdict }: Alarm, words: string): boolean {
  // A path that git's history does not know must be source code in a folder that this project has.
  const isPlausible = path.includes('/') && view.holds(path.split('/')[0] ?? '') && languageOf(path, '')?.outline;
  if (!verdict.isKnown && (!isPlausible || looksInvented(path))) return false;
  const stance = stanceTowards(path, words);
  return verdict.isKnown ? stance !== 'absent' : stance === 'asserted';
}

/** Leaves out examples, code that the text itself says is gone, and files that git ignores. */
export function withoutFalseAlarms(view: CodeView, alarms: Alarm[]): Alarm[] {
  const meant = alarms.filter((alarm) => !alarm.mentionedIn || isMeant(view, alarm, alarm.mentionedIn));
  const isSure = ({ verdict, hash }: Alarm): boolean => verdict.isKnown || hash !== undefined;
  const unsure = meant.filter((alarm) => !isSure(alarm));
  const shared = withoutUnshared(view, unsure);
  return meant.filter((alarm) => isSure(alarm) || shared.includes(alarm));
}
