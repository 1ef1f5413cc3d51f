import { existsSync } from 'node:fs';
import { basename, resolve } from 'node:path';
import { confine, isFolder, isObject, UserError } from '../../util/index.ts';
import type { Graph } from '../graph/types.ts';
import type { ImportContents, ImportRequest, Skip } from './importer.ts';
import { type Row, readSourceText, unpack } from './rows.ts';

const FILE_NAMES = ['memory.jsonl', 'memory.json'];

/** The file of @modelcontextprotocol/server-memory. It knows no projects, so all of it is taken. */
export function readServerMemory({ project, path, skip }: ImportRequest): ImportContents {
  const configured = project.host.env.MEMORY_FILE_PATH;
  const given = path ?? (configured ? resolve(project.host.cwd, configured) : project.root);
  const file = isFolder(given) ? FILE_NAMES.map((name) => confine(given, name)).find(existsSync) : given;
  const text = file && readSourceText(file);
  if (!file || text === undefined) {
    throw new UserError(
      `There is no memory server file at ${given}.`,
      "Give the path in the server's MEMORY_FILE_PATH. Without that, it is memory.jsonl beside the server's dist/index.js.",
    );
  }
  const graph = parseGraphLines(text, basename(file), skip);
  if (text.trim() && graph.entities.length + graph.relations.length === 0) {
    throw new UserError(
      `${file} holds no entity or relation.`,
      "Give the memory server's file: one JSON object a line.",
    );
  }
  return { from: [file], graph };
}

/** Parses one JSON object per line. A list of them, or a saved `read_graph` result, is accepted too. */
export function parseGraphLines(text: string, name: string, skip: Skip): Graph {
  const graph: Graph = { entities: [], relations: [] };
  const whole = unpack(text);
  const listed =
    isObject(whole) && Array.isArray(whole.entities) ? [whole.entities, whole.relations ?? []].flat() : whole;
  const saved = Array.isArray(listed) ? listed : undefined;
  for (const [index, entry] of (saved ?? text.split('\n').map(unpack)).entries()) {
    if (typeof entry === 'string' && !entry.trim()) continue;
    if (!isObject(entry) || !addToGraph(graph, entry)) {
      skip(`${name}, ${saved ? 'entry' : 'line'} ${index + 1}`, 'neither an entity nor a relation');
    }
  }
  return graph;
}

/** Returns false when the row is neither an entity nor a relation. */
export function addToGraph(graph: Graph, { name, entityType, observations, from, to, relationType }: Row): boolean {
  if (typeof name === 'string') {
    const texts = [observations ?? []]
      .flat()
      .map((value) => (typeof value === 'string' ? value : JSON.stringify(value)));
    const type = typeof entityType === 'string' ? entityType : 'unknown';
    graph.entities.push({ name, entityType: type, observations: texts });
    return true;
  }
  if (typeof from !== 'string' || typeof to !== 'string' || typeof relationType !== 'string') return false;
  graph.relations.push({ from, to, relationType });
  return true;
}
