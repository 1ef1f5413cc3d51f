import { parseAnchor } from '../code/index.ts';
import { discoverPages, folderOf, isUnder, type Snapshot } from '../drift/index.ts';
import { parseFrontMatter } from '../markdown/index.ts';
import {
  checkRecords,
  citedFiles,
  isRetired,
  type MemoryRecord,
  opensWithTitle,
  readGraph,
  surveyMemory,
} from '../memory/index.ts';
import { type Project, projectPath } from '../project/index.ts';
import { withoutPrivate, withoutPrivateDeep } from '../secrets/index.ts';
import { groupBy, MEBIBYTE, pick, unique } from '../util/index.ts';
import { troubleOf } from './health.ts';
import { limitOf, type Omissions } from './limits.ts';
import type { Finding, Graph, Item, RecordItem, Trouble, View } from './model.ts';
import { FileTree } from './tree.ts';

type Knowledge = Pick<View, 'tree' | 'records' | 'pages' | 'inbox' | 'graph'>;

const WORST_FIRST: Trouble[] = ['broken', 'contradicted', 'stale'];

const isCurrent = ({ supersededBy, status }: MemoryRecord): boolean => !supersededBy && !isRetired(status);

function troublesOf(findings: Finding[], more: (Trouble | false)[] = []): Trouble[] {
  const found = [...findings.map(troubleOf), ...more];
  return WORST_FIRST.filter((trouble) => found.includes(trouble));
}

/** A title that was cut from the first line is replaced by that whole line, which the body then need not repeat. */
function titled({ title, body }: MemoryRecord): Pick<Item, 'title' | 'body'> {
  const [opening = ''] = body.split(/\n\s*\n/, 1);
  const isHeadline = opensWithTitle(opening, title) && opening.length <= 160 && !opening.includes('\n');
  return isHeadline ? { title: opening, body: body.slice(opening.length).trim() } : { title, body };
}

function toRecordItem(record: MemoryRecord, tree: FileTree, findings: Finding[], rivals: string[]): RecordItem {
  const { place, rule } = record;
  const cited = unique([
    ...(record.anchors ?? []).map((anchor) => anchor.replace(/@[\da-f]{8}$/i, '')),
    ...record.files,
  ]);
  // A link is relative to the record's own folder, and may lead to a page, which is no code.
  const fromRoot = (text: string): string | undefined =>
    text.startsWith('../') ? tree.find(text, folderOf(record.path)) : text;
  const code = unique(cited.flatMap((text) => fromRoot(text) ?? []))
    .filter((text) => !cited.some((other) => other.startsWith(`${text}#`)))
    .map((text) => ({ text, place: place === 'personal' ? undefined : tree.nearest(parseAnchor(text).path) }));
  const covered = (rule?.applies ?? []).map((glob) => tree.nearest(glob));
  const broken = findings.flatMap((finding) => (troubleOf(finding) === 'broken' ? tree.find(finding.file) : []));
  const drift = unique((record.drift ?? []).map(({ message }) => message));
  return {
    ...pick(record, 'id', 'type', 'date', 'by', 'place', 'facts', 'tags', 'source', 'conversation', 'status', 'rule'),
    ...{ code, drift, rivals },
    ...titled(record),
    path: place === 'shared' ? record.path : undefined,
    places: unique([...covered, ...code.map((one) => one.place), ...broken].flatMap((path) => path ?? [])),
    troubles: troublesOf(findings, [rivals.length > 0 && 'contradicted', drift.length > 0 && 'stale']),
    isCurrent: isCurrent(record),
    ...pick(record, 'supersedes', 'supersededBy'),
  };
}

/** Files such as AGENTS.md, which are the only pages that a project has before it has a store. */
async function instructionPages(project: Project, snapshot: Snapshot): Promise<Omit<Item, 'places' | 'troubles'>[]> {
  const sources = await discoverPages(project, snapshot);
  const paths = sources.flatMap(({ path, kind }) => (kind === 'instructions' ? path : []));
  return snapshot.read(paths, MEBIBYTE).flatMap((text, index) => {
    const path = paths[index] ?? '';
    if (typeof text !== 'string') return [];
    return { id: path, path, type: 'instructions', title: path, body: parseFrontMatter(withoutPrivate(text)).body };
  });
}

function graphOf(project: Project, omissions: Omissions): Graph {
  const graph = withoutPrivateDeep(readGraph(project));
  const entities = omissions.keep('entities', graph.entities);
  const dropped = new Set(graph.entities.slice(entities.length).map(({ name }) => name));
  return { entities, relations: graph.relations.filter(({ from, to }) => !dropped.has(from) && !dropped.has(to)) };
}

export async function gatherKnowledge(
  project: Project,
  snapshot: Snapshot,
  findings: Finding[],
  omissions: Omissions,
): Promise<Knowledge> {
  const store = projectPath(project, project.store);
  const tree = new FileTree(snapshot.files.filter((file) => !isUnder(store, file)));
  const byFile = groupBy(findings, ({ file }) => file);
  const byRecord = groupBy(
    findings.flatMap((finding) => finding.records.map((id) => ({ id, finding }))),
    ({ id }) => id,
  );
  const findingsAbout = (id: string): Finding[] => (byRecord.get(id) ?? []).map(({ finding }) => finding);

  const survey = surveyMemory(project, limitOf('records'), (id) => byRecord.has(id));
  const records = omissions.keep('records', survey.records, survey.total);
  const wasChecked = ({ place, path, anchors }: MemoryRecord): boolean =>
    place === 'shared' && (anchors !== undefined || isUnder(`${store}/decisions`, path));
  const unchecked = records.filter((record) => isCurrent(record) && !wasChecked(record));
  const drift = new Map((await checkRecords(project, unchecked)).map((record) => [record.id, record.drift]));
  const conflicts = [
    ...findings.flatMap(({ checker, records: pair }) => (checker === 'conflict' ? [pair] : [])),
    ...records.flatMap(({ id, conflicts = [] }) => conflicts.map((rival) => [id, rival.id])),
  ];
  const sides = groupBy(
    conflicts.flatMap(([a = '', b = '']) => [[a, b] as const, [b, a] as const]),
    ([id]) => id,
  );
  const toItem = (record: MemoryRecord): RecordItem => {
    const rivals = unique((sides.get(record.id) ?? []).map(([, rival]) => rival));
    const checked = { ...record, body: omissions.text(record.body), drift: drift.get(record.id) };
    return toRecordItem(checked, tree, findingsAbout(record.id), rivals);
  };

  const stored = survey.pages
    .sort((a, b) => Number(a.type === 'digest') - Number(b.type === 'digest') || a.path.localeCompare(b.path))
    .map(({ path, type, title, body, files }) => ({ id: path, path, type, title, body, files }));
  const instructions = (await instructionPages(project, snapshot)).map((page) => ({
    ...page,
    files: [folderOf(page.id), ...citedFiles(page.body)].map((file) => tree.find(file, folderOf(page.id)) ?? ''),
  }));
  const pages = omissions.keep('pages', [...stored, ...instructions]).map(({ files, ...page }) => ({
    ...page,
    body: omissions.text(page.body),
    places: unique(files.flatMap((file) => tree.find(parseAnchor(file).path) ?? [])),
    troubles: troublesOf(byFile.get(page.id) ?? []),
  }));

  const items = records.map(toItem);
  return {
    tree: tree.leaves(new Set([...items, ...pages].flatMap(({ places }) => places))),
    records: items,
    pages,
    inbox: survey.inbox.map(toItem),
    graph: graphOf(project, omissions),
  };
}
