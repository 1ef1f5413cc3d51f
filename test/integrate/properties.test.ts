import { mkdirSync, readdirSync, rmSync } from 'node:fs';
import fc from 'fast-check';
import { parse } from 'jsonc-parser';
import { expect, test, vi } from 'vitest';
import { AGENTS, requireAgent } from '../../src/agents/index.ts';
import { sandbox } from '../support/sandbox.ts';
import { integrate, SELF, snapshot } from './support.ts';

const disk = vi.hoisted(() => ({ writesUntilFailure: -1 }));
vi.mock('../../src/util/files.ts', async (original) => {
  const files = await original();
  const failing =
    (write) =>
    (...args) => {
      if (disk.writesUntilFailure-- === 0) throw Object.assign(new Error('The disk is full'), { code: 'ENOSPC' });
      return write(...args);
    };
  return { ...files, replaceFile: failing(files.replaceFile), createFile: failing(files.createFile) };
});

const theirs = { type: 'command', command: 'npm run lint' };
const optional = (members) => fc.record(members, { requiredKeys: [] });
const listOf = (item) => fc.constantFrom([], [item], [item, item]);
const grouped = optional({
  Stop: listOf({ hooks: [theirs] }),
  SessionStart: listOf({ matcher: 'startup', hooks: [theirs] }),
  PreToolUse: listOf({ hooks: [theirs] }),
});
const flat = optional({ stop: listOf(theirs), sessionStart: listOf(theirs), pre_user_prompt: listOf(theirs) });
const servers = fc.constantFrom({}, { db: { command: 'db-server', args: ['--név', '数据'] } });
const permissions = fc.constant({ deny: ['Read(./.env)'] });

const JSON_STYLES = [
  (value) => `${JSON.stringify(value, null, 2)}\n`,
  (value) => JSON.stringify(value, null, '\t'),
  (value) => JSON.stringify(value),
  (value) => `// Ours\n${JSON.stringify(value, null, 4).replace('\n', ' // first\n')}\n`,
  (value) => JSON.stringify(value, null, 2).replace(/\n}$/, ',\n  /* last */\n}\n'),
];
const json = (members) =>
  fc.tuple(optional(members), fc.constantFrom(...JSON_STYLES)).map(([value, style]) => style(value));
const markdown = fc.constantFrom(
  '',
  'Use tabs.',
  '# Rules\n\nUse tabs.\n',
  '---\na: 1\n---\nBe brief.\n',
  '@AGENTS.md\n',
);
const toml = fc.constantFrom(
  '',
  'model = "x" # ours',
  '# Ours\n[mcp_servers.db]\ncommand = "db"\n\n[features]\nhooks = true\n',
  '[mcp_servers]\n',
  'mcp_servers = { db = { command = "db" } }\n',
);
const SAVED_AS = {
  plain: (text) => text,
  crlf: (text) => text.replaceAll('\n', '\r\n'),
  bom: (text) => `\ufeff${text}`,
  utf16: (text) => Buffer.from(`\ufeff${text}`, 'utf16le'),
};

const TEXTS = {
  '.claude/settings.json': json({ permissions, hooks: grouped }),
  '.codex/hooks.json': json({ hooks: grouped }),
  '.codex/config.toml': toml,
  '.mcp.json': json({ mcpServers: servers }),
  '.cursor/hooks.json': json({ version: fc.constant(1), hooks: flat }),
  '.cursor/mcp.json': json({ mcpServers: servers }),
  '.agents/hooks.json': json({ lint: fc.constant({ Stop: [theirs] }) }),
  '.gemini/settings.json': json({ hooks: grouped, mcpServers: servers, permissions }),
  '.windsurf/hooks.json': json({ hooks: flat }),
  '.devin/hooks.v1.json': json({ Stop: listOf({ hooks: [theirs] }) }),
  '.vscode/mcp.json': json({ servers, inputs: fc.constant([]) }),
  'opencode.jsonc': json({ mcp: servers }),
  'AGENTS.md': markdown,
  'CLAUDE.md': markdown,
  'GEMINI.md': markdown,
  '../home/.gemini/GEMINI.md': markdown,
  '../home/.config/Claude/claude_desktop_config.json': json({ preferences: permissions, mcpServers: servers }),
};
const saved = (text) => fc.tuple(text, fc.constantFrom(...Object.keys(SAVED_AS)));
const setUps = optional(Object.fromEntries(Object.entries(TEXTS).map(([path, text]) => [path, saved(text)])));
const IDS = AGENTS.map(({ id }) => id);
const someAgents = fc.oneof(fc.constant(IDS), fc.subarray(IDS, { minLength: 1 }));

