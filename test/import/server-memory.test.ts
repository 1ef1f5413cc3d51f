import { expect, test } from 'vitest';
import { createEntities, deleteEntities, readGraph } from '../../src/memory/index.ts';
import { startOfficialServer } from '../support/official-graph.ts';
import { projectOf, sandbox } from '../support/sandbox.ts';
import { fixture, fixturePath, importTwice, skippedFor } from './support.ts';

test('the graph arrives as the official server reads it', async () => {
  const { client, file } = await startOfficialServer();
  const workspace = sandbox();
  workspace.write({ [file]: fixture('server-memory.jsonl') });

  const report = importTwice(workspace, ['server-memory'], { env: { MEMORY_FILE_PATH: file } });

  expect(report).toMatchObject({ graph: { entities: 5, observations: 7, relations: 3 }, skipped: [] });
  const official = await client.callTool({ name: 'read_graph', arguments: {} });
  expect(readGraph(projectOf(workspace))).toEqual(official.structuredContent);
});

test('a known entity gains the observations, and a bad line costs only itself', async () => {
  const lines = `${fixture('server-memory.jsonl')}\n\n{"type":"entity","na\n{"type":"relation","from":"a"}\n`;
  const workspace = sandbox({
    files: { 'memory.json': Buffer.from(`\ufeff${lines.replaceAll('\n', '\r\n')}`, 'utf16le') },
  });
  await createEntities(projectOf(workspace), {
    entities: [{ name: 'cli', entityType: 'tool', observations: ['Ships as ESM'] }],
  });

  const report = importTwice(workspace, ['server-memory']);

  expect(skippedFor(report, 'neither')).toEqual(['memory.json, line 10', 'memory.json, line 11']);
  expect(skippedFor(report, 'second type')).toEqual(['cli (package)']);
  expect(readGraph(projectOf(workspace)).entities[0]).toEqual({
    name: 'cli',
    entityType: 'tool',
    observations: ['Ships as ESM', 'Parses arguments with cac', 'Prompts hang in CI'],
  });
});

test('the JSON of "memory graph" imports too', () => {
  const [first, second] = [sandbox(), sandbox()];
  expect(first.mixai(['import', 'server-memory', fixturePath('server-memory.jsonl')]).stdout).toContain(
    '5 entities, 7 observations, 3 relations',
  );
  second.write({ 'graph.json': first.mixai(['memory', 'graph', '--json']).stdout });
  second.json(['import', 'server-memory', 'graph.json']);
  expect(readGraph(projectOf(second))).toEqual(readGraph(projectOf(first)));
});

test.each([
  [[], 'Use one of: memorix'],
  [['notion'], 'Use one of: memorix'],
  [['adr', 'gone'], 'gone does not exist'],
  [['adr'], 'no markdown ADR'],
  [['mixai'], 'no memory.db'],
  [['memorix'], 'no Memorix data'],
  [['memorix', 'notes.txt'], 'not a database'],
  [['memorix', 'broken.json'], 'not valid JSON'],
  [['server-memory'], 'MEMORY_FILE_PATH'],
  [['server-memory', 'notes.txt'], 'holds no entity'],
])('import %j says what is wrong and creates nothing', (args, cause) => {
  const workspace = sandbox({ files: { 'notes.txt': 'Some words. '.repeat(50), 'broken.json': '{' } });
  expect(workspace.mixai(['import', ...args])).toEqual({
    status: 2,
    stdout: '',
    stderr: expect.stringContaining(cause),
  });
  expect(workspace.exists('.mixai')).toBe(false);
});

test('a deleted entity stays out of the next import, which says so', async () => {
  const workspace = sandbox({ files: { 'memory.jsonl': fixture('server-memory.jsonl') } });
  const project = projectOf(workspace);
  workspace.json(['import', 'server-memory']);
  const name = readGraph(project).relations[0].from;
  await deleteEntities(project, { entityNames: [name] });
  const before = readGraph(project);

  const [item] = skippedFor(workspace.json(['import', 'server-memory']), 'you deleted');

  expect(readGraph(project)).toEqual(before);
  workspace.write({ [/\.git\/mixai[^)]+/.exec(item)[0]]: null });
  expect(workspace.json(['import', 'server-memory']).graph.entities).toBe(1);
});
