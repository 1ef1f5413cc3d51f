import { shortHash } from '../util/index.ts';
import type { AnswerCache } from './answers.ts';
import { type FileChange, parseChanges, RAW_DIFF } from './commit.ts';
import type { CommitGraph } from './graph.ts';
import type { Log } from './log.ts';

/** The part of `History` that this file needs. */
interface Commits {
  graph: CommitGraph;
  tip(): string | undefined;
  lastingStamp(): string;
  log(args: string[], paths: string[]): Promise<Log>;
}

/** Every committed deletion, newest first. A long history takes seconds, so only the commits since the last walk are read. */
export async function listDeletions(history: Commits, cache?: AnswerCache): Promise<FileChange[]> {
  const checksumOf = (tip: unknown, log: unknown): string => shortHash(`${history.lastingStamp()} ${tip} ${log}`, 16);
  const [{ tip, log, checksum } = {}] = cache?.read() ?? [];
  const isWhole = log !== undefined && checksum === checksumOf(tip, log);
  if (isWhole && tip === history.tip()) return parseChanges(`${log}`);
  // A merge would bring commits that git lists among the older ones.
  const goesOn = isWhole && (await history.graph.leadsStraightTo(`${tip}`));
  const { output, complete } = await history.log([...RAW_DIFF, '--diff-filter=D', ...(goesOn ? [`^${tip}`] : [])], []);
  const whole = `${output}${goesOn ? log : ''}`;
  if (complete) cache?.replace([{ tip: history.tip(), log: whole, checksum: checksumOf(history.tip(), whole) }]);
  return parseChanges(whole);
}
