import { unescape as unescapeUri } from 'node:querystring';
import {
  browseMemory,
  latestHandoff,
  readGraph,
  readMemoryFile,
  renderMemoryFile,
  showRecords,
} from '../memory/index.ts';
import type { Project } from '../project/index.ts';
import { UserError } from '../util/index.ts';
import { fitForModel } from './call.ts';

interface Resource {
  uri: string;
  name: string;
  description?: string;
  mimeType: string;
}

const PAGE_SIZE = 100;
const ROUTER = { id: 'ROUTER', uri: 'mixai://router' };
const HANDOFF_URI = 'mixai://handoff';
/** The official memory server uses this URI for the graph. */
const GRAPH_URI = 'memory://knowledge-graph';
const mimeType = 'text/markdown';

export const RESOURCE_TEMPLATES = [
  { uriTemplate: 'mixai://pages/{+id}', name: 'A page, such as context/architecture', mimeType },
  { uriTemplate: 'mixai://records/{id}', name: 'A record, by its id or a unique start or end of it', mimeType },
];

function allResources(project: Project, withGraph: boolean): Resource[] {
  const listed = (type: 'page' | 'record'): Resource[] =>
    browseMemory(project, { type }).records.map(({ id, title, type: description }) => ({
      uri: id === ROUTER.id ? ROUTER.uri : `mixai://${type}s/${id.split('/').map(encodeURIComponent).join('/')}`,
      name: title,
      description,
      mimeType,
    }));
  const pages = listed('page');
  const handoff = latestHandoff(project);
  return [
    ...pages.filter(({ uri }) => uri === ROUTER.uri),
    ...(handoff
      ? [{ uri: HANDOFF_URI, name: handoff.title, description: "This branch's latest handoff", mimeType }]
      : []),
    ...(withGraph ? [{ uri: GRAPH_URI, name: 'Knowledge graph', mimeType: 'application/json' }] : []),
    ...pages.filter(({ uri }) => uri !== ROUTER.uri),
    ...listed('record'),
  ];
}

/** The router, the latest handoff, the pages, then the current records from the newest, a page at a time. */
export function listResources(
  project: Project,
  { cursor, withGraph }: { cursor?: string; withGraph: boolean },
): { resources: Resource[]; nextCursor?: string } {
  if (!/^\d*$/.test(cursor ?? '')) throw new UserError('That is not a cursor of this server.', 'List from the start.');
  const all = allResources(project, withGraph);
  const end = Number(cursor ?? 0) + PAGE_SIZE;
  const resources = all
    .slice(end - PAGE_SIZE, end)
    .map((resource) => ({ ...resource, name: fitForModel(resource.name) }));
  return { resources, nextCursor: end < all.length ? String(end) : undefined };
}

async function markdownAt(project: Project, uri: string): Promise<string> {
  if (uri === HANDOFF_URI) {
    const handoff = latestHandoff(project);
    if (handoff) return handoff.body;
    throw new UserError('This branch has no handoff.', 'Write one with "mixai export".');
  }
  const id = unescapeUri(/^mixai:\/\/(?:pages|records)\/(.+)/.exec(uri)?.[1] ?? '');
  const file = uri === ROUTER.uri ? `${ROUTER.id}.md` : id && (await showRecords(project, [id]))[0]?.path;
  if (!file) throw new UserError(`There is no resource ${uri}.`, 'List the resources to see them.');
  return renderMemoryFile(await readMemoryFile(project, file));
}

export async function readResource(
  project: Project,
  uri: string,
): Promise<{ uri: string; mimeType: string; text: string }> {
  if (uri === GRAPH_URI)
    return { uri, mimeType: 'application/json', text: JSON.stringify(readGraph(project), null, 2) };
  return { uri, mimeType, text: fitForModel(await markdownAt(project, uri)) };
}