/** Runs a check on many set-ups, in one folder. */
function forAll(extra, numRuns, check) {
  const workspace = sandbox({ git: false });
  const property = fc.asyncProperty(setUps, extra, (files, value) => {
    for (const folder of [workspace.root, workspace.home]) {
      rmSync(folder, { recursive: true });
      mkdirSync(folder);
    }
    for (const [path, [text, form]] of Object.entries(files)) workspace.write({ [path]: SAVED_AS[form](text) });
    return check(workspace, value);
  });
  return fc.assert(property, { seed: 8, numRuns, endOnFailure: true });
}

test('a second run changes nothing, and removal restores every byte', () =>
  forAll(someAgents, 15, async (workspace, ids) => {
    const options = { agents: ids.map(requireAgent), global: SELF };
    const before = snapshot(workspace);
    const first = await integrate(workspace, options);
    expect(first.problems).toEqual([]);
    expect(snapshot(workspace)).not.toEqual(before);
    expect((await integrate(workspace, options)).edits.map(({ path }) => path)).toEqual([]);
    await integrate(workspace, { ...options, remove: true });
    expect(snapshot(workspace)).toEqual(before);
  }));

test('agents that come and go one at a time leave every byte as it was, and never cost another anything', () =>
  forAll(fc.shuffledSubarray(IDS, { minLength: 2, maxLength: 3 }), 8, async (workspace, ids) => {
    const agents = ids.map(requireAgent);
    const before = snapshot(workspace);
    for (const agent of agents) await integrate(workspace, { agents: [agent] });
    await integrate(workspace, { agents });
    for (const [index, agent] of agents.entries()) {
      await integrate(workspace, { agents: [agent], remove: true });
      const { edits } = await integrate(workspace, { agents: agents.slice(index + 1) });
      expect(edits.map(({ path }) => path).filter((path) => !path.endsWith('.md'))).toEqual([]);
    }
    expect(snapshot(workspace)).toEqual(before);
  }));

test("removal keeps the user's later edits", () =>
  forAll(fc.constantFrom('.claude/settings.json', '.codex/hooks.json'), 8, async (workspace, file) => {
    const decode = (bytes = '') => {
      const buffer = Buffer.from(bytes, 'latin1');
      return buffer.toString(buffer[0] === 0xff ? 'utf16le' : 'utf8').replace('\ufeff', '');
    };
    const read = (path) => decode(snapshot(workspace)[path]);
    const [settings, rules] = [parse(read(file)) ?? {}, read('AGENTS.md')];
    await integrate(workspace);
    const edited = { ...parse(read(file)), model: 'later' };
    edited.hooks.Stop.push({ hooks: [theirs] });
    edited.hooks.PreCompact[0].hooks.push(theirs);
    workspace.write({ [file]: JSON.stringify(edited, null, 2), 'AGENTS.md': `${read('AGENTS.md')}A later rule.\n` });

    await integrate(workspace, { remove: true });
    const added = { hooks: [theirs] };
    const hooks = { ...settings.hooks, Stop: [...(settings.hooks?.Stop ?? []), added], PreCompact: [added] };
    expect(parse(read(file))).toEqual({ ...settings, model: 'later', hooks });
    expect(read('AGENTS.md')).toBe(`${rules}A later rule.\n`);
  }));

test('a failure at any write leaves every file as it was', () =>
  forAll(fc.constant({ global: SELF }), 1, async (workspace, options) => {
    const before = [snapshot(workspace), readdirSync(workspace.root)];
    let failures = 0;
    for (;;) {
      disk.writesUntilFailure = failures;
      const error = await integrate(workspace, options).then(
        () => undefined,
        (thrown) => thrown,
      );
      if (!error) break;
      expect(error.code).toBe('ENOSPC');
      expect([snapshot(workspace), readdirSync(workspace.root)]).toEqual(before);
      failures++;
    }
    disk.writesUntilFailure = -1;
    expect(failures).toBeGreaterThan(20);
  }));
