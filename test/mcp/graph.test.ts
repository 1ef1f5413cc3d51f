import { expect, test } from 'vitest';
import { expectSameAsOfficialServer, startOfficialServer } from '../support/official-graph.ts';
import { sandbox } from '../support/sandbox.ts';
import { serve } from './serve.ts';

const args = ['--tools', 'graph'];

test('random calls give the text and the content that the official server gives', async () => {
  const { client } = await serve(sandbox({ git: false }), { args });
  await expectSameAsOfficialServer((request) => client.callTool(request), { seed: 7, calls: 150, text: true });
});

test('the tools take the official arguments, and are as read-only and as destructive', async () => {
  const contract = async ({ client }) =>
    (await client.listTools()).tools.map(({ name, inputSchema, annotations }) => ({
      name,
      hints: [annotations.readOnlyHint, annotations.destructiveHint],
      schema: JSON.parse(JSON.stringify(inputSchema), (key, value) =>
        ['description', '$schema', 'additionalProperties'].includes(key) ? undefined : value,
      ),
    }));
  expect(await contract(await serve(sandbox(), { args }))).toEqual(await contract(await startOfficialServer()));
});

test('a fact that looks like a credential waits in the inbox, and the rest of its call is stored', async () => {
  const workspace = sandbox();
  const { call, client } = await serve(workspace, { args });
  const entity = { name: 'Staging password', entityType: 'login', observations: ['marmalade77', 'Rotated each month'] };
  const { content } = await client.callTool({ name: 'create_entities', arguments: { entities: [entity] } });
  expect(content.at(-1).text).toContain('private inbox');
  await call('add_observations', {
    observations: [{ entityName: entity.name, contents: ['Use admin / marmalade78'] }],
  });
  await call('create_relations', { relations: [{ from: 'db', relationType: 'has_password', to: 'marmalade79' }] });
  workspace.git('add', '--all');
  const staged = workspace.git('diff', '--cached');
  expect(staged).toContain('Rotated each month');
  expect(staged).not.toContain('marmalade');
  expect(workspace.json(['memory', 'review']).inbox).toHaveLength(3);
});

test('parallel creates are all kept, and the graph is a resource', async () => {
  const { call, client } = await serve(sandbox(), { args });
  const entities = Array.from({ length: 10 }, (_, n) => ({ name: `e${n}`, entityType: 'module', observations: [] }));
  await Promise.all(entities.map((entity) => call('create_entities', { entities: [entity] })));
  const { resources } = await client.listResources();
  const { contents } = await client.readResource({ uri: resources[0].uri });
  expect(JSON.parse(contents[0].text).entities.toSorted((a, b) => a.name.localeCompare(b.name))).toEqual(entities);
});
