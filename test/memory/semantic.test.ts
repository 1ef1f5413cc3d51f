import { once } from 'node:events';
import { createServer } from 'node:http';
import { expect, onTestFinished, test } from 'vitest';
import { ollamaAddress } from '../../src/memory/index.ts';
import { sandbox } from '../support/sandbox.ts';
import { idsOf, inStore } from './support.ts';

const vectorOf = (text) =>
  [/car|automobile/, /bread|loaf/, /./].map((topic, index) => (topic.test(text) ? (index < 2 ? 1 : 0.1) : 0));
const NOTES = inStore({ 'notes/car.md': 'The car is red', 'notes/bread.md': 'The bread is stale' });

/** Follows Ollama's documented /api/tags and /api/embed. */
async function startOllama() {
  const ollama = { embedded: [], requests: 0, digest: 'one', mood: 'well', loading: [] };
  const server = createServer(async (request, response) => {
    ollama.requests++;
    const body = Buffer.concat(await request.toArray()).toString();
    if (request.url === '/api/tags') {
      const cloud = { name: 'embed-large:cloud', remote_host: 'https://ollama.example' };
      const models = [{ name: 'nomic-embed-text:latest', digest: ollama.digest }, { name: 'llama3:8b' }, cloud];
      return response.end(JSON.stringify({ models }));
    }
    const { model, input } = JSON.parse(body);
    if (ollama.mood === 'slow') return;
    // The real one gives up loading a model when the client leaves.
    if (ollama.mood === 'cold') {
      await new Promise((finishLoading) => ollama.loading.push(finishLoading));
      if (!response.destroyed) ollama.mood = 'well';
    }
    if (ollama.mood === 'broken' || request.url !== '/api/embed' || model !== 'nomic-embed-text:latest') {
      return response.writeHead(500).end('{"error":"failed"}');
    }
    ollama.embedded.push(...input);
    response.end(JSON.stringify({ model, embeddings: input.map(vectorOf) }));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return Object.assign(ollama, { address: `127.0.0.1:${server.address().port}` });
}

async function setUp(embeddings = {}, files = NOTES) {
  const ollama = await startOllama();
  const workspace = sandbox({ files });
  workspace.write({
    '.mixai/gateway.config.json': JSON.stringify({ memory: { embeddings: { timeoutMs: 20_000, ...embeddings } } }),
  });
  const run = async (args, env) => {
    const options = { env: { MIXAI_EMBEDDINGS: '', OLLAMA_HOST: ollama.address, ...env } };
    const { stdout, stderr } = await workspace.mixaiAsync(['memory', ...args, '--json'], options);
    return { ...JSON.parse(stdout), stderr };
  };
  return { ollama, workspace, run };
}

test('Ollama joins in by itself, and vectors are cached by content and model', async () => {
  const { ollama, workspace, run } = await setUp();
  expect(await run(['search', 'automobile'])).toMatchObject({ semantic: true, hits: [{ id: 'car' }] });
  workspace.write(
    inStore({ 'notes/car.md': null, 'notes/moved.md': 'The car is red', 'notes/bread.md': 'Fresh bread' }),
  );
  ollama.embedded = [];
  expect(idsOf(await run(['search', 'loaf']))).toEqual(['bread']);
  expect(ollama.embedded).toEqual(['search_query: loaf', 'search_document: Fresh bread']);
  expect(idsOf(await run(['search', 'loaf', '--type', 'decision']))).toEqual([]);
  ollama.digest = 'two';
  expect((await run(['reindex'])).embeddings).toEqual({ model: 'nomic-embed-text:latest', embedded: 2 });
});

test.each([
  ['', 'http://127.0.0.1:11434'],
  [':11500', 'http://127.0.0.1:11500'],
  ['[::]:11500', 'http://127.0.0.1:11500'],
  ['"0.0.0.0:11500" ', 'http://127.0.0.1:11500'],
  ['http://localhost', 'http://127.0.0.1:80'],
  ['[::1]', 'http://[::1]:11434'],
  ['gpu.example:11500', 'http://127.0.0.1:11434'],
])('OLLAMA_HOST=%s is read as Ollama reads it, and never leaves this machine', (OLLAMA_HOST, address) => {
  expect(ollamaAddress({}, { OLLAMA_HOST })).toBe(address);
});

test('a broken server leaves search to words', async () => {
  const { ollama, run } = await setUp();
  ollama.mood = 'broken';
  expect(await run(['search', 'car'])).toMatchObject({ semantic: false, hits: [{ id: 'car' }], stderr: '' });
});

test('a search wakes a cold model without waiting for it, and says so once', async () => {
  const { ollama, workspace, run } = await setUp({ timeoutMs: 3000 });
  const patiently = (read) => expect.poll(read, { timeout: 60_000 });
  ollama.mood = 'cold';
  const byWords = { semantic: false, hits: [{ id: 'car' }] };
  expect(await run(['search', 'car'])).toMatchObject({ ...byWords, stderr: expect.stringContaining('Ollama loads') });
  await patiently(() => ollama.loading.length).toBe(2);
  const { requests } = ollama;
  expect(await run(['search', 'car'])).toMatchObject({ ...byWords, stderr: '' });
  expect(ollama.requests).toBe(requests);
  for (const finishLoading of ollama.loading) finishLoading();
  await patiently(() => workspace.exists('.git/mixai/cache/ollama-pause')).toBe(false);
  expect(await run(['search', 'automobile'])).toMatchObject({ semantic: true, hits: [{ id: 'car' }] });
});

test('a large store is embedded by reindex, with progress, and not by a search', async () => {
  const many = Object.fromEntries(Array.from({ length: 2000 }, (_, at) => [`.mixai/notes/${at}.md`, `Note ${at}`]));
  const { ollama, workspace, run } = await setUp();
  workspace.write(many);
  expect(await run(['search', 'car'])).toMatchObject({
    semantic: false,
    stderr: expect.stringContaining('memory reindex'),
  });
  expect(ollama.embedded).toEqual(['search_query: car']);
  expect((await run(['reindex'])).stderr).toContain('Embedding 2002 files');
  expect(idsOf(await run(['search', 'automobile']))).toEqual(['car']);
});

test("an address is taken from this machine's settings, but not from a committed file, nor when turned off", async () => {
  const configured = await startOllama();
  const { ollama, workspace, run } = await setUp({ ollamaUrl: `http://${configured.address}` });
  await run(['search', 'car'], { MIXAI_EMBEDDINGS: 'off' });
  expect([configured.requests, ollama.requests]).toEqual([0, 0]);
  expect((await run(['search', 'car'])).semantic).toBe(true);
  const { requests } = configured;
  workspace.commit('Track the settings');
  await run(['search', 'car']);
  expect([requests > 0, configured.requests]).toEqual([true, requests]);
});
