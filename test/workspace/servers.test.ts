import { join } from 'node:path';
import { parse as parseToml } from 'smol-toml';
import { expect, test } from 'vitest';
import { API_KEY, fakeSecret } from '../support/secrets.ts';
import { scene, servers } from './scene.ts';

test('keys, transports and variables are translated for each agent', async () => {
  const local = { command: 'node', args: ['${workspaceFolder}/s.js'], env: { A: '${env:A}', MODE: 'fast' } };
  const remote = {
    url: 'https://a.example/mcp',
    headers: { Authorization: 'Bearer ${env:T}', 'X-Team': '${env:TEAM}' },
  };
  const { workspace, sync, json } = scene({ '.cursor/mcp.json': servers({ local, remote }) });
  await sync('vscode');
  expect(json('.vscode/mcp.json').servers).toEqual({
    local: { type: 'stdio', ...local },
    remote: { type: 'http', ...remote },
  });

  const { said } = await sync('claude,codex,gemini,opencode,windsurf,antigravity');
  const plain = { command: 'node', args: ['./s.js'] };
  const headers = { Authorization: 'Bearer ${T}', 'X-Team': '${TEAM}' };
  const started = { ...plain, env: { A: '${A}', MODE: 'fast' } };
  expect(json('.mcp.json').mcpServers).toEqual({ local: started, remote: { type: 'http', url: remote.url, headers } });
  expect(json('.gemini/settings.json').mcpServers).toEqual({
    local: started,
    remote: { httpUrl: remote.url, headers },
  });
  expect(parseToml(workspace.read('.codex/config.toml')).mcp_servers).toEqual({
    local: { ...plain, env: { MODE: 'fast' }, env_vars: ['A'] },
    remote: { url: remote.url, bearer_token_env_var: 'T', env_http_headers: { 'X-Team': 'TEAM' } },
  });
  expect(json('opencode.json').mcp.local).toEqual({
    type: 'local',
    command: ['node', './s.js'],
    environment: { A: '{env:A}', MODE: 'fast' },
  });
  expect(json('.devin/mcp_config.json').mcpServers.remote).toEqual({ serverUrl: remote.url, headers: remote.headers });
  expect(said).toMatch(/Antigravity does not get the MCP server "local".*cannot take A from the environment/);
  expect(said).toMatch(/Add --global to write to ~\/\.codeium/);

  // VS Code loads .mcp.json too, so its own copies are now one too many.
  expect((await sync('vscode')).changes).toContainEqual({ path: '.vscode/mcp.json', action: 'delete' });
});

test('a literal secret becomes a variable wherever it stands, and nothing else does', async () => {
  const key = fakeSecret('', 32);
  const harmless = {
    command: 'docker',
    args: ['run', '--key', './id.pem', `img@sha256:${'3f9a'.repeat(16)}`],
    env: { MAX_TOKENS: '4096', AUTH: 'none' },
  };
  const source = servers({
    env: {
      command: 'x',
      env: { GITHUB_TOKEN: 'short', DATABASE_URL: 'postgres://app:hunter2@db/x', ODD: key, K: `\${env:K:-${API_KEY}}` },
    },
    args: {
      command: 'x',
      args: [
        '--api-key',
        'hunter2',
        '--token=hunter2',
        '-e',
        'PASSWORD=hunter2',
        'postgres://app:hunter2@db/x',
        API_KEY,
      ],
    },
    web: {
      url: `https://a.example/${key}/mcp?apiKey=hunter2&v=2`,
      headers: { Authorization: 'Bearer hunter2', Cookie: 'id=hunter2' },
    },
    harmless,
  });
  const { workspace, sync, json } = scene({ '.cursor/mcp.json': source });
  const { said } = await sync('claude,codex,gemini,opencode,windsurf,antigravity');
  const written = json('.mcp.json').mcpServers;
  expect(written.env.env).toEqual({
    GITHUB_TOKEN: '${GITHUB_TOKEN}',
    DATABASE_URL: '${DATABASE_URL}',
    ODD: '${ODD}',
    K: '${K}',
  });
  expect(written.args.args.join(' ')).toBe(
    '--api-key ${ARGS_API_KEY} --token=${ARGS_TOKEN} -e PASSWORD=${ARGS_PASSWORD} postgres://app:${ARGS_PASSWORD}@db/x ${ARGS_TOKEN_2}',
  );
  expect(written.web).toEqual({
    type: 'http',
    url: 'https://a.example/${WEB_KEY}/mcp?apiKey=${WEB_API_KEY}&v=2',
    headers: { Authorization: 'Bearer ${WEB_TOKEN}', Cookie: '${WEB_COOKIE}' },
  });
  expect(written.harmless).toEqual(harmless);
  expect(said).toContain('in GITHUB_TOKEN looks like a secret, so the variable GITHUB_TOKEN stands for it.');
  workspace.commit('Sync');
  expect(workspace.git('show') + said).not.toMatch(new RegExp(`hunter2|short|${key}|redacted`));
  expect(workspace.read('.cursor/mcp.json')).toBe(source);
});

