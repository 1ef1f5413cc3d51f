import { existsSync } from 'node:fs';
import { type Checker, checkDrift, type DriftReport } from '../drift/index.ts';
import { type Project, projectPath, readStoreFile, storePath } from '../project/index.ts';
import { listFolder, UserError } from '../util/index.ts';

export const MODES = ['code-repo', 'agent-memory'] as const;
export type Mode = (typeof MODES)[number];

export const POINTER_PAGE = 'AGENTS.md';
export const ROUTER = 'ROUTER.md';
export const HEARTBEAT = 'HEARTBEAT.md';
export const PATTERN_INDEX = 'patterns/INDEX.md';

const CONTEXT = ['architecture', 'stack', 'setup', 'conventions', 'decisions'].map((name) => `context/${name}.md`);
const GAP = /<!-- fill: /g;

/** The pages that a scaffold starts with, by their paths in the store. */
export function stockPages(mode: Mode): string[] {
  return [POINTER_PAGE, ROUTER, ...(mode === 'agent-memory' ? [HEARTBEAT] : []), ...CONTEXT, PATTERN_INDEX];
}

export const hasPage = (project: Project, page: string): boolean => Boolean(readStoreFile(project, page)?.trim());

export const shownPage = (project: Project, page: string): string => projectPath(project, storePath(project, page));

export function modeOf(project: Project): Mode {
  return existsSync(storePath(project, HEARTBEAT)) ? 'agent-memory' : 'code-repo';
}

export function requireScaffold(project: Project): void {
  if (!hasPage(project, ROUTER)) throw new UserError(`There is no ${shownPage(project, ROUTER)}.`, 'Run: mixai setup');
}

/** Every page that is kept up to date, as opposed to records, which tell of one moment. */
export function livingPages(project: Project): string[] {
  const under = (folder: string): string[] =>
    listFolder(storePath(project, folder)).flatMap((entry) => {
      const path = `${folder}/${entry.name}`;
      return entry.isDirectory() ? under(path) : entry.isFile() && /\.md$/i.test(path) ? [path] : [];
    });
  const top = [POINTER_PAGE, ROUTER, HEARTBEAT].filter((page) => hasPage(project, page));
  return [...top, ...under('context').sort(), ...under('patterns').sort()];
}

/** The drift of the scaffold alone. The user's own instruction files can take far longer, and are not setup's doing. */
export function checkPages(project: Project, checkers: Checker[]): Promise<DriftReport> {
  return checkDrift(project, checkers, { files: livingPages(project).map((page) => storePath(project, page)) });
}

/** The pages that still ask for something to be filled in, from the project's root. */
export function unfilledPages(project: Project): { path: string; gaps: number }[] {
  return livingPages(project)
    .map((page) => ({ path: shownPage(project, page), gaps: readStoreFile(project, page)?.match(GAP)?.length ?? 0 }))
    .filter(({ gaps }) => gaps > 0);
}

/** The date for `last_updated`. */
export const today = (project: Project): string => project.host.now().toISOString().slice(0, 10);
