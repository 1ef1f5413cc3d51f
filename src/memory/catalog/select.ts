import type { Project } from '../../project/index.ts';
import { foldCase, UserError } from '../../util/index.ts';
import { tidyPath } from '../records/mentions.ts';
import { shownPath } from '../store/scan.ts';
import { aliasOf, byDate, type Catalog, type Entry } from './catalog.ts';

const CHOICES_SHOWN = 5;

/** The one file that a selector names: its id, its path, or a unique start or end of its id. */
export function selectEntry(catalog: Catalog, selector: string): Entry {
  const wanted = foldCase(tidyPath(selector.trim()));
  // Answers show private state by its real place in the git folder.
  const path = `/${wanted}`.replace(
    /^.*\/mixai\/(?:projects\/[^/]+\/)?(?=decisions|notes|inbox|handoffs|tasks|archive)/,
    '/local/',
  );
  const isPath = (file: string): boolean =>
    path.endsWith(`/${foldCase(file.replace(/^local\/(?:personal|worktrees\/[^/]+)\//, ''))}`);
  const isPart = (id: string): boolean => id.startsWith(wanted) || id.endsWith(wanted);
  const files = wanted ? catalog.entries.filter(({ source }) => source.slice === 0) : [];
  const tests: ((id: string, file: string) => boolean)[] = [
    (id) => id === wanted.replace(/\.md$/, ''),
    (id) => wanted.startsWith('private-') && aliasOf(id) === wanted,
    (_, file) => isPath(file),
    // A handoff's transcript and a task's entries share its id's start, and must not make it ambiguous.
    (id) => !id.includes('/') && isPart(id),
    isPart,
  ];
  for (const test of tests) {
    const found = files.filter(({ summary }) => test(foldCase(summary.id), summary.file));
    const isSharedCopy = (file: string): boolean =>
      file.startsWith('handoffs/') && found.some(({ summary }) => summary.file === `local/${file}`);
    const kept = found.filter(({ summary }) => summary.place !== 'archive' && !isSharedCopy(summary.file));
    const [only, rival] = kept.length > 0 ? kept : found;
    if (only && !rival) return only;
    if (only) throw ambiguous(selector, found);
  }
  const damaged = wanted && catalog.damaged.find(({ file }) => foldCase(file).includes(wanted) || isPath(file));
  if (damaged) throw new UserError(`${damaged.file} is damaged: ${damaged.problem}.`, 'Mend it in an editor.');
  throw new UserError(`No record has the id "${selector}".`, 'Find it with "mixai search" or "mixai memory list".');
}

export function selectRecord(project: Project, catalog: Catalog, selector: string): Entry {
  const entry = selectEntry(catalog, selector);
  const { id, kind, file } = entry.summary;
  if (kind === 'record') return entry;
  throw new UserError(
    `${id} is no record: its type is ${kind}.`,
    `Name a record, or change ${shownPath(project, file)} by hand.`,
  );
}

function ambiguous(selector: string, found: Entry[]): UserError {
  const summaries = found.map(({ summary }) => summary).sort((a, b) => byDate(b, a));
  const names = summaries.slice(0, CHOICES_SHOWN).map(({ file }) => `\n  ${file}`);
  return new UserError(
    `"${selector}" could be any of ${found.length}:${names.join('')}${found.length > CHOICES_SHOWN ? '\n  …' : ''}`,
    'Give more of the id, or the path.',
  );
}
