import { expect, test } from 'vitest';
import { readGraph } from '../../src/memory/index.ts';
import { createDatabase } from '../support/database.ts';
import { projectOf, sandbox } from '../support/sandbox.ts';
import { fixture, fixturePath, importTwice, recordsOf, recordTitled, skippedFor } from './support.ts';

const DATA = '../home/.memorix/data';

function changesets(sql) {
  const workspace = sandbox();
  workspace.git('remote', 'add', 'origin', 'git@github.com:Changesets/changesets.git');
  if (sql) createDatabase(workspace.path(`${DATA}/memorix.db`), sql);
  return workspace;
}

const sharedText = (workspace) =>
  workspace
    .list('.mixai')
    .map((file) => file + workspace.read(file))
    .join();

test("1.7.3: this project's records and graph arrive, and the rest is named", () => {
  const workspace = changesets(fixture('memorix-1.7.3.sql'));
  const report = importTwice(workspace, ['memorix']);

  expect(report.records).toHaveLength(12);
  expect(recordTitled(workspace, 'Parse arguments with cac')).toMatchObject({
    type: 'decision',
    date: '2026-12-25T08:52:22.497Z',
    body: expect.stringContaining('We chose cac'),
    facts: ['Parser: cac 7'],
    files: ['packages/cli/src/cli.ts'],
    tags: ['cli', 'arguments'],
  });
  expect(recordTitled(workspace, 'Spawn the git binary').type).toBe('decision');
  expect(recordTitled(workspace, 'Add a publish preview')).toMatchObject({
    status: 'archived',
    tags: ['session', 'resolved'],
  });
  expect(recordTitled(workspace, 'Runner settled; the publish preview is still open.').by).toBe('codex');
  expect(skippedFor(report, 'acme/billing')).toEqual(['observation 12']);
  expect(skippedFor(report, 'no shared record')).toEqual(['invoices']);
  expect(sharedText(workspace)).not.toMatch(/cents|invoices|\[#\d/);
  const { entities, relations } = readGraph(projectOf(workspace));
  expect(entities).toContainEqual({
    name: 'increment',
    entityType: 'module',
    observations: ['Picks the next version'],
  });
  expect(relations).toContainEqual({ from: 'release-plan', to: 'increment', relationType: 'fixes' });
  expect(workspace.list(DATA)).toHaveLength(1);

  // The export of the same project holds nothing more.
  const exported = workspace.json(['import', 'memorix', fixturePath('memorix-export-1.7.3.json')]);
  expect(exported.records.map(({ action }) => action)).toEqual(Array(12).fill('known'));
});

test('0.3 as JSON, flat or in a subfolder, and 1.0.7', () => {
  const flat = changesets();
  const report = importTwice(flat, ['memorix'], { env: { MEMORIX_DATA_DIR: fixturePath('memorix-0.3') } });
  expect(new Set(report.records.map(({ type }) => type)).size).toBe(9);
  expect(report.graph).toEqual({ entities: 8, observations: 1, relations: 2 });

  const nested = changesets();
  nested.write({ [`${DATA}/changesets--changesets/observations.json`]: fixture('memorix-0.3/observations.json') });
  expect(nested.json(['import', 'memorix', '../home/.memorix']).records).toHaveLength(9);

  const older = changesets(fixture('memorix-1.0.7.sql')).json(['import', 'memorix']);
  expect(older.records).toHaveLength(4);
  expect(skippedFor(older, 'no text')).toEqual([expect.stringContaining('session/')]);
});

test('a project with another name gets nothing, until an alias or --project says it is the one', () => {
  const workspace = sandbox();
  createDatabase(workspace.path(`${DATA}/memorix.db`), fixture('memorix-1.7.3.sql'));
  const titles = (...flags) =>
    workspace.json(['import', 'memorix', '--dry-run', ...flags]).records.map(({ title }) => title);
  expect(workspace.mixai(['import', 'memorix']).stdout).toMatch(/^Nothing new[\s\S]*add --project acme\/billing/);
  expect(readGraph(projectOf(workspace)).entities).toEqual([]);
  expect(titles('--project', 'acme/billing')).toEqual(['Totals are kept in cents']);

  const groups = [{ canonical: 'local/old-name', aliases: ['acme/billing'], rootPaths: [workspace.root] }];
  workspace.write({ [`${DATA}/.project-aliases.json`]: JSON.stringify({ groups }) });
  expect(titles()).toEqual(['Totals are kept in cents']);
});

test('personal and unreviewed rows stay out of git; skills and long-term memories arrive', () => {
  const project = "'changesets/changesets'";
  const longTerm = (id, scope, state, successor) =>
    `('${id}', ${project}, 'me', '${scope}', 'semantic', '${state}', 'Memory ${id}', 'Text', 'manual', '2026-01-01', '2026-01-01', ${successor})`;
  const workspace = changesets(`${fixture('memorix-1.7.3.sql')}
    UPDATE observations SET visibility = 'personal' WHERE id = 7;
    UPDATE observations SET admissionState = 'candidate' WHERE id = 8;
    UPDATE observations SET facts = '[broken', type = 'hunch', narrative = 'key ghp_${'a1B2'.repeat(9)}' WHERE id = 6;
    INSERT INTO mini_skills (title, instruction, trigger_desc, projectId, createdAt) VALUES ('Release', 'Tag first', 'Releasing', ${project}, '');
    INSERT INTO long_term_memories (id, originProjectId, ownerId, scope, kind, state, title, content, origin, createdAt, updatedAt, supersededBy)
      VALUES ${longTerm('new', 'project', 'approved', 'NULL')}, ${longTerm('old', 'project', 'superseded', "'new'")}, ${longTerm('mine', 'user', 'approved', 'NULL')};
    CREATE TABLE team_tasks (id); INSERT INTO team_tasks VALUES (1);`);
  const report = importTwice(workspace, ['memorix']);

  const kept = recordsOf(workspace).filter(({ place }) => place !== 'shared');
  expect(kept.map(({ title, place }) => `${place} ${title}`).sort()).toEqual([
    'inbox ESM only',
    'local Memory mine',
    'local Own colour helper',
  ]);
  expect(sharedText(workspace)).not.toMatch(/colou?r|ESM only|Memory mine|ghp_/i);
  expect(recordTitled(workspace, 'Slow tests all spawn git')).toMatchObject({
    type: 'note',
    facts: ['[broken'],
    tags: ['tests', 'hunch'],
  });
  expect(recordTitled(workspace, 'Release').facts).toEqual(['When: Releasing']);
  expect(recordTitled(workspace, 'Memory old').supersededBy).toBe(recordTitled(workspace, 'Memory new').id);
  expect(skippedFor(report, 'a table')).toEqual(['team_tasks (1 row)']);
});

test('a later run follows what changed in Memorix, and respects what was edited or forgotten here', () => {
  const workspace = changesets(fixture('memorix-1.7.3.sql'));
  workspace.json(['import', 'memorix']);
  const [vitest, prompts, colour] = ['Tests run on Vitest', 'Prompts hang in CI', 'Own colour helper'].map((title) =>
    recordTitled(workspace, title),
  );
  workspace.write({ [prompts.path]: workspace.read(prompts.path).replace('for ever', 'a long time') });
  workspace.json(['memory', 'forget', colour.id, '--yes']);
  createDatabase(
    workspace.path(`${DATA}/memorix.db`),
    `UPDATE observations SET title = 'Tests run on Bun' WHERE id = 10; UPDATE observations SET status = 'archived' WHERE id = 8;`,
  );

  const { records } = importTwice(workspace, ['memorix']);

  expect(records.filter(({ action }) => action !== 'known')).toMatchObject([
    { action: 'revised', title: 'ESM only' },
    { action: 'revised', title: 'Tests run on Bun' },
  ]);
  expect(recordTitled(workspace, 'Tests run on Bun').supersedes).toEqual([vitest.id]);
  expect(recordTitled(workspace, 'ESM only').status).toBe('archived');
  expect(recordsOf(workspace)).toHaveLength(12);

  createDatabase(
    workspace.path(`${DATA}/memorix.db`),
    `UPDATE observations SET title = '${vitest.title}' WHERE id = 10`,
  );
  expect(skippedFor(workspace.json(['import', 'memorix']), 'changed back')).toEqual([vitest.title]);
});
