import { existsSync, statSync } from 'node:fs';
import { resolve } from 'node:path';
import picomatch from 'picomatch';
import { instructionPlaces } from '../../agents/index.ts';
import { latestHandoff } from '../../memory/index.ts';
import { type Project, projectPath, readStoreFile, resolveInProject } from '../../project/index.ts';
import {
  asUserError,
  dig,
  escapeRegExp,
  expandHome,
  hasTooManyWildcards,
  lazy,
  listFolder,
  realPath,
  resolveInside,
  UserError,
  unique,
  unlessFailed,
} from '../../util/index.ts';
import { foldersUpFrom, isForeign, isUnder, nameOf, skillFolderOf } from '../paths.ts';
import type { LiveRecords } from '../repo/records.ts';
import { MAX_SOURCE_BYTES, type Snapshot } from '../repo/snapshot.ts';
import { notesAt } from './agent-notes.ts';
import type { PageKind, PageSource } from './page.ts';

const LIVING_PAGE = /^(?:(?:ROUTER|AGENTS|HEARTBEAT)\.md|(?:context|patterns)\/.+\.md)$/i;
const MARKDOWN = /\.(?:mdc?|mdx|markdown)$/i;

type Kinds = [RegExp, PageKind][];

const agentsKinds = lazy(async (): Promise<Kinds> => {
  const { files, overrides, ruleFolders, skillFolders } = await instructionPlaces();
  const anyOf = (paths: string[]): string => `(?:${unique(paths).map(escapeRegExp).join('|')})`;
  return [
    [new RegExp(`(?:^|/)${anyOf(skillFolders)}/.+\\.md$`, 'i'), 'skill'],
    // Deeper down, a `claude.md` in lower case is a page about that agent.
    [new RegExp(`(?:^|/)${anyOf([...files, ...overrides])}$`), 'instructions'],
    [
      new RegExp(`^${anyOf(files)}$|(?:^|/)(?:${anyOf(ruleFolders)}/.+\\.mdc?|\\.agents/[^/]+\\.md)$`, 'i'),
      'instructions',
    ],
  ];
});

/** Instruction files here are shipped to other projects, and describe those. */
const FOR_OTHER_PROJECTS =
  /(?:^|\/)(?:(?:\w+[_-])?templates|template|assets|examples?|starters?|boilerplates?|skills)\//i;

/** Matches a project's archive folder, which is history. Deeper down, `archive` may be a package. */
const ARCHIVED = /^(?:docs?\/|\.[^/]+\/)?[._]?archive[ds]?\//i;

