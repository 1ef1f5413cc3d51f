import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { applyPlan, type Change, describePlan } from '../../edits/index.ts';
import { createStoreFile, type Project, projectPath, storePath, withLock } from '../../project/index.ts';
import { isInside, realPath, UserError } from '../../util/index.ts';
import { type GraphGrowth, mergeGraph } from '../graph/merge.ts';
import type { ImportContents, Skip } from './importer.ts';
import { IMPORTERS, type ImportSource } from './registry.ts';
import { type ImportedRecord, saveIncoming } from './save.ts';

export interface ImportOptions {
  /** Absolute, or from the working folder. */
  path?: string;
  projectIds?: string[];
  dryRun?: boolean;
}

export interface ImportReport {
  source: ImportSource;
  /** What was read: from the project's root, or absolute when outside it. */
  from: string[];
  dryRun: boolean;
  records: ImportedRecord[];
  /** What the graph gained. */
  graph: GraphGrowth;
  /** Files other than records and the graph's. */
  changes: Change[];
  skipped: { reason: string; items: string[] }[];
  cautions?: ImportContents['cautions'];
}

/** Brings in what another tool remembers of this project. The source is only read, and a second run adds nothing. */
export async function importMemory(
  project: Project,
  source: ImportSource,
  options: ImportOptions = {},
): Promise<ImportReport> {
  const { projectIds = [], dryRun = false } = options;
  const path = options.path === undefined ? undefined : realPath(resolve(project.host.cwd, options.path));
  if (path && !existsSync(path)) throw new UserError(`${options.path} does not exist.`, 'Check the path.');
  const skipped = new Map<string, string[]>();
  const skip: Skip = (item, reason) => {
    if (!skipped.get(reason)?.push(item)) skipped.set(reason, [item]);
  };
  const read = await IMPORTERS[source]();
  const contents = await read({ project, path, projectIds, skip });
  const save = (): ReturnType<typeof saveContents> => saveContents(project, source, contents, skip, dryRun);
  return {
    source,
    from: contents.from.map((each) => (isInside(project.root, each) ? projectPath(project, each) || '.' : each)),
    dryRun,
    ...(await (dryRun ? save() : withLock(project, 'import', save))),
    skipped: Array.from(skipped, ([reason, items]) => ({ reason, items })),
    cautions: contents.cautions,
  };
}

async function saveContents(
  project: Project,
  source: ImportSource,
  { records = [], graph = { entities: [], relations: [] }, files = [], plan = [] }: ImportContents,
  skip: Skip,
  dryRun: boolean,
): Promise<Pick<ImportReport, 'records' | 'graph' | 'changes'>> {
  if (!dryRun) applyPlan(project, plan);
  const growth = await mergeGraph(project, graph, {
    dryRun,
    onOtherType: ({ name, entityType }) =>
      skip(`${name} (${entityType})`, 'a second type for an entity, which keeps its first'),
    onDeleted: (name, tombstone) =>
      skip(
        `${name} (${projectPath(project, storePath(project, tombstone))})`,
        'an entity that you deleted, with its relations; remove that file to import it again',
      ),
  });
  const withText = records.filter(({ key, text, title }) => {
    const hasText = Boolean(text.trim() || title?.trim());
    if (!hasText) skip(key, 'no text');
    return hasText;
  });
  const imported = await saveIncoming(project, source, withText, { dryRun, skip });
  const fresh = files.filter(({ path }) => !existsSync(storePath(project, path)));
  if (!dryRun) for (const { path, text } of fresh) createStoreFile(project, path, text);
  const created = fresh.map(
    ({ path }): Change => ({ path: projectPath(project, storePath(project, path)), action: 'create' }),
  );
  return { records: imported, graph: growth, changes: [...describePlan(project, plan), ...created] };
}
