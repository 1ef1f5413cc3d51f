// These download real models from Hugging Face. The Ollama test needs MIXAI_TEST_OLLAMA, the path of its program.
import { spawn } from 'node:child_process';
import { hash } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { expect, onTestFinished, test } from 'vitest';
import { serve } from '../mcp/serve.ts';
import { idsOf, inStore } from '../memory/support.ts';
import { sandbox } from '../support/sandbox.ts';

const NETWORK = Object.fromEntries(
  Object.entries(process.env).filter(([name]) =>
    /^(?:HF_ENDPOINT|NODE_EXTRA_CA_CERTS|(?:https?|no)_proxy)$/i.test(name),
  ),
);
const FILES = inStore({
  'notes/photos.md': 'Uploaded pictures lose their EXIF block, since it can reveal where somebody lives.',
  'notes/cents.md': 'Amounts are integers in the minor unit. Floating point once made an invoice off by a penny.',
  'notes/friday.md': 'Nobody releases on Friday afternoon, as the on-call rota is thin at the weekend.',
  'context/office.md':
    '# Office\n\n## Doors\n\nThe side door is locked.\n\n## Kitchen\n\nDescale the espresso machine monthly.\n',
});
/** No question shares a word with its answer. */
const ANSWERS = {
  'are GPS coordinates removed from images?': 'photos',
  'how is money represented?': 'cents',
  'who cleans our coffee maker?': 'context/office',
};

async function expectAnswers(workspace) {
  const { call } = await serve(workspace);
  for (const [query, id] of Object.entries(ANSWERS)) {
    const result = await call('memory_search', { query });
    expect([query, result.semantic, idsOf(result)[0]]).toEqual([query, true, id]);
  }
  for (const query of ['who composed Carmen?', 'how do volcanoes form?']) {
    expect((await call('memory_search', { query })).hits).toEqual([]);
  }
}

test('setup --semantic downloads the model once, and another project then searches by meaning', async () => {
  const first = sandbox();
  const env = { MIXAI_EMBEDDINGS: '', XDG_CACHE_HOME: first.path('../cache') };
  const setUp = (network) => first.json(['setup', '--semantic'], { env: { ...env, ...network } }).semantic.model;
  expect(setUp(NETWORK)).toBe('all-MiniLM-L6-v2');
  expect(setUp({ HF_ENDPOINT: 'http://127.0.0.1:1' })).toBe('all-MiniLM-L6-v2');
  const second = sandbox({ files: FILES });
  Object.assign(second.env, env);
  await expectAnswers(second);
});

async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}

const OLLAMA = process.env.MIXAI_TEST_OLLAMA;
const HUB = process.env.HF_ENDPOINT ?? 'https://huggingface.co';
const SOURCE = 'sentence-transformers/all-MiniLM-L6-v2';
const SOURCE_FILES =
  'model.safetensors config.json modules.json 1_Pooling/config.json tokenizer.json tokenizer_config.json';

test.skipIf(!OLLAMA)('the real Ollama gives the same answers, from a model that is not loaded yet', async () => {
  const workspace = sandbox({ files: FILES });
  const host = `127.0.0.1:${await freePort()}`;
  Object.assign(workspace.env, { MIXAI_EMBEDDINGS: '', OLLAMA_HOST: host, OLLAMA_NO_CLOUD: '1' });
  workspace.write({ '.mixai/gateway.config.json': JSON.stringify({ memory: { embeddings: { timeoutMs: 60_000 } } }) });
  const server = spawn(OLLAMA, ['serve'], { env: workspace.env, stdio: 'ignore' });
  onTestFinished(() => server.kill() && once(server, 'exit'));
  await expect.poll(async () => (await fetch(`http://${host}/api/tags`)).ok, { timeout: 60_000 }).toBe(true);
  // `ollama create` would take 1_Pooling/config.json for config.json, so the files go through the API.
  const post = (path, body) => fetch(`http://${host}/api/${path}`, { method: 'POST', body });
  const files = {};
  for (const file of SOURCE_FILES.split(' ')) {
    const response = await fetch(`${HUB}/${SOURCE}/resolve/main/${file}`);
    expect([file, response.status]).toEqual([file, 200]);
    const bytes = Buffer.from(await response.arrayBuffer());
    files[file] = `sha256:${hash('sha256', bytes)}`;
    await post(`blobs/${files[file]}`, bytes);
  }
  const created = await post('create', JSON.stringify({ model: 'all-minilm', files, stream: false }));
  expect(await created.json()).toEqual({ status: 'success' });
  await expectAnswers(workspace);
});
