import { lstatSync } from 'node:fs';
import { join, posix } from 'node:path';
import { gitList, headCommit } from '../../git/index.ts';
import {
  type OtherWorktree,
  otherWorktrees,
  PERSONAL,
  type Project,
  personalFolder,
  projectPath,
  readJournal,
  rewriteJournal,
  worktreeFolderOf,
} from '../../project/index.ts';
import { isSymbolicLink, listFolder, shortHash, unlessSkipped } from '../../util/index.ts';
import { type Source, sourcesOf } from './scan.ts';

const RECORD_FOLDERS = ['decisions', 'notes'];
const JOURNAL = 'cache/worktrees.jsonl';
const KEPT_ANSWERS = 30;

/** The record files of a store, relative to it. Links are never followed. */
function recordFiles(store: string): string[] {
  const under = (folder: string): string[] =>
    listFolder(join(store, folder)).flatMap((entry) => {
      if (entry.name.startsWith('.')) return [];
      return entry.isDirectory() ? under(`${folder}/${entry.name}`) : entry.isFile() ? `${folder}/${entry.name}` : [];
    });
  return RECORD_FOLDERS.filter((folder) => !isSymbolicLink(join(store, folder))).flatMap(under);
}

function sourcesIn(store: string, files: string[], prefix: string): Source[] {
  return files.flatMap((file) => {
    const stats = lstatSync(join(store, file), { throwIfNoEntry: false });
    return stats ? sourcesOf(`${prefix}/${file}`, stats) : [];
  });
}

/** A record that both branches had, and that this one forgot or compacted, is not new in the other. */
function withoutDeleted(project: Project, other: Project, files: string[]): string[] {
  const [ours, theirs] = [headCommit(project), headCommit(other)];
  if (!ours || !theirs) return files;
  const key = shortHash([ours, theirs, ...files].join('\n'), 16);
  const answers = readJournal(project, JOURNAL);
  let deleted = answers.find((answer) => answer.key === key)?.deleted as string[] | undefined;
  if (!Array.isArray(deleted)) {
    const store = projectPath(project, project.store);
    const diff = ['diff-index', '-z', '--name-only', '--no-renames', '--diff-filter=D', '--merge-base', theirs];
    const paths = gitList(project, [...diff, '--', ...RECORD_FOLDERS.map((folder) => `${store}/${folder}`)]);
    deleted = (paths ?? []).map((path) => posix.basename(path));
    rewriteJournal(project, JOURNAL, [...answers.slice(-KEPT_ANSWERS), { key, deleted }]);
  }
  const gone = new Set(deleted);
  return files.filter((file) => !gone.has(posix.basename(file)));
}

/** The user's personal records, and those that another worktree has and `own` lacks. */
export function scanOutside(project: Project, own: Source[]): Source[] {
  const attempt = (store: string, scan: () => Source[]): Source[] =>
    unlessSkipped(project.host, `the records in ${store}`, scan) ?? [];
  const personal = personalFolder(project);
  const others = otherWorktrees(project).filter((other) => other.project.store !== project.store);
  const known = new Set(others.length > 0 ? own.map(({ file }) => file.slice(file.lastIndexOf('/') + 1)) : []);
  const newIn = ({ branch, project: other }: OtherWorktree): Source[] => {
    const lacking = recordFiles(other.store).filter((file) => !known.has(file.slice(file.lastIndexOf('/') + 1)));
    const files = lacking.length > 0 ? withoutDeleted(project, other, lacking) : [];
    for (const file of lacking) known.add(posix.basename(file));
    return sourcesIn(other.store, files, worktreeFolderOf(branch));
  };
  return [
    ...attempt(personal, () => sourcesIn(personal, recordFiles(personal), PERSONAL)),
    ...others.flatMap((other) => attempt(other.project.store, () => newIn(other))),
  ];
}