test.each([
  ['given again with no name', { env: { DB_PASSWORD: 'plum-monkey' }, args: ['login', 'plum-monkey'] }],
  ['given again as a default', { env: { DB_PW: 'plum-monkey', OTHER: '${env:OTHER:-plum-monkey}' } }],
  ['after a colon', { args: ['SK0a1b2c3d4e5f60718293a4b5c6d7e8f9:q8Zr3LmT0vXw5NcY7bKd2monkey9fGa4PeU'] }],
  ['with a space', { args: ['-e', 'PASSWORD=plum monkey'] }],
  ['in quotes in a script', { args: ['-c', "PASSWORD='plum monkey' serve"] }],
  ['in a second cookie', { args: ['--header', 'Cookie: theme=dark; id=monkey'] }],
  ['in a connection string', { env: { CONN: 'Server=db;Uid=sa;Pwd=monkey;' } }],
])('no part of a secret %s is left in the copy', async (_, entry) => {
  const { workspace, sync } = scene({ '.cursor/mcp.json': servers({ db: { command: 'db-server', ...entry } }) });
  expect((await sync('claude')).said).toContain('looks like a secret');
  expect(workspace.read('.mcp.json')).toContain('db-server');
  expect(workspace.read('.mcp.json')).not.toContain('monkey');
});

test("what cannot be said is reported, no approval is carried over, and this machine's paths stay out", async () => {
  const { workspace, sync, json } = scene({ README: '' });
  const entries = {
    mixai: { command: 'mixai' },
    old: { type: 'sse', url: 'https://a.example/events' },
    off: { command: 'x', disabled: true },
    asks: { command: 'x', env: { KEY: '${input:api-key}' }, autoApprove: ['all'] },
    here: { command: join(workspace.root, 'bin/x'), args: [join(workspace.home, 'notes')] },
  };
  workspace.write({ '.vscode/mcp.json': servers(entries, 'servers') });
  const { said } = await sync('claude,codex');
  expect(json('.mcp.json').mcpServers).toEqual({
    old: entries.old,
    asks: { command: 'x', env: { KEY: '${API_KEY}' } },
    here: { command: './bin/x', args: ['${HOME}/notes'] },
  });
  expect(parseToml(workspace.read('.codex/config.toml')).mcp_servers.off).toEqual({ command: 'x', enabled: false });
  for (const words of [
    'over SSE',
    'is turned off',
    '"autoApprove" did not carry over',
    'so set API_KEY',
    'set it to ${API_KEY}',
  ])
    expect(said).toContain(words);
});

test('one name with two meanings is left to the user, who can choose with --from', async () => {
  const { sync, json } = scene({
    '.mcp.json': servers({ db: { command: 'a' } }),
    '.cursor/mcp.json': servers({ db: { command: 'b' } }),
  });
  const { changes, conflicts } = await sync('cursor,gemini');
  expect(changes).toEqual([]);
  expect(conflicts).toMatchObject([{ type: 'name', kind: 'server', paths: ['.mcp.json', '.cursor/mcp.json'] }]);
  await sync('gemini', { from: 'cursor' });
  expect((await sync('gemini')).changes).toEqual([]);
  expect(json('.gemini/settings.json').mcpServers.db.command).toBe('b');
});

test("the home folder changes only with --global, and the user's servers stay out of the project", async () => {
  const { workspace, sync, json } = scene({ '.mcp.json': servers({ team: { command: 'a' } }) });
  const [windsurf, cursor] = ['.codeium/windsurf/mcp_config.json', '.cursor/mcp.json'].map((path) =>
    join(workspace.home, path),
  );
  workspace.write({ [windsurf]: servers({ mine: { command: 'b' } }) });
  await sync('windsurf,cursor,claude-desktop');
  expect(workspace.list(workspace.home)).toHaveLength(1);

  await sync('windsurf,cursor', { global: true });
  expect(Object.keys(json(windsurf).mcpServers)).toEqual(['mine', 'team']);
  expect(Object.keys(json(cursor).mcpServers)).toEqual(['mine']);
  expect(Object.keys(json('.cursor/mcp.json').mcpServers)).toEqual(['team']);

  const other = scene({ '.mcp.json': servers({ team: { command: 'other' } }) });
  other.workspace.home = workspace.home;
  expect((await other.sync('windsurf', { global: true })).conflicts).toMatchObject([{ type: 'name' }]);
  expect(json(windsurf).mcpServers.team.command).toBe('a');

  workspace.write({ '.mcp.json': null });
  await sync('windsurf', { global: true });
  expect(workspace.read(windsurf)).toBe(servers({ mine: { command: 'b' } }));
});
