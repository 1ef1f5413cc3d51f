import { branchOfFile, isPersonal, PERSONAL } from '../../project/index.ts';

export const KINDS = ['record', 'handoff', 'transcript', 'digest', 'page', 'task', 'entity'] as const;
export type Kind = (typeof KINDS)[number];

/**
 * `shared` is meant for git. The others are under `local/`: this machine's, captured but not reviewed, compacted,
 * the user's own for every project, and new in another worktree.
 */
export type Place = 'shared' | 'local' | 'inbox' | 'archive' | 'personal' | 'worktree';

export interface Location {
  id: string;
  kind: Kind;
  place: Place;
  /** The top folder within its place, such as `decisions`. */
  folder: string;
}

export const ARCHIVE = 'local/archive';
export const TOMBSTONES = 'forgotten';

/** The original Mixai CLI keeps unredacted data under these names, and HANDOFF.md is a copy. */
const NOT_MEMORY = new Set(['checkpoints', 'current', 'CURRENT.md', 'HANDOFF.md', TOMBSTONES]);
const LOCAL_MEMORY = new Set(['decisions', 'notes', 'inbox', 'handoffs', 'tasks', 'archive']);

/** Whether a file or folder directly in `parent`, a path in the store, can be or hold memory. */
export function mayHoldMemory(parent: string, name: string): boolean {
  if (name.startsWith('.')) return false;
  if (parent === '') return !NOT_MEMORY.has(name);
  return parent !== 'local' || LOCAL_MEMORY.has(name);
}

function placeOf(file: string): [place: Place, rest: string] {
  if (!file.startsWith('local/')) return ['shared', file];
  if (file.startsWith(`${ARCHIVE}/`)) return ['archive', file.slice(ARCHIVE.length + 1)];
  if (isPersonal(file)) return ['personal', file.slice(PERSONAL.length + 1)];
  if (branchOfFile(file)) return ['worktree', file.split('/').slice(3).join('/')];
  return [file.startsWith('local/inbox/') ? 'inbox' : 'local', file.slice('local/'.length)];
}

/** What a markdown file is, from its path in the store. */
export function locate(file: string): Location {
  const [place, rest] = placeOf(file);
  const path = rest.replace(/\.(?:md|markdown)$/i, '');
  const [folder = '', ...parts] = path.split('/');
  const name = parts.at(-1);
  const as = (kind: Kind, id: string): Location => ({ id, kind, place, folder });
  if (name === undefined) return as('page', path);
  if (folder === 'decisions' || folder === 'notes' || folder === 'inbox') return as('record', name);
  if (folder === 'digests') return as('digest', name);
  // The main file of a handoff, a task or an entity takes its folder's name.
  const id = (/^(?:HANDOFF|TASK|ENTITY)$/i.test(name) && parts.length > 1 ? parts.slice(0, -1) : parts).join('/');
  if (folder === 'handoffs') return as(name === 'TRANSCRIPT' ? 'transcript' : 'handoff', id);
  if (folder === 'tasks') return as('task', id);
  return folder === 'entities' ? as('entity', id) : as('page', path);
}

/** A file that goes with a handoff, a task or an entity, and is not its main one. */
export function isSideFile({ kind, id }: Location): boolean {
  return (kind === 'handoff' || kind === 'task' || kind === 'entity') && id.includes('/');
}
