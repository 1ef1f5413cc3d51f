import { History, type HistoryOptions } from '../git/index.ts';
import { appendJournal, readJournal, rewriteJournal } from './journal.ts';
import type { Project } from './project.ts';

const JOURNAL = 'cache/anchors/history.jsonl';

/** The project's git history, with git's answers cached in its private state. */
export function openHistory(project: Project, options: HistoryOptions = {}): History {
  return new History(
    project,
    {
      read: () => readJournal(project, JOURNAL),
      append: (entries) => appendJournal(project, JOURNAL, entries),
      replace: (entries) => rewriteJournal(project, JOURNAL, entries),
    },
    options,
  );
}
