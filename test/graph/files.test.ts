import { readFileSync, symlinkSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import {
  addObservations,
  createEntities,
  createRelations,
  deleteEntities,
  deleteObservations,
  entityNames,
  openNodes,
  readGraph,
} from '../../src/memory/index.ts';
import { projectOf, sandbox } from '../support/sandbox.ts';

const entity = (name, ...observations) => ({ name, entityType: 'module', observations });

test('an entity is markdown that a person can read', async () => {
  const workspace = sandbox();
  const project = projectOf(workspace, { now: () => new Date('2026-03-04T05:06:07Z') });
  await createEntities(project, {
    entities: [entity('Auth service', 'Returns a List<Token>', 'Two\nlines', ' padded')],
  });
  await createRelations(project, { relations: [{ from: 'Auth service', to: 'db', relationType: 'reads' }] });
  const files = workspace
    .list('.mixai/entities')
    .map((file) => [file.replace(/-\w{4}\.md$/, ''), workspace.read(file)]);
  expect(files).toMatchInlineSnapshot(`
    [
      [
        ".mixai/entities/auth-service-77fd4eb0/2026-03-04-relations",
        "---
    date: 2026-03-04T05:06:07.001Z
    ---
    ## Relations

    - Auth service → reads → db
    ",
      ],
      [
        ".mixai/entities/auth-service-77fd4eb0/2026-03-04-returns-a-list-token",
        "---
    date: 2026-03-04T05:06:07.000Z
    ---
    # Auth service

    - Returns a List\\<Token>
    - Two
      lines
    - " padded"
    ",
      ],
      [
        ".mixai/entities/auth-service-77fd4eb0/ENTITY.md",
        "# Auth service

    Type: module
    ",
      ],
    ]
  `);
});

test('any text survives as a name, a type, an observation or a relation, in a name that every disk accepts', async () => {
  const workspace = sandbox({ git: false });
  const project = projectOf(workspace);
  const pieces = [
    ...'\n\r\t "\\<>`#-*→:./\0\u2028\ufeff\ud800a',
    '- ',
    '->',
    '---',
    '```',
    '<<<<<<< ',
    'Type:',
    '\n\n',
    '\n  ',
  ];
  const text = fc.oneof(fc.string({ unit: fc.constantFrom(...pieces) }), fc.string({ unit: 'binary', maxLength: 300 }));
  const property = fc.asyncProperty(text, text, fc.array(text), async (name, entityType, observations) => {
    const graph = {
      entities: [{ name, entityType, observations }],
      relations: [{ from: name, to: observations[0] ?? '', relationType: entityType }],
    };
    await createEntities(project, graph);
    await createRelations(project, graph);
    expect(readGraph(project)).toEqual(graph);
    for (const file of workspace.list('.mixai/entities')) {
      expect(file).toMatch(/^\.mixai\/entities\/[\p{L}\p{N}\p{M}-]{1,50}-[\da-f]{8}\/[\p{L}\p{N}\p{M}-]{1,60}\.md$/u);
    }
    await deleteEntities(project, { entityNames: [name] });
    expect(workspace.list('.mixai/entities')).toEqual([]);
  });
  await fc.assert(property, { seed: 1, numRuns: 120 });
});

test('a secret is replaced and the given spelling still finds it, and an address stays', async () => {
  const workspace = sandbox();
  const project = projectOf(workspace);
  const secret = `token is ghp_${'a1B2'.repeat(9)}`;
  await createEntities(project, { entities: [entity('ann@corp.com', secret), entity('bob@corp.com')] });
  const { results } = await addObservations(project, {
    observations: [{ entityName: 'ann@corp.com', contents: [secret] }],
  });

  expect(results[0].addedObservations).toEqual([]);
  expect(readGraph(project).entities).toHaveLength(2);
  const stored = workspace.list('.mixai/entities').map((file) => file + workspace.read(file));
  expect(stored.join()).not.toMatch(/ghp|a1b2/i);
  expect(stored.join()).toContain('# ann@corp.com');
  await deleteObservations(project, { deletions: [{ entityName: 'ann@corp.com', observations: [secret] }] });
  expect(openNodes(project, { names: ['ann@corp.com'] }).entities).toMatchObject([{ observations: [] }]);
});

const HANDWRITTEN = `---
Type: service
---
# Billing

Charges cards
once a day.

## Notes

* Owned by payments
1. Retries twice

## Relations

- Billing -> calls -> Stripe
`;

test.each([
  ['as typed', HANDWRITTEN],
  ['with a BOM and CRLF', `\ufeff${HANDWRITTEN.replaceAll('\n', '\r\n')}`],
  ['with no-break spaces', HANDWRITTEN.replace(/(?<=[#>]|^-) /gm, '\u00a0')],
  ['with trailing spaces', HANDWRITTEN.replace('cards', 'cards  ')],
  ['as UTF-16', Buffer.from(`\ufeff${HANDWRITTEN}`, 'utf16le')],
])('a handwritten file is an entity, %s', async (_, content) => {
  const workspace = sandbox({
    files: { '.mixai/entities/billing.md': content, '.mixai/entities/Stripe/a.md': '- A vendor' },
  });
  const project = projectOf(workspace);
  await addObservations(project, { observations: [{ entityName: 'Billing', contents: ['Added'] }] });
  await deleteObservations(project, { deletions: [{ entityName: 'Billing', observations: ['Owned by payments'] }] });

  expect(readGraph(project)).toEqual({
    entities: [
      { name: 'Stripe', entityType: 'unknown', observations: ['A vendor'] },
      {
        name: 'Billing',
        entityType: 'service',
        observations: ['Charges cards\nonce a day.', 'Retries twice', 'Added'],
      },
    ],
    relations: [{ from: 'Billing', to: 'Stripe', relationType: 'calls' }],
  });
  const saved = readFileSync(
    workspace.path('.mixai/entities/billing.md'),
    Buffer.isBuffer(content) ? 'utf16le' : 'utf8',
  );
  expect(saved).toMatch(/Notes\n\n1\. Retries twice\n\n##\sRelations/);
  expect(entityNames(project).sort()).toEqual(['Billing', 'Stripe']);
});

test("deleting an entity keeps others' relations that were written in its file", async () => {
  const text = `${HANDWRITTEN}- Stripe -> pays -> Bank\n`;
  const project = projectOf(sandbox({ files: { '.mixai/entities/billing.md': text } }));
  await deleteEntities(project, { entityNames: ['Billing'] });
  expect(readGraph(project)).toEqual({
    entities: [],
    relations: [{ from: 'Stripe', to: 'Bank', relationType: 'pays' }],
  });
});

test('a damaged file costs only itself, is named with its line, and is never rewritten', async () => {
  const damaged = {
    '.mixai/entities/api/conflict.md': '- a\n<<<<<<< HEAD\n- b\n=======\n>>>>>>> other\n',
    '.mixai/entities/api/relation.md': '## Relations\n\n- api uses db\n',
    '.mixai/entities/api/yaml.md': '---\ndate: [\n---\n- c\n',
  };
  const workspace = sandbox({
    files: { ...damaged, '.mixai/entities/api/ENTITY.md': '# api\n\nType: module\n\n- fine' },
  });
  const { stdout, stderr } = workspace.mixai(['memory', 'graph', '--json']);

  expect(JSON.parse(stdout).entities).toEqual([entity('api', 'fine')]);
  expect(stderr.match(/\w+\.md: line \d/g)).toEqual(['conflict.md: line 2', 'relation.md: line 3', 'yaml.md: line 2']);
  await deleteEntities(projectOf(workspace), { entityNames: ['api'] });
  for (const [file, text] of Object.entries(damaged)) expect(workspace.read(file)).toBe(text);
});

test('links lead no read or write out of the store', async () => {
  const workspace = sandbox();
  workspace.write({ '../outside/ENTITY.md': '# private', '.mixai/entities/api/ENTITY.md': '# api' });
  symlinkSync(workspace.path('../outside'), workspace.path('.mixai/entities/linked'));
  symlinkSync(workspace.path('../outside'), workspace.path('.mixai/entities/relations'));
  symlinkSync(workspace.path('../outside/ENTITY.md'), workspace.path('.mixai/entities/api/linked.md'));
  const project = projectOf(workspace);

  expect(readGraph(project).entities).toEqual([{ name: 'api', entityType: 'unknown', observations: [] }]);
  await expect(createRelations(project, { relations: [{ from: 'a', to: 'b', relationType: 'c' }] })).rejects.toThrow(
    'outside',
  );
  expect(workspace.list('../outside')).toHaveLength(1);
});
