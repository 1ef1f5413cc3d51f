import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Drift } from '../code/index.ts';
import { git } from '../git/index.ts';
import { citedFiles, toCitedCode, withDrift } from '../memory/index.ts';
import type { Project } from '../project/index.ts';
import { isInside, plural, unique } from '../util/index.ts';
import { type FoundPassage, passageOf } from './hits.ts';

const MAX_FILES = 6;

/** A file that a passage is about. `since` is in seconds. */
interface CitedFile {
  path: string;
  since: number;
  /** True when the conversation edited the file, so that the next commit is taken to be its own. */
  isEdited: boolean;
}

/** The files that the passage edits or names, and then those that its turn edited. */
function filesOf(project: Project, found: FoundPassage): CitedFile[] {
  const { passages, number, kept } = found;
  const { text, edited, at } = passageOf(found);
  const allEdited = unique(passages.flatMap((passage) => passage.edited));
  const named = citedFiles(text).map((file) => allEdited.find((path) => `/${path}`.endsWith(`/${file}`)) ?? file);
  const start = passages.findLastIndex(({ role }, index) => role === 'user' && index <= number);
  const end = passages.findIndex(
    ({ role, step }, index) => role === 'user' && index > number && step !== passages[start]?.step,
  );
  const ofTurn = passages.slice(Math.max(0, start), end < 0 ? undefined : end).flatMap((passage) => passage.edited);
  const isHere = (path: string): boolean =>
    !/^(?:[~/]|\w:)/.test(path) && isInside(project.root, join(project.root, path));
  return unique([...edited, ...named, ...ofTurn])
    .filter(isHere)
    .slice(0, MAX_FILES)
    .map((path) => {
      const edit = kept.steps.findLast((step) => step.kind === 'edit' && step.path === path && !step.error);
      const time = Date.parse((edit ? edit.at : at) ?? '') || Date.parse(kept.header.updatedAt);
      return { path, since: Math.floor(time / 1000), isEdited: edit !== undefined };
    });
}

/** The times of the commits that changed each file, from one walk of the history. */
function commitTimes(project: Project, files: CitedFile[]): Map<string, number[]> {
  const times = new Map(files.map(({ path }): [string, number[]] => [path, []]));
  if (times.size === 0 || !project.repository) return times;
  const since = Math.min(...files.map((file) => file.since));
  const paths = [...times.keys()].map((path) => `:(literal)${path}`);
  const options = ['-z', '--name-only', '--relative', '--no-renames', '--format=%x01%at', `--max-age=${since}`];
  for (const commit of git(project, ['log', ...options, '--', ...paths])?.split('\x01') ?? []) {
    const [time, ...names] = commit.split('\0');
    for (const name of names) times.get(name.replace(/^\n/, ''))?.push(Number(time));
  }
  return times;
}

/** For each passage, how the code that it is about has changed since. */
export async function movedOn(project: Project, all: FoundPassage[]): Promise<Drift[][]> {
  const named = all.map((found) => filesOf(project, found));
  const times = commitTimes(project, named.flat());
  const touched = named.map((files) =>
    files.flatMap(({ path, since, isEdited }) => {
      const commits = (times.get(path) ?? []).filter((time) => time >= since).length;
      const isMissing = !existsSync(join(project.root, path));
      return commits > 0 ? { path, later: commits - Number(isEdited), isMissing } : [];
    }),
  );
  const missing = touched.map((files) => files.flatMap(({ path, isMissing }) => (isMissing ? path : [])));
  const lost = await withDrift(
    project,
    missing.map((paths) => [{}, toCitedCode(paths, '')]),
  );
  const toDrift = ({ path, later }: { path: string; later: number }): Drift => ({
    text: path,
    status: 'changed',
    message: `${path} has changed in ${plural(later, 'later commit')}`,
  });
  return touched.map((files, index) => [
    ...(lost[index]?.drift ?? []),
    ...files.filter(({ later, isMissing }) => later > 0 && !isMissing).map(toDrift),
  ]);
}