function classify(path: string, store: string, kinds: Kinds): PageSource | undefined {
  const scaffold = [store, '.mex'].find((folder) => isUnder(folder, path));
  if (scaffold !== undefined) {
    const inner = path.slice(scaffold.length + 1);
    if (/^(?:handoffs\/|HANDOFF\.md$)/.test(inner)) return { path, kind: 'handoff' };
    if (/^(?:decisions|notes)\//.test(inner)) return { path, kind: 'record' };
    return LIVING_PAGE.test(inner) ? { path, kind: 'scaffold', scaffold } : undefined;
  }
  if (ARCHIVED.test(path)) return undefined;
  const kind = kinds.find(([pattern]) => pattern.test(path))?.[1];
  return kind && { path, kind: FOR_OTHER_PROJECTS.test(path) ? 'skill' : kind };
}

/** The store is listed from the disk, since git may ignore it. */
function storeFiles(project: Project, folder: string, depth: number): string[] {
  return listFolder(folder).flatMap((entry) => {
    const path = resolve(folder, entry.name);
    if (!entry.isDirectory()) return [projectPath(project, path)];
    return depth > 0 || /^(?:context|patterns|decisions)$/.test(entry.name) ? storeFiles(project, path, depth + 1) : [];
  });
}

/** A CLAUDE.md that links to an AGENTS.md is that page, and is checked once. */
function isAlias(project: Project, snapshot: Snapshot, path: string, kinds: Kinds): boolean {
  if (!snapshot.opaque.has(path)) return false;
  try {
    const real = resolveInside(project.root, path);
    const target = real && projectPath(project, real);
    return Boolean(
      target &&
        target !== path &&
        snapshot.files.includes(target) &&
        classify(target, projectPath(project, project.store), kinds),
    );
  } catch (error) {
    // A loop of links is reported when the page is read.
    if (asUserError(error)) return false;
    throw error;
  }
}

/** The files of a commit that could be pages, or that are pages now. */
export async function pagesAt(project: Project, snapshot: Snapshot, current: PageSource[]): Promise<PageSource[]> {
  const [store, isLeftOut] = [projectPath(project, project.store), leftOutOf(project, snapshot)];
  const kinds = await agentsKinds();
  const known = new Map(current.map((source) => [source.path, source]));
  return snapshot.files
    .filter((path) => !snapshot.opaque.has(path))
    .flatMap((path) => known.get(path) ?? (MARKDOWN.test(path) ? classify(path, store, kinds) : undefined) ?? [])
    .filter((page) => known.has(page.path) || !isLeftOut(page));
}

function exclusionsOf({ settings }: Project): (path: string) => boolean {
  const { exclude } = settings.check;
  const slowGlob = exclude.find(hasTooManyWildcards);
  if (slowGlob)
    throw new UserError(`"${slowGlob}" in check.exclude has too many wildcards.`, 'Write it as several globs.');
  return picomatch(
    exclude.flatMap((glob) => [glob, `${glob.replace(/\/$/, '')}/**`]),
    { dot: true },
  );
}

export async function discoverRecords(project: Project): Promise<LiveRecords | undefined> {
  if (!['decisions', 'notes'].some((folder) => listFolder(resolve(project.store, folder)).length > 0)) return undefined;
  return new (await import('../repo/records.ts')).LiveRecords(project, exclusionsOf(project));
}

/** The files and folders that a sync copied. Each is checked at its source, where a fix lasts. */
function syncedCopies(project: Project): Set<unknown> {
  const copyIn = (name: string): unknown =>
    unlessFailed(() => dig(JSON.parse(readStoreFile(project, `synced/${name}`) ?? ''), 'copy'));
  const copies = listFolder(resolve(project.store, 'synced')).map(({ name }) => copyIn(name));
  return new Set(copies.filter((copy) => dig(copy, 'entry') === undefined).map((copy) => dig(copy, 'path')));
}

/** The skills that an installer copied from elsewhere, by its lock file. An update would undo any repair. */
function installedSkills(snapshot: Snapshot): Set<string> {
  const [lock] = snapshot.read(['skills-lock.json'], MAX_SOURCE_BYTES);
  const skills = typeof lock === 'string' ? unlessFailed(() => dig(JSON.parse(lock), 'skills')) : undefined;
  return new Set(Object.keys(skills ?? {}).filter((name) => dig(skills, name, 'sourceType') !== 'local'));
}

/** Returns a test for the pages that a check reads only when they are named. */
function leftOutOf(project: Project, snapshot: Snapshot): (page: PageSource) => boolean {
  const [isExcluded, copies, installed] = [exclusionsOf(project), syncedCopies(project), installedSkills(snapshot)];
  return (page) =>
    isForeign(page.path) ||
    isExcluded(page.path) ||
    (page.kind === 'skill' && installed.has(nameOf(skillFolderOf(page)))) ||
    foldersUpFrom(page.path).some((step) => copies.has(step));
}

/** What a check reads when no file is named. */
export async function discoverPages(
  project: Project,
  snapshot: Snapshot,
  records?: LiveRecords,
): Promise<PageSource[]> {
  const store = projectPath(project, project.store);
  const kinds = await agentsKinds();
  const stored = storeFiles(project, project.store, 0).filter((path) => MARKDOWN.test(path));
  const decisions = new Set(stored.filter((path) => isUnder(`${store}/decisions`, path)));
  for (const path of records?.standing.retired ?? []) decisions.delete(path);
  const notes = (records?.standing.anchoredNotes ?? []).map((path): PageSource => ({ path, kind: 'note' }));
  // A report is posted, and a baseline is committed, so neither may quote a private handoff.
  const handoff = latestHandoff(project, 'shared')?.path;
  const isExcluded = exclusionsOf(project);
  const isLeftOut = leftOutOf(project, snapshot);
  return unique([...stored, ...(handoff ? [handoff] : []), ...snapshot.files])
    .flatMap((path) => classify(path, store, kinds) ?? [])
    .filter((page) => !isLeftOut(page) && !isAlias(project, snapshot, page.path, kinds))
    .filter(({ path, kind }) => (kind === 'record' ? decisions.has(path) : kind !== 'handoff' || path === handoff))
    .concat(notes.filter(({ path }) => !isExcluded(path)));
}

/** The files that the user named, from the working directory. A folder stands for the markdown in it. */
export async function namedPages(project: Project, snapshot: Snapshot, names: string[]): Promise<PageSource[]> {
  const kinds = await agentsKinds();
  const store = projectPath(project, project.store);
  const notes = new Map<string, PageSource>();
  const inside = new Map<string, string>();
  for (const name of names) {
    const full = resolve(realPath(project.host.cwd), expandHome(name, project.host.home));
    const real = resolveInProject(project, full);
    if (real) inside.set(name, real);
    else for (const note of await notesAt(project, full, name)) notes.set(note.path, note);
  }
  const paths = [...inside].flatMap(([name, real]) => {
    const path = projectPath(project, real);
    if (existsSync(real) && !statSync(real).isDirectory()) return [path];
    // A Windows shell leaves `docs/*.md` for the program to expand.
    const matches = existsSync(real) ? (file: string): boolean => isUnder(path, file) : picomatch(path, { dot: true });
    const found = snapshot.files.filter((file) => MARKDOWN.test(file) && matches(file));
    if (found.length > 0) return found;
    throw new UserError(
      `${name} ${existsSync(real) ? 'holds no markdown' : 'does not exist'}.`,
      'Check the path and its letter case.',
    );
  });
  const pages = unique(paths).map((path): PageSource => classify(path, store, kinds) ?? { path, kind: 'document' });
  return [...pages, ...notes.values()];
}
