import type { Project } from '../../project/index.ts';
import { clip, foldCase, oneLine, plural, UserError } from '../../util/index.ts';
import { mentions, nameSet, readGraph, subgraph } from './read.ts';
import type { Graph, Relation } from './types.ts';

export interface GraphView extends Graph {
  /** What the limit left out. */
  omitted: { entities: number; relations: number };
}

export interface GraphViewOptions {
  /** The view keeps only these entities. A name in another letter case will do when no entity has it exactly. */
  names?: string[];
  /** The view keeps only entities that hold this text. */
  search?: string;
  /** The most entities to return. There can be five times as many relations. */
  limit?: number;
}

const RELATIONS_PER_ENTITY = 5;
const OBSERVATIONS_IN_A_LIST = 5;
const OBSERVATION_CHARS_IN_A_LIST = 200;

/** The graph, or part of it, for a person. Unlike the nine operations, it says when a name is unknown. */
export function viewGraph(project: Project, { names = [], search, limit = Infinity }: GraphViewOptions): GraphView {
  let graph = readGraph(project);
  if (names.length > 0) {
    const wanted = new Set(names.flatMap((name) => resolveName(graph, name)));
    graph = subgraph(graph, ({ name }) => wanted.has(name));
  }
  if (search !== undefined) graph = subgraph(graph, (entity) => mentions(entity, search));
  const { entities, relations: touching } =
    graph.entities.length > limit ? subgraph(graph, (_, at) => at < limit) : graph;
  const relations = touching.slice(0, limit * RELATIONS_PER_ENTITY);
  const omitted = {
    entities: graph.entities.length - entities.length,
    relations: graph.relations.length - relations.length,
  };
  return { entities, relations, omitted };
}

function resolveName({ entities }: Graph, given: string): string[] {
  const known = entities.map(({ name }) => name);
  const spellings = nameSet([given]);
  const exact = known.filter((name) => spellings.has(name));
  const found = exact.length > 0 ? exact : known.filter((name) => foldCase(name) === foldCase(given));
  if (found.length > 0) return found;
  throw new UserError(`There is no entity "${given}".`, 'Run "mixai memory graph --search TEXT" to look for it.');
}

function omissionNote({ omitted }: GraphView): string[] {
  if (omitted.entities + omitted.relations === 0) return [];
  const counts = `${plural(omitted.entities, 'entity', 'entities')} and ${plural(omitted.relations, 'relation')}`;
  return [`${counts} left out. Raise --limit, or narrow it with a name or --search.`];
}

/** With `whole`, every observation is printed in full. */
export function renderGraph(view: GraphView, { whole = false } = {}): string {
  const entities = view.entities.map(({ name, entityType, observations }) => {
    const shown = whole
      ? observations
      : observations.slice(0, OBSERVATIONS_IN_A_LIST).map((text) => clip(oneLine(text), OBSERVATION_CHARS_IN_A_LIST));
    const more = observations.length - shown.length;
    return [
      `${oneLine(name)} (${oneLine(entityType)})`,
      ...shown.map((text) => `  - ${text.replaceAll('\n', '\n    ')}`),
      ...(more > 0 ? [`  … ${more} more. Name this entity to see them.`] : []),
    ].join('\n');
  });
  const arrows = view.relations.map(
    ({ from, relationType, to }) => `  ${[from, relationType, to].map(oneLine).join(' → ')}`,
  );
  const relations = arrows.length > 0 ? [['Relations', ...arrows].join('\n')] : [];
  return [...entities, ...relations, ...omissionNote(view)].join('\n\n');
}

/** An underscore is plain only inside a word, where it cannot start emphasis. */
const NOT_PLAIN = /[^\p{L}\p{N}\p{M} .,/()'?!+_-]|(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])/gu;

/** Mermaid reads markup, directives and comments even inside quotes, so special characters are written as codes. */
function label(text: string): string {
  const plain = clip(oneLine(text), OBSERVATION_CHARS_IN_A_LIST) || '(empty)';
  return plain.replace(NOT_PLAIN, (character) => `#${character.codePointAt(0)};`);
}

/** A flowchart. The end of a relation that is not among the entities gets a rounded box. */
export function renderMermaid(view: GraphView): string {
  const ids = new Map<string, string>();
  const nodes: string[] = [];
  const nodeOf = (name: string, shape: string): string => {
    if (!ids.has(name)) {
      ids.set(name, `n${ids.size + 1}`);
      nodes.push(`n${ids.size}${shape}`);
    }
    return ids.get(name) as string;
  };
  for (const { name, entityType } of view.entities) nodeOf(name, `["${label(name)}<br>(${label(entityType)})"]`);
  const end = (name: string): string => nodeOf(name, `(["${label(name)}"])`);
  const edge = ({ from, to, relationType }: Relation): string =>
    `${end(from)} -->|"${label(relationType)}"| ${end(to)}`;
  const edges = view.relations.map(edge);
  return ['flowchart LR', ...nodes, ...edges, ...omissionNote(view).map((note) => `%% ${note}`)].join('\n  ');
}
