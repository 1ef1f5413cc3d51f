import type { Project } from '../../project/index.ts';
import { unique } from '../../util/index.ts';
import { createRelations } from '../graph/add.ts';
import { readFolders } from '../graph/files.ts';
import { entityNames } from '../graph/snapshot.ts';
import type { Relation } from '../graph/types.ts';
import { tokenize } from '../search/tokenize.ts';
import type { Mentions } from './mentions.ts';

const MIN_NAME_CHARS = 3;
const MAX_LINKS = 10;
const RELATION_BY_TYPE: Record<string, string> = {
  'problem-solution': 'fixes',
  decision: 'decides',
  'trade-off': 'decides',
  constraint: 'constrains',
  'what-changed': 'modifies',
  gotcha: 'warns_about',
  risk: 'warns_about',
};

/** `AuthService`, `auth-service` and `auth service` are one name. */
const spelling = (name: string): string => name.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, '');

function namedIn(text: string): (name: string) => boolean {
  const terms = new Set(tokenize(text));
  const letters = spelling(text);
  // The terms check that whole words match, and the letters check that the words are adjacent.
  return (name) =>
    letters.includes(spelling(name)) &&
    tokenize(name.replace(/[_-]|(?<=[a-z])(?=[A-Z])/g, ' ')).every((term) => terms.has(term));
}

/** Relates a new record to each known entity that it names, or whose file it lists. */
export async function linkToEntities(
  project: Project,
  { id, type, text, files, mentions }: { id: string; type: string; text: string; files: string[]; mentions: Mentions },
): Promise<Relation[]> {
  const names = entityNames(project).filter((name) => spelling(name).length >= MIN_NAME_CHARS);
  if (names.length === 0) return [];
  const isNamed = namedIn(text);
  const stems = files.map((file) => spelling(file.replace(/^.*\/|[.#].*$/gs, '')));
  const relationType = RELATION_BY_TYPE[type] ?? (mentions.causal ? 'causes' : 'references');
  const relations = names.sort().flatMap((to) => {
    const types = [isNamed(to) && relationType, stems.includes(spelling(to)) && 'modifies'];
    return unique(types).flatMap((kind) => (kind ? { from: id, to, relationType: kind } : []));
  });
  if (relations.length === 0) return [];
  return (await createRelations(project, { relations: relations.slice(0, MAX_LINKS) })).relations;
}

/** The graph's files that hold nothing but links from these records. */
export function linkFilesOf(project: Project, ids: string[]): string[] {
  return readFolders(project)
    .flatMap(({ additions }) => additions)
    .filter(({ observations, relations }) => observations.length === 0 && relations.length > 0)
    .filter(({ relations }) => relations.every(({ value }) => ids.includes(value.from)))
    .map(({ path }) => path);
}
