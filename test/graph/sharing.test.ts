import { join } from 'node:path';
import { buildSync } from 'esbuild';
import { expect, test } from 'vitest';
import {
  addObservations,
  createEntities,
  createRelations,
  deleteEntities,
  deleteObservations,
  readGraph,
} from '../../src/memory/index.ts';
import { projectOf, sandbox } from '../support/sandbox.ts';
import { CHECKOUT } from '../support/workspace.mjs';

const create = (project, name, entityType, ...observations) =>
  createEntities(project, { entities: [{ name, entityType, observations }] });
const add = (project, entityName, ...contents) =>
  addObservations(project, { observations: [{ entityName, contents }] });

const WRITER = `
  import { addObservations, createEntities } from './src/memory/index.ts';
  import { openProject } from './src/project/index.ts';
  import { processHost } from './src/util/index.ts';
  const project = openProject(processHost(console.error));
  const { entities } = await createEntities(project, { entities: [{ name: 'api', entityType: process.argv[2], observations: [] }] });
  let shared = 0;
  for (let round = 0; round < 10; round++) {
    const observations = [{ entityName: 'api', contents: [process.argv[2] + ' ' + round, 'shared ' + round] }];
    shared += (await addObservations(project, { observations })).results[0].addedObservations.length - 1;
  }
  console.log(JSON.stringify({ created: entities.length, shared }));`;

test('eight processes that create one entity and add to it at once lose nothing and double nothing', async () => {
  const workspace = sandbox();
  // The writer sits where the built chunks do, two folders below the templates.
  workspace.write({ '../templates/gitignore': '/local/\n' });
  const outfile = join(workspace.base, 'dist/chunks/writer.mjs');
  const banner = {
    js: "const require=process.getBuiltinModule('node:module').createRequire(import.meta.url),__filename='';",
  };
  const options = { bundle: true, format: 'esm', platform: 'node', mainFields: ['module', 'main'], banner, outfile };
  buildSync({ stdin: { contents: WRITER, resolveDir: CHECKOUT }, ...options });

  const writers = Array.from({ length: 8 }, (_, index) => `writer${index}`);
  const runs = await Promise.all(writers.map((writer) => workspace.runAsync(process.execPath, [outfile, writer])));

  expect(runs.map(({ stderr }) => stderr).join('')).toBe('');
  const total = (key) => runs.reduce((sum, { stdout }) => sum + JSON.parse(stdout)[key], 0);
  expect([total('created'), total('shared')]).toEqual([1, 10]);
  const { entities } = workspace.json(['memory', 'graph']);
  expect(entities).toHaveLength(1);
  for (const writer of [...writers, 'shared']) {
    const own = entities[0].observations.filter((text) => text.startsWith(writer));
    expect(own).toEqual(Array.from({ length: 10 }, (_, round) => `${writer} ${round}`));
  }
});

/** The graph after `left` and `right` ran on two branches from `base`. A conflict throws. */
async function merged(base, left, right) {
  const workspace = sandbox();
  let seconds = 0;
  const project = projectOf(workspace, { now: () => new Date(Date.UTC(2026, 0, 1, 0, 0, seconds++)) });
  await base(project);
  workspace.commit('Base');
  for (const [branch, change] of Object.entries({ left, right })) {
    workspace.git('switch', '--quiet', '--create', branch, 'main');
    await change(project);
    workspace.commit(branch);
  }
  workspace.git('merge', '--quiet', '--no-edit', 'left');
  expect(workspace.git('status', '--porcelain')).toBe('');
  expect(project.host.warnings).toEqual([]);
  return { project, graph: readGraph(project) };
}

const nothing = async () => {};
const withApi = (project) => create(project, 'api', 'service', 'first');

test('two branches that add to one entity merge, and what both added counts once', async () => {
  const relation = { from: 'api', to: 'db', relationType: 'uses' };
  const addOn = (branch) => async (project) => {
    await add(project, 'api', branch, 'both');
    await createRelations(project, { relations: [relation, { ...relation, to: branch }] });
  };
  const { project, graph } = await merged(withApi, addOn('left'), addOn('right'));
  expect(graph.entities).toEqual([
    { name: 'api', entityType: 'service', observations: ['first', 'left', 'both', 'right'] },
  ]);
  expect(graph.relations.map(({ to }) => to)).toEqual(['db', 'left', 'right']);

  await deleteObservations(project, { deletions: [{ entityName: 'api', observations: ['both'] }] });
  expect(readGraph(project).entities[0].observations).toEqual(['first', 'left', 'right']);
});

test.each(['service', 'another type'])('two branches that create the same entity merge (%s)', async (type) => {
  const { project, graph } = await merged(nothing, withApi, (project) => create(project, 'api', type, 'second'));
  expect(graph.entities).toEqual([{ name: 'api', entityType: 'service', observations: ['first', 'second'] }]);

  await deleteEntities(project, { entityNames: ['api'] });
  expect(readGraph(project).entities).toEqual([]);
});

test('what one branch added outlives the other branch deleting the entity', async () => {
  const remove = (project) => deleteEntities(project, { entityNames: ['api'] });
  const { graph } = await merged(withApi, remove, (project) => add(project, 'api', 'new'));
  expect(graph.entities).toEqual([{ name: 'api', entityType: 'unknown', observations: ['new'] }]);
});
