import { once } from 'node:events';
import { readdirSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { serve } from '../mcp/serve.ts';
import { sandbox } from '../support/sandbox.ts';
import { idsOf, inStore, record } from './support.ts';
import { tinyModel } from './tiny-model.ts';

const FILES = inStore({
  'notes/car.md': 'The car is red',
  'notes/asked.md': record('Ask at the corner shop', { questions: '[Where is the cheese?]' }),
  'context/food.md': '# Food\n\n## Drinks\n\nOnly water.\n\n## Baking\n\nThe bread is stale.\n',
  'handoffs/2026-01-02-trip/HANDOFF.md': '# A trip\n\n## Objective\n\nMend the boat.\n',
});

function setUp() {
  const workspace = sandbox({ files: FILES });
  // Nothing listens on port 1, so no test can meet this machine's Ollama, or the real hub.
  Object.assign(workspace.env, { MIXAI_EMBEDDINGS: '', OLLAMA_HOST: '127.0.0.1:1', HF_ENDPOINT: 'http://127.0.0.1:1' });
  workspace.env.XDG_CACHE_HOME = join(workspace.base, 'cache');
  const model = tinyModel([
    ['car', 'automobile'],
    ['bread', 'loaf'],
    ['cheese', 'cheddar'],
    ['boat', 'yacht'],
    ['moon'],
  ]);
  workspace.write({ '../tiny/onnx/model.onnx': model.weights, '../tiny/tokenizer.json': model.tokenizer });
  return { workspace, installed: join(workspace.env.XDG_CACHE_HOME, 'mixai/model') };
}

test('a model from a folder finds records, pages and handoffs by meaning, in a server that was already running', async () => {
  const { workspace } = setUp();
  const { call } = await serve(workspace);
  const find = (query) => call('memory_search', { query });
  expect(await find('automobile')).toMatchObject({ semantic: false, hits: [] });
  expect(workspace.mixai(['doctor']).stdout).toMatch(/search +by words only[^\n]*\n?.*mixai setup --semantic/);

  const { semantic } = workspace.json(['setup', '--semantic', '--model', '../tiny']);
  expect(semantic).toMatchObject({ model: 'tiny', embedded: 4 });
  expect(workspace.git('status', '--porcelain')).toBe('');
  const [car, bread, cheese, boat, moon] = await Promise.all(
    ['automobile', 'loaf', 'cheddar', 'yacht', 'moon'].map(find),
  );
  expect([car, cheese, boat, moon].map(idsOf)).toEqual([['car'], ['asked'], ['2026-01-02-trip'], []]);
  expect(bread).toMatchObject({ semantic: true, hits: [{ id: 'context/food', section: 'Baking' }] });
  expect(workspace.mixai(['doctor']).stdout).toContain('by words and by meaning, with tiny');
});

test('a bad folder leaves the installed model alone, and a damaged model leaves search to words', () => {
  const { workspace, installed } = setUp();
  workspace.json(['setup', '--semantic', '--model', '../tiny']);
  const before = readdirSync(installed);
  workspace.write({ '../tiny/onnx/model.onnx': 'version https://git-lfs.github.com/spec/v1\n' });
  for (const [folder, problem] of [
    ['../tiny', 'git lfs pull'],
    ['../nowhere', 'has no tokenizer.json'],
  ]) {
    expect(workspace.mixai(['setup', '--semantic', '--model', folder]).stderr).toContain(problem);
    expect(readdirSync(installed)).toEqual(before);
  }
  for (const name of before.filter((name) => name !== 'model.json')) writeFileSync(join(installed, name), '{');
  const { stdout, stderr } = workspace.mixai(['memory', 'search', 'car', '--json']);
  expect(JSON.parse(stdout)).toMatchObject({ semantic: false, hits: [{ id: 'car' }] });
  expect(stderr).toContain('Run: mixai setup --semantic');
});

test('nothing is downloaded unasked, and a download that is not the pinned one is not kept', async () => {
  const { workspace, installed } = setUp();
  const requests = [];
  const hub = createServer((request, response) => {
    requests.push(request.url);
    response.end('another file');
  }).on('connect', (request, socket) => {
    requests.push(`CONNECT ${request.url}`);
    socket.end('HTTP/1.1 403 Forbidden\r\n\r\n');
  });
  await once(hub.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => hub.close().closeAllConnections());
  const address = `http://127.0.0.1:${hub.address().port}`;
  const run = (args, env = { HF_ENDPOINT: address }) => workspace.mixaiAsync(['setup', ...args], { env });

  const offered = await run(['--yes', '--agent', 'codex']);
  expect(offered.stdout + offered.stderr).toContain('mixai setup --semantic');
  expect(requests).toEqual([]);
  expect((await run(['--semantic'])).stderr).toContain('does not have the expected SHA-256');
  expect(requests).toEqual([
    expect.stringMatching(/^\/Xenova\/all-MiniLM-L6-v2\/resolve\/[\da-f]{40}\/tokenizer.json$/),
  ]);
  expect(
    (await run(['--semantic'], { HF_ENDPOINT: address.replace('http', 'https'), HTTPS_PROXY: address })).stderr,
  ).toContain('Could not download');
  expect(requests.at(-1)).toBe(`CONNECT ${new URL(address).host}`);
  expect(workspace.exists(installed)).toBe(false);
});
