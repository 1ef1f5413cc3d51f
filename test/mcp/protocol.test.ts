import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { sandbox } from '../support/sandbox.ts';
import { CHECKOUT } from '../support/workspace.mjs';
import { serve } from './serve.ts';

const request = (id, method, params) => JSON.stringify({ jsonrpc: '2.0', id, method, params });
const hello = (capabilities) =>
  request(0, 'initialize', { protocolVersion: '2025-06-18', capabilities, clientInfo: { name: 'raw', version: '0' } });
const save = (id, text) => request(id, 'tools/call', { name: 'memory_save', arguments: { text } });

/** Sends the lines, closes stdin at once, and parses all of stdout. */
function converse(workspace, lines) {
  const { status, stdout } = workspace.mixai(['mcp'], { input: lines.join('\n') });
  expect(status).toBe(0);
  return stdout
    .trimEnd()
    .split('\n')
    .map((line) => JSON.parse(line));
}

test('it survives early and malformed requests, answers what is under way, and exits when stdin closes', () => {
  const workspace = sandbox({ files: { '.mixai/notes/bad.md': '---\ntype: [\n---\n' } });
  const answers = converse(workspace, [
    request(1, 'tools/list'),
    'not json',
    '',
    'null',
    '{"id":2,"method":"ping"}',
    `${hello({})}\r`,
    request(3, 'no/such'),
    request(4, 'tools/call', { name: 7 }),
    save(5, 'x'.repeat(33 * 1024 * 1024)),
    `[${request(6, 'ping')}]`,
    save(7, 'One\u2028line'),
  ]);
  const byId = (id) => answers.find((answer) => answer.id === id);
  expect(answers.every(({ jsonrpc }) => jsonrpc === '2.0')).toBe(true);
  expect(answers.filter(({ id }) => id === undefined).map(({ error }) => error.code)).toEqual([-32700, -32600]);
  expect(byId(0).result.serverInfo.name).toBe('mixai');
  expect(byId(1).result.tools).toHaveLength(13);
  expect([2, 3, 5].map((id) => byId(id).error.code)).toEqual([-32600, -32601, -32700]);
  expect(byId(4).error.message).toContain('name');
  expect(byId(6).result).toEqual({});
  expect(workspace.read(byId(7).result.structuredContent.path)).toContain('One\u2028line');
});

test('empty parameters may be null or a list, and wrong ones are invalid params, in a line', () => {
  const brief = (id, given) => request(id, 'tools/call', { name: 'context_brief', arguments: given });
  const lines = [brief(1, null), brief(2, []), request(3, 'ping', []), brief(4, 'all'), request(5, 'initialize', {})];
  const answers = converse(sandbox(), lines).sort((a, b) => a.id - b.id);
  expect(answers.map(({ result, error }) => error?.code ?? result.isError ?? 'ok')).toEqual([
    'ok',
    'ok',
    'ok',
    -32602,
    -32602,
  ]);
  expect(answers[3].error.message).toMatch(/^"params.arguments" is wrong \(.*\)\.$/);
});

test('a client that promises roots and never lists them is still served', () => {
  const answers = converse(sandbox(), [hello({ roots: {} }), save(1, 'Still saved')]);
  expect(answers.find(({ id, result }) => id === 1 && result).result.structuredContent.title).toBe('Still saved');
});

test('a wrong set or folder stops it at once, and help lists it', () => {
  const workspace = sandbox();
  expect(workspace.mixai(['mcp', '--tools', 'core,nope'])).toMatchObject({
    status: 2,
    stdout: '',
    stderr: expect.stringContaining('There is no tool set "nope"'),
  });
  expect(workspace.mixai(['mcp', '--cwd', 'gone'])).toMatchObject({ status: 2, stdout: '' });
  expect(workspace.mixai(['--help', '--all']).stdout).toMatch(/^ {2}mcp +Serve/m);
});

test('the default list is the core set, within 1,600 tokens', async () => {
  const listing = await (await serve(sandbox(), { args: [] })).client.listTools();
  expect(listing.tools.map(({ name }) => name).join(' ')).toBe(
    'memory_search memory_timeline memory_get memory_save memory_read_file context_brief continue_task append_progress list_handoff_targets switch_to_provider code_outline code_find_references drift_check',
  );
  expect(JSON.stringify(listing).length / 4).toBeLessThanOrEqual(1600);
  for (const { inputSchema } of listing.tools) expect(inputSchema.properties.projectRoot).toEqual({ type: 'string' });
});

