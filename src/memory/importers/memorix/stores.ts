import { existsSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { confine, isFolder, isObject, listFolder, UserError } from '../../../util/index.ts';
import type { Graph } from '../../graph/types.ts';
import type { Skip } from '../importer.ts';
import { type Row, readJson, readSourceText, readTables, rowsOf, unpack } from '../rows.ts';
import { addToGraph, parseGraphLines } from '../server-memory.ts';

/** One database, JSON folder or export, with every project that it holds. */
export interface Store {
  path: string;
  observations: Row[];
  sessions: Row[];
  skills: Row[];
  longTerm: Row[];
  graph: Graph;
}

const DATABASE = 'memorix.db';
const OBSERVATIONS = 'observations.json';
const TABLES = [
  'observations',
  'sessions',
  'mini_skills',
  'long_term_memories',
  'graph_entities',
  'graph_relations',
] as const;

/** The folder that holds the data, given that folder, its parent `.memorix` or a file in it. */
export function dataFolderOf(path: string): string {
  if (!isFolder(path)) return dirname(path);
  return isFolder(join(path, 'data')) ? join(path, 'data') : path;
}

export async function readStores(path: string, skip: Skip): Promise<Store[]> {
  const folder = dataFolderOf(path);
  if (!isFolder(path) && basename(path) !== OBSERVATIONS) {
    if (!existsSync(path)) return [];
    return [/\.json$/i.test(path) ? readExport(path, skip) : await readSqlite(path, skip)];
  }
  if (isFolder(path) && existsSync(join(folder, DATABASE))) {
    if (existsSync(join(folder, OBSERVATIONS)))
      skip(OBSERVATIONS, `replaced by ${DATABASE}; give its path to import it anyway`);
    return [await readSqlite(confine(folder, DATABASE), skip)];
  }
  // Versions 0.6 to 0.9.5 kept a subfolder for each project.
  const subfolders = listFolder(folder).filter((entry) => entry.isDirectory() && !entry.name.startsWith('.'));
  return [folder, ...subfolders.map(({ name }) => join(folder, name))]
    .filter((each) => existsSync(join(each, OBSERVATIONS)) || existsSync(join(each, 'graph.jsonl')))
    .map((each) => readJsonFolder(each, skip));
}

async function readSqlite(path: string, skip: Skip): Promise<Store> {
  const tables = await readTables(path, TABLES, skip);
  if (!tables.observations) throw new UserError(`${path} has no observations table.`, `Give Memorix's ${DATABASE}.`);
  const graph: Graph = { entities: [], relations: [] };
  for (const row of [...(tables.graph_entities ?? []), ...(tables.graph_relations ?? [])]) {
    const fields = { ...row, observations: unpack(row.observations), from: row.from_entity, to: row.to_entity };
    if (!addToGraph(graph, fields)) skip('a row of the graph', 'neither an entity nor a relation');
  }
  const { observations, sessions = [], mini_skills: skills = [], long_term_memories: longTerm = [] } = tables;
  return { path, observations, sessions, skills, longTerm, graph };
}

function readJsonFolder(path: string, skip: Skip): Store {
  const rows = (name: string): Row[] => rowsOf(readJson(confine(path, name)), name, skip);
  const archived = rows('observations.archived.json').map((row) => ({ ...row, status: 'archived' }));
  return {
    path,
    observations: [...archived, ...rows(OBSERVATIONS)],
    sessions: rows('sessions.json'),
    skills: rows('mini-skills.json'),
    longTerm: [],
    graph: parseGraphLines(readSourceText(confine(path, 'graph.jsonl')) ?? '', 'graph.jsonl', skip),
  };
}

function readExport(path: string, skip: Skip): Store {
  const content = readJson(path);
  const file = Array.isArray(content) ? { observations: content } : content;
  if (!isObject(file) || !Array.isArray(file.observations)) {
    throw new UserError(
      `${path} has no list of observations.`,
      "Give a memorix_transfer export, or Memorix's data folder.",
    );
  }
  const rows = (key: string): Row[] =>
    rowsOf(file[key], key, skip).map((row) => ({ projectId: file.projectId, ...row }));
  const graph = { entities: [], relations: [] };
  return { path, observations: rows('observations'), sessions: rows('sessions'), skills: [], longTerm: [], graph };
}
