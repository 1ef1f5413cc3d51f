// The nine tools of @modelcontextprotocol/server-memory, with its arguments and its results.
// Unlike that server, this one lists no titles or output schemas, words its validation errors in its own way, and
// serves the graph's resource without subscriptions.
import * as z from 'zod';
import {
  addObservationsForAgent,
  createEntitiesForAgent,
  createRelationsForAgent,
  deleteEntities,
  deleteObservations,
  deleteRelations,
  openNodes,
  readGraph,
  searchNodes,
} from '../../memory/index.ts';
import { defineTool, type ToolSet, text } from '../tool.ts';

const strings = z.array(text);
const relations = z.array(z.object({ from: text, to: text, relationType: text }));

const asJson = (value: unknown): string => JSON.stringify(value, null, 2);
const messageOf = ({ message }: { message: string }): string => message;

const tools = [
  defineTool({
    name: 'create_entities',
    description: 'Add entities to the knowledge graph. A name that exists is skipped.',
    effect: 'adds',
    input: { entities: z.array(z.object({ name: text, entityType: text, observations: strings })) },
    run: (input, { project, caller }) => createEntitiesForAgent(project(), input, caller),
    render: ({ entities }) => asJson(entities),
  }),
  defineTool({
    name: 'create_relations',
    description: 'Link entities of the knowledge graph. Name the relation in the active voice: depends_on.',
    effect: 'adds',
    input: { relations },
    run: (input, { project, caller }) => createRelationsForAgent(project(), input, caller),
    render: (result) => asJson(result.relations),
  }),
  defineTool({
    name: 'add_observations',
    description: 'Add facts to entities that the knowledge graph already has.',
    effect: 'adds',
    input: { observations: z.array(z.object({ entityName: text, contents: strings })) },
    run: (input, { project, caller }) => addObservationsForAgent(project(), input, caller),
    render: ({ results }) => asJson(results),
  }),
  defineTool({
    name: 'delete_entities',
    description: 'Remove entities from the knowledge graph, with the relations that touch them.',
    effect: 'deletes',
    input: { entityNames: strings },
    run: (input, { project }) => deleteEntities(project(), input),
    render: messageOf,
  }),
  defineTool({
    name: 'delete_observations',
    description: 'Remove facts, by their exact text, from entities of the knowledge graph.',
    effect: 'deletes',
    input: { deletions: z.array(z.object({ entityName: text, observations: strings })) },
    run: (input, { project }) => deleteObservations(project(), input),
    render: messageOf,
  }),
  defineTool({
    name: 'delete_relations',
    description: 'Remove relations from the knowledge graph.',
    effect: 'deletes',
    input: { relations },
    run: (input, { project }) => deleteRelations(project(), input),
    render: messageOf,
  }),
  defineTool({
    name: 'read_graph',
    description: 'Read the whole knowledge graph. It can be large: prefer search_nodes.',
    effect: 'reads',
    input: {},
    run: (_, { project }) => readGraph(project()),
    render: asJson,
  }),
  defineTool({
    name: 'search_nodes',
    description: 'Find the entities whose name, type or facts contain this exact text, with their relations.',
    effect: 'reads',
    input: { query: text },
    run: (input, { project }) => searchNodes(project(), input),
    render: asJson,
  }),
  defineTool({
    name: 'open_nodes',
    description: 'Read entities of the knowledge graph by name, with their relations.',
    effect: 'reads',
    input: { names: strings },
    run: (input, { project }) => openNodes(project(), input),
    render: asJson,
  }),
];

export default {
  gist: 'Graph: search_nodes, create_entities.',
  guide:
    '- A knowledge graph of named things: look up with search_nodes, open_nodes, read_graph; add with create_entities, create_relations, add_observations; remove with delete_entities, delete_relations, delete_observations.',
  tools: tools.map((tool) => ({ ...tool, verbatim: true })),
} satisfies ToolSet;