test('the instructions name every tool, and the annotations say which change or destroy', async () => {
  const { client } = await serve(sandbox());
  const { tools } = await client.listTools();
  const names = (holds) =>
    tools
      .filter(holds)
      .map(({ name }) => name)
      .sort()
      .join(' ');
  expect(names(({ name }) => !client.getInstructions().includes(name))).toBe('');
  // Claude Code cuts them there.
  expect(client.getInstructions().length).toBeLessThan(2048);
  expect(names(({ annotations }) => annotations.destructiveHint !== false)).toBe(
    'delete_entities delete_observations delete_relations delete_session rules_sync switch_to_provider workspace_sync',
  );
  expect(names(({ annotations }) => !annotations.readOnlyHint && !annotations.destructiveHint)).toBe(
    'add_observations append_progress complete_session create_entities create_relations generate_handoff memory_log memory_save start_session update_session',
  );
  expect(names(({ annotations }) => annotations.openWorldHint !== false)).toBe('switch_to_provider');
  expect(names(({ _meta }) => _meta?.['anthropic/requiresUserInteraction'])).toBe('switch_to_provider');
});

test('an unknown tool is an error of the protocol, and the server goes on', async () => {
  const { client, call } = await serve(sandbox(), { args: [] });
  await expect(client.callTool({ name: 'read_graph' })).rejects.toMatchObject({
    code: -32602,
    message: expect.stringContaining('There is no tool "read_graph" here. "mixai mcp --tools all"'),
  });
  expect((await call('memory_search', { query: 'cart' })).hits).toEqual([]);
});

test('no read-only tool changes git status', async () => {
  const workspace = sandbox({ files: { 'a.py': 'def total(): pass\n', '.mixai/ROUTER.md': '# Router\n' } });
  const { client, call } = await serve(workspace);
  const { id } = await call('memory_save', { text: 'About total' });
  await call('start_session', { goal: 'Mend total' });
  workspace.commit('Remember');
  const values = {
    query: 'total',
    id,
    ids: [id],
    file: 'ROUTER.md',
    path: 'a.py',
    symbol: 'total',
    target: 'a.py',
    names: [],
  };
  for (const { name, inputSchema, annotations } of (await client.listTools()).tools) {
    if (annotations.readOnlyHint)
      await call(name, Object.fromEntries((inputSchema.required ?? []).map((key) => [key, values[key]])));
  }
  expect(workspace.git('status', '--porcelain')).toBe('');
});

test('the router, pages, latest handoff and records are resources', async () => {
  const notes = Array.from({ length: 120 }, (_, n) => [`.mixai/notes/n${n}.md`, `# Note ${n}\n`]);
  const files = {
    '.mixai/ROUTER.md': '# Router\n',
    '.mixai/context/größe & co.md': '# Sizes\n',
    ...Object.fromEntries(notes),
  };
  const { client, call } = await serve(sandbox({ files }), { args: ['--tools', 'tasks'] });
  const read = async (uri) => (await client.readResource({ uri })).contents[0].text;
  await expect(read('mixai://handoff')).rejects.toThrow('This branch has no handoff');
  await call('start_session', { goal: 'Add sizes' });
  const { handoff_markdown } = await call('generate_handoff');

  const first = await client.listResources();
  const second = await client.listResources({ cursor: first.nextCursor });
  expect([first.resources.length, second.resources.length, second.nextCursor]).toEqual([100, 23, undefined]);
  expect(await Promise.all(first.resources.slice(0, 3).map(({ uri }) => read(uri)))).toEqual([
    '# Router\n',
    handoff_markdown,
    '# Sizes\n',
  ]);
  expect(await read('mixai://records/n7')).toBe('# Note 7\n');
  expect((await client.listResourceTemplates()).resourceTemplates).toHaveLength(2);
  for (const uri of ['mixai://pages/..%2F..%2Fetc', 'mixai://records/%E0', 'mixai://other']) {
    await expect(read(uri)).rejects.toMatchObject({ code: -32002 });
  }
});

test('continue and handoff are prompts', async () => {
  const { client, call } = await serve(sandbox());
  await call('start_session', { goal: 'Add sign-in', next_steps: ['Write the callback'] });
  const text = async (name, given) => (await client.getPrompt({ name, arguments: given })).messages[0].content.text;
  expect((await client.listPrompts()).prompts.map(({ name }) => name)).toEqual(['continue', 'handoff']);
  expect(await text('continue')).toContain('- [ ] Write the callback');
  expect(await text('handoff', { target: 'codex' })).toMatch(/to codex[\s\S]*append_progress[\s\S]*switch_to_provider/);
  await expect(text('other')).rejects.toMatchObject({ code: -32602 });
});

test('only one file imports the SDK', () => {
  const args = ['grep', '--untracked', '-l', "'@modelcontextprotocol/sdk/", 'src'];
  expect(execFileSync('git', args, { cwd: CHECKOUT, encoding: 'utf8' })).toBe('src/mcp/server.ts\n');
});
