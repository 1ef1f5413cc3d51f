import { basename, join, resolve } from 'node:path';
import { git } from '../../../git/index.ts';
import { normalizeRemote } from '../../../project/index.ts';
import { isObject, realPath, toPosix, UserError } from '../../../util/index.ts';
import type { ImportContents, ImportRequest } from '../importer.ts';
import { listOf, type Row, readJson, rowsOf, textOf } from '../rows.ts';
import { ownGraph } from './graph.ts';
import { fromLongTerm, fromObservation, fromSession, fromSkill } from './records.ts';
import { dataFolderOf, readStores } from './stores.ts';

const ALIASES = '.project-aliases.json';

const projectOf = (row: Row): string => textOf(row.projectId ?? row.originProjectId);

/** Memorix keeps every project in one store: a database, JSON files, or an export of either. */
export async function readMemorix(request: ImportRequest): Promise<ImportContents> {
  const { project, skip } = request;
  const { env, home, cwd } = project.host;
  const path = request.path ?? realPath(resolve(cwd, env.MEMORIX_DATA_DIR || join(home, '.memorix', 'data')));
  const stores = await readStores(path, skip);
  if (stores.length === 0) {
    throw new UserError(`There is no Memorix data in ${path}.`, 'Give its data folder, its memorix.db or an export.');
  }
  const ids = projectIdsOf(request, dataFolderOf(path));
  const isOurs = (row: Row): boolean => ids.has(projectOf(row).toLowerCase());
  const own = (kind: string, rows: Row[]): Row[] =>
    rows.filter((row) => {
      const owner = projectOf(row) || 'unnamed';
      if (!isOurs(row))
        skip(`${kind} ${textOf(row.id)}`, `of the project ${owner}; if that is this one, add --project ${owner}`);
      else if (/\w/.test(JSON.stringify(row.attachments ?? '')))
        skip(`${kind} ${textOf(row.id)}`, "a record's attachments");
      return isOurs(row);
    });
  const records = stores.flatMap((store) => [
    ...own('observation', store.observations).map(fromObservation),
    ...own('session', store.sessions).map(fromSession),
    ...own('skill', store.skills).map(fromSkill),
    ...own('long-term memory', store.longTerm).map(fromLongTerm),
  ]);
  const graphs = stores.map((store) => ownGraph(store, isOurs, skip));
  const graph = {
    entities: graphs.flatMap(({ entities }) => entities),
    relations: graphs.flatMap(({ relations }) => relations),
  };
  return { from: stores.map((store) => store.path), records, graph };
}

/** What Memorix's versions call this project, in lower case: the remote's path, else the folder's name. */
function projectIdsOf({ project, projectIds, skip }: ImportRequest, dataFolder: string): Set<string> {
  const root = project.repository?.root ?? project.root;
  const url = project.repository && git(project, ['config', '--get', 'remote.origin.url']);
  const remote = url ? normalizeRemote(url) : undefined;
  const parts = remote?.split('/').slice(1);
  const derived = parts ? [parts.join('/'), parts.slice(-2).join('/')] : [basename(root), `local/${basename(root)}`];
  const ids = new Set([...projectIds, ...derived].map((id) => id.toLowerCase()));

  const aliases = readJson(join(dataFolder, ALIASES));
  for (const group of rowsOf(isObject(aliases) ? aliases.groups : undefined, ALIASES, skip)) {
    const names = [...listOf(group.canonical), ...listOf(group.aliases)].map((name) => name.toLowerCase());
    const isHere = listOf(group.rootPaths).some((path) => toPosix(path).toLowerCase() === toPosix(root).toLowerCase());
    if (isHere || names.some((name) => ids.has(name)) || normalizeRemote(textOf(group.gitRemote)) === remote) {
      for (const name of names) ids.add(name);
    }
  }
  return ids;
}
