import { posix } from 'node:path';
import { estimateTokens } from '../../ledger/index.ts';
import { listField, textField } from '../../markdown/index.ts';
import { type Project, readStoreFile, STORE_FOLDER } from '../../project/index.ts';
import type { Catalog } from '../catalog/catalog.ts';
import { readEntry } from '../records/read.ts';

export const ROUTER = 'ROUTER.md';
export const PATTERN_INDEX = 'patterns/INDEX.md';

const ROUTABLE = /^(?:ROUTER\.md|HEARTBEAT\.md|(?:context|patterns)\/(?!README\.md$).+)$/i;
const PAGE_IN_ROW = /(?<=`|\]\()[^`()\s]{1,200}\.md(?=[`)#])/g;

export interface Edge {
  /** A file of the store. */
  target: string;
  /** When to follow this link. */
  condition: string;
}

export interface RoutablePage {
  file: string;
  tokens: number;
  triggers: string[];
  description: string;
  edges: Edge[];
  /** What the tables of the router and of the pattern index say that it is for. */
  purposes: string[];
}

/** The cost of reading a file of the store, front matter included. */
export const fileTokens = (project: Project, file: string): number =>
  estimateTokens(readStoreFile(project, file) ?? '');

/** People write a target from the store, from the project's root or from the page. */
function resolveTarget(files: Set<string>, from: string, written: string): string | undefined {
  const path = written.trim().replaceAll('\\', '/').replace(/#.*/, '');
  const candidates = [path, path.replace(`${STORE_FOLDER}/`, ''), posix.join(posix.dirname(from), path)];
  return candidates.map((candidate) => posix.normalize(candidate)).find((candidate) => files.has(candidate));
}

function edgesOf(files: Set<string>, from: string, edges: unknown): Edge[] {
  return (Array.isArray(edges) ? edges : []).flatMap((edge: unknown) => {
    const fields = typeof edge === 'object' && edge ? (edge as Record<string, unknown>) : { target: edge };
    const target = resolveTarget(files, from, textField(fields, 'target') ?? '');
    return target ? { target, condition: textField(fields, 'condition') ?? '' } : [];
  });
}

function rowsOf(files: Set<string>, from: string, body: string): Edge[] {
  return (body.match(/^\|.*/gm) ?? []).flatMap((row) => {
    const cells = row.split(/(?<!\\)\|/).filter((cell) => !cell.includes('.md'));
    const targets = new Set(row.match(PAGE_IN_ROW)?.flatMap((path) => resolveTarget(files, from, path) ?? []));
    return [...targets].map((target) => ({ target, condition: cells.join(' ') }));
  });
}

/** The pages that a task may be sent to. The pointer is not one: every agent has it already. */
export function routablePages(project: Project, catalog: Catalog): RoutablePage[] {
  const entries = catalog.entries.filter(({ summary }) => summary.kind === 'page' && ROUTABLE.test(summary.file));
  const files = new Set(entries.map(({ summary }) => summary.file));
  const documents = entries.flatMap((entry) => {
    const document = readEntry(project, entry);
    return document ? { file: entry.summary.file, ...document } : [];
  });
  const rows = documents
    .filter(({ file }) => file === ROUTER || file === PATTERN_INDEX)
    .flatMap(({ file, body }) => rowsOf(files, file, body));
  return documents.map(({ file, data, title }) => ({
    file,
    tokens: fileTokens(project, file),
    triggers: listField(data, 'triggers'),
    description: `${title} ${textField(data, 'description') ?? ''}`,
    edges: edgesOf(files, file, data.edges),
    purposes: rows.filter(({ target }) => target === file).map(({ condition }) => condition),
  }));
}
