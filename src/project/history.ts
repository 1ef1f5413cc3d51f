import { type AnswerCache, History, type HistoryOptions } from '../git/index.ts';
import { appendJournal, readJournal, rewriteJournal } from './journal.ts';
import type { Project } from './project.ts';

const JOURNAL = 'cache/anchors/history.jsonl';

export const journalCache = (project: Project, name: string): AnswerCache => ({
  read: () => readJournal(project, name),
  append: (entries) => appendJournal(project, name, entries),
  replace: (entries) => rewriteJournal(project, name, entries),
});

/** The project's git history, with git's answers cached in its private state. */
export function openHistory(project: Project, options: HistoryOptions = {}): History {
  return new History(project, journalCache(project, JOURNAL), options);
}
