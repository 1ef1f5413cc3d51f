import { BranchHistory } from '../git/index.ts';
import { dateField, type FrontMatter, parseFrontMatter, splitSections, textField } from '../markdown/index.ts';
import { listStoreFolder, Merges, type Project, readStoreFile, worktreeName } from '../project/index.ts';
import { groupBy, uniqueBy, unlessSkipped } from '../util/index.ts';
import { handoffSections } from './handoff-sections.ts';
import { shownPath } from './store/scan.ts';

/** A handoff is written to `local`. Sharing puts a masked copy in `shared`. */
export type HandoffPlace = 'local' | 'shared';

export interface StoredHandoff {
  id: string;
  /** The HANDOFF.md, relative to the project root. */
  path: string;
  title: string;
  date: Date;
  branch?: string;
  /** The id of the agent whose work it is. */
  by?: string;
  /** The conversation, or else the task, that it was made from. */
  session?: string;
  task?: string;
  /** The handoff that its work started from. */
  parent?: string;
  /** A fork's checkpoint never becomes its branch's latest. */
  isFork: boolean;
  isPrivate: boolean;
  /** The shared copy of this private handoff, if this checkout has one. Masking may have changed its id. */
  sharedCopy?: StoredHandoff;
  data: FrontMatter;
  body: string;
}

/** Relative to the store. */
export function handoffFolder(id: string, place: HandoffPlace): string {
  return `${place === 'local' ? 'local/' : ''}handoffs/${id}`;
}

export const handoffFile = (id: string, place: HandoffPlace): string => `${handoffFolder(id, place)}/HANDOFF.md`;

/** Throws, naming the line, when the front matter is damaged. */
function parseHandoff(id: string, path: string, text: string, isPrivate: boolean): StoredHandoff {
  const { data, body, problem } = parseFrontMatter(text);
  if (problem) throw new Error(`line ${problem.line}: ${problem.message}`);
  return {
    id,
    path,
    title: splitSections(body)[0]?.heading || id,
    date: dateField(data, 'date') ?? dateField({ date: id.slice(0, 10) }, 'date') ?? new Date(0),
    branch: textField(data, 'branch'),
    by: textField(data, 'by'),
    session: textField(data, 'session'),
    task: textField(data, 'task'),
    parent: textField(data, 'parent'),
    isFork: textField(data, 'fork')?.toLowerCase() === 'true',
    isPrivate,
    data,
    body,
  };
}

/** One checkpoint, by default the private one if there are both. A damaged one is reported, and counts as missing. */
export function readHandoff(project: Project, id: string, place?: HandoffPlace): StoredHandoff | undefined {
  if (!place) return readHandoff(project, id, 'local') ?? readHandoff(project, id, 'shared');
  const path = shownPath(project, handoffFile(id, place));
  return unlessSkipped(project.host, path, () => {
    const text = readStoreFile(project, handoffFile(id, place));
    return text === undefined ? undefined : parseHandoff(id, path, text, place === 'local');
  });
}

/** The random end of an id, which sharing keeps. */
export const handoffSuffix = (id: string): string => id.slice(id.lastIndexOf('-') + 1);

function isCopyOf(original: StoredHandoff, { id, date }: StoredHandoff): boolean {
  const isSameMoment = date.getTime() === original.date.getTime();
  return id === original.id || (isSameMoment && handoffSuffix(id) === handoffSuffix(original.id));
}

/** A private handoff hides its shared copy, which says less. */
function withoutCopies(handoffs: StoredHandoff[]): StoredHandoff[] {
  const shared = handoffs.filter(({ isPrivate }) => !isPrivate);
  const originals = handoffs
    .filter(({ isPrivate }) => isPrivate)
    .map((original) => ({ ...original, sharedCopy: shared.find((one) => isCopyOf(original, one)) }));
  return [...originals, ...shared.filter((one) => !originals.some(({ sharedCopy }) => sharedCopy === one))];
}

/** Checkpoints by recorded time, newest first. Ids start with the day, so only the days asked for are read. */
export function* handoffsNewestFirst(project: Project, only?: HandoffPlace): Generator<StoredHandoff> {
  const places: HandoffPlace[] = only ? [only] : ['local', 'shared'];
  const listed = places.flatMap((place) =>
    listStoreFolder(project, handoffFolder('', place)).map(({ name: id }) => ({ id, place })),
  );
  const byDay = groupBy(listed, ({ id }) => /^\d{4}-\d\d-\d\d/.exec(id)?.[0] ?? '');
  for (const day of [...byDay.keys()].sort().reverse()) {
    const handoffs = (byDay.get(day) ?? []).flatMap(({ id, place }) => readHandoff(project, id, place) ?? []);
    yield* withoutCopies(handoffs).sort((a, b) => b.date.getTime() - a.date.getTime() || b.id.localeCompare(a.id));
  }
}

/** Of handoffs that are given newest first, the one that each branch's work builds on. */
export function latestOfEachBranch(handoffs: StoredHandoff[]): Set<StoredHandoff> {
  const withoutForks = handoffs.filter(({ isFork }) => !isFork);
  return new Set(uniqueBy(withoutForks, ({ branch }) => branch));
}

/** Returns a test for handoffs of the checked-out branch. On a detached HEAD, private ones belong to one worktree. */
export function isOfThisBranch(
  project: Project,
  history = new BranchHistory(project),
): (handoff: StoredHandoff) => boolean {
  const { current, isHere } = history;
  const isOfThisWorktree = ({ isPrivate, data }: StoredHandoff): boolean =>
    !isPrivate || textField(data, 'worktree') === worktreeName(project);
  return (handoff) => isHere(handoff) && (current !== undefined || isOfThisWorktree(handoff));
}

/** The files that a handoff's text lists as changed. */
export const changedFilesIn = (body: string): string[] => handoffSections(body).files.match(/(?<=^- `)[^`]+/gm) ?? [];

export function isMergedHandoff({ isMerged }: Merges, handoff: StoredHandoff): boolean {
  const sharedFile = handoff.isPrivate ? handoff.sharedCopy?.path : handoff.path;
  return isMerged({ ...handoff, sharedFile, changedFiles: () => changedFilesIn(handoff.body) });
}

/** The checkpoint that this branch's work builds on. There is none once that work has been merged. */
export function latestHandoff(project: Project, only?: HandoffPlace): StoredHandoff | undefined {
  const merges = new Merges(project);
  const isHere = isOfThisBranch(project, merges.history);
  for (const handoff of handoffsNewestFirst(project, only)) {
    if (isHere(handoff) && !handoff.isFork) return isMergedHandoff(merges, handoff) ? undefined : handoff;
  }
  return undefined;
}

/** A checkpoint's body with nothing left out: one of format 1 has a FULL.md when HANDOFF.md could not hold it all. */
export function wholeHandoff(project: Project, handoff: StoredHandoff): string {
  return readStoreFile(project, `handoffs/${handoff.id}/FULL.md`) ?? handoff.body;
}
