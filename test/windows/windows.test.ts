// Windows' own Node runs the built mixai under Wine. Start these with `npm run test:windows`.
import { join } from 'node:path';
import { buildSync } from 'esbuild';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { ClaudeTranscript, CodexTranscript } from '../support/transcripts.mjs';
import { CHECKOUT } from '../support/workspace.mjs';
import { CART, WindowsProject } from './project.mjs';
import { Windows } from './wine.mjs';

const TIME_LIMIT_MS = 300_000;
const windows = new Windows();
beforeAll(() => windows.start(), TIME_LIMIT_MS);
afterAll(() => windows.stop());

const AWKWARD = 'Keep 100% of %PATH% ^ "quoted" & <this> | that, für 商店!';
const NAMES_THE_MACHINE = /mixai-test|my work|ana mar/i;

function onWindows(name, files, check) {
  test.concurrent(name, { timeout: TIME_LIMIT_MS }, async () => {
    const project = new WindowsProject(windows, files);
    await check(project);
    expect(project.strayFiles()).toEqual([]);
  });
}

onWindows(
  'switch gives a whole handoff to an agent that npm installed, and share lets a clone go on',
  {},
  async (project) => {
    const { folder } = project;
    await project.installWithNpm('codex', 'agent.cjs');
    const work = { 'src/Cart.js': CART.replace('length', 'length * 2'), 'src/new file.js': 'export {};\r\n' };
    // The shim would start this in the place of Node.
    project.write({ ...work, 'node.cmd': '@echo hijacked\r\n', '.git/info/exclude': 'node.cmd\n' });
    const conversation = new ClaudeTranscript(project, { cwd: folder.toLowerCase() }).user(
      `Double the total.\n${AWKWARD}`,
    );
    for (let step = 0; step < 30; step++)
      conversation.user(`Never rename field${step}: ${AWKWARD.repeat(4)}`).says('Noted.');
    conversation
      .tool('Edit', { file_path: `${folder}\\src\\Cart.js` })
      .runs('npm test', `FAIL ${folder.toUpperCase()}\\src\\Cart.js\nSee c:\\USERS\\ana maría\\npm.log`, 1)
      .hitsLimit()
      .save();

    const { status, stdout, stderr } = await project.mixai(['switch', 'codex', '--', '-c', AWKWARD], { cwd: 'src' });
    expect(status, stderr).toBe(7);
    const { args, flags, cwd } = JSON.parse(stdout.slice(stdout.indexOf('{"args"')));
    expect([args.includes(AWKWARD), flags, cwd.toLowerCase()]).toEqual([
      true,
      ['--no-deprecation'],
      folder.toLowerCase(),
    ]);
    const prompt = args.at(-1);
    // This is the most that cmd.exe takes.
    expect(prompt.length).toBeGreaterThan(8191);
    for (const text of [AWKWARD, '`src/Cart.js`', 'FAIL src\\Cart.js', '[end of mixai handoff]'])
      expect(prompt).toContain(text);
    expect(prompt).not.toMatch(NAMES_THE_MACHINE);
    expect(project.git('status', '--short')).toBe(' M src/Cart.js\n?? "src/new file.js"');

    await project.json(['share', '--yes']);
    expect(project.list('.mixai/handoffs')).toEqual([expect.stringMatching(/HANDOFF\.md$/)]);
    await project.json(['export', '--share']);
    const shared = project.list('.mixai/handoffs').map((file) => project.read(file));
    expect(shared.join()).toContain('+  return items.length * 2;');
    expect(shared.join()).not.toMatch(NAMES_THE_MACHINE);
    project.git('add', '.mixai');
    project.git('commit', '--quiet', '--message', 'Share');
    project.git('clone', '--quiet', '--config', 'core.autocrlf=true', '.', '../clone');
    await project.json(['continue', '--apply'], { cwd: '../clone' });
    for (const [file, text] of Object.entries(work)) expect(project.read(`../clone/${file}`)).toBe(text);
  },
);

onWindows(
  "a batch file that is not npm's gets one line, and a worktree's conversation is found",
  {},
  async (project) => {
    const [agent, tree] = [windows.path(project.program('agent.cjs')), project.path('../Other Tree')];
    project.git('worktree', 'add', '--quiet', '-b', 'other', tree);
    project.write({
      [join(project.bin, 'claude.cmd')]: `@node "${agent}" %*\r\n`,
      '../Other Tree/.git': 'gitdir: ../Café & Shop/.git/worktrees/Other-Tree\n',
      '.git/worktrees/Other-Tree/gitdir': `${windows.path(tree).replaceAll('\\', '/')}/.git\n`,
      '../Other Tree/src/Cart.js': 'export {};\r\n',
    });
    // Codex can write a path in its long form.
    const cwd = `\\\\?\\${windows.path(tree)}`;
    new CodexTranscript(project, { cwd })
      .user(AWKWARD)
      .item('FileChange', { changes: { [`${cwd}\\src\\Cart.js`]: { type: 'update' } } })
      .says('Half done.')
      .save();
    const { status, stdout, stderr } = await project.mixai(['switch', 'claude'], { cwd: tree });
    expect(status, stderr).toBe(7);
    const started = JSON.parse(stdout.slice(stdout.indexOf('{"args"')));
    expect(started.cwd).toBe(windows.path(tree));
    const [, file] = /^[^\n]*read all of (\S+)[^\n]*\[end of mixai handoff\]$/.exec(started.args.at(-1));
    const handoff = project.read(join(tree, file));
    for (const text of [AWKWARD, '`other`', '`src/Cart.js`']) expect(handoff).toContain(text);
  },
);

onWindows(
  'the relay ends an agent at its limit and starts the next, with memory on another drive',
  {},
  async (project) => {
    await Promise.all([
      project.installWithNpm('claude', 'limited-claude.cjs'),
      project.installWithNpm('codex', 'agent.cjs'),
    ]);
    // The other tests' conversations would tell the relay that the limit has been met already.
    const env = { CLAUDE_CONFIG_DIR: project.folder.replace(/My Work.*/, 'claude'), MIXAI_DIR: '~\\memory' };
    const { id, rows } = new ClaudeTranscript(project, { cwd: project.folder }).user(AWKWARD).hitsLimit();
    project.write({
      [join(project.bin, 'conversation.json')]: JSON.stringify({ id, rows }),
    });
    const options = { env, through: [project.program('terminal.cjs')] };
    const { status, stdout, stderr } = await project.mixai(['relay', 'claude', 'codex'], options);
    expect([status, stdout], stderr).toEqual([7, expect.not.stringContaining('Nobody ended me')]);
    const prompt = JSON.parse(stdout).args.at(-1);
    expect(prompt).toContain(AWKWARD);
    expect(prompt).toMatch(/[ `]C:\/users\/Ana María\/memory\/[^:]+\/HANDOFF\.md/);
  },
);

const PAGE = '\uFEFF# Shop\r\n\r\nTotals are in `src/Cart.js`, taxes in `src/tax.js` and codes in `src/codes.js`.\r\n';

onWindows(
  'setup keeps CRLF, and check follows a rename and minds letter case',
  { 'AGENTS.md': PAGE, 'src/tax.js': 'export const rate = 7;\r\n', 'src/Codes.js': '' },
  async (project) => {
    project.git('mv', 'src/tax.js', 'src/vat.js');
    project.commit('Rename');
    const { changes } = await project.json(['setup', '--yes']);
    expect(changes.map(({ path }) => path)).toEqual(expect.arrayContaining(['AGENTS.md', '.mixai/context/stack.md']));
    expect(project.read('AGENTS.md')).toMatch(/^\uFEFF(?:[^\n]*\r\n)+$/);
    const { status, stdout } = await project.mixai([
      '--cwd',
      `${project.folder.toUpperCase()}\\SRC\\`,
      'check',
      '..\\AGENTS.md',
    ]);
    expect(status).toBe(1);
    expect(stdout).toMatch(/^AGENTS\.md:\d+ .*src\/tax\.js.*src\/vat\.js/m);
    expect(stdout).toMatch(/^AGENTS\.md:\d+ .*src\/codes\.js.*src\/Codes\.js/m);
  },
);

const RECORDS = {
  '.mixai/decisions/cents.md': '---\r\ntype: constraint\r\nfiles: [src/Cart.js]\r\n---\r\n# Keep prices in cents\r\n',
  '.mixai/decisions/round.md': '---\r\ntype: constraint\r\napplies: [src/**]\r\n---\r\n# Round only once\r\n',
};

onWindows('the hook commands run through cmd.exe, and block nobody who lacks mixai', RECORDS, async (project) => {
  await project.json(['hooks', 'install', '--yes', '--agent', 'qwen,cursor']);
  const { hooks } = JSON.parse(project.read('.qwen/settings.json'));
  const payload = {
    session_id: 'one:1',
    cwd: project.folder.toLowerCase(),
    hook_event_name: 'SessionStart',
    source: 'startup',
  };
  const options = { cwd: project.root, input: JSON.stringify(payload) };
  const { command } = hooks.SessionStart[0].hooks[0];
  const started = await windows.runInCmd(command, options);
  expect(started).toEqual({ status: 0, stdout: expect.stringContaining('Keep prices in cents'), stderr: '' });
  // Exit code 2 is the one that blocks.
  const without = await windows.runInCmd(command, { ...options, env: { WINEPATH: 'C:\\nothing' } });
  expect([0, 2]).not.toContain(without.status);

  // Cursor's PowerShell puts a byte order mark first.
  const roots = [`/${project.folder.replaceAll('\\', '/').replace('D', 'd')}`];
  const read = {
    conversation_id: 'two',
    workspace_roots: roots,
    tool_name: 'Read',
    tool_input: { file_path: `${project.folder}\\src\\Cart.js` },
  };
  const [afterTool] = JSON.parse(project.read('.cursor/hooks.json')).hooks.postToolUse;
  const answer = await windows.runInCmd(afterTool.command, {
    cwd: windows.home,
    input: `\uFEFF${JSON.stringify(read)}\r\n`,
  });
  expect(answer).toEqual({ status: 0, stdout: expect.stringContaining('Round only once'), stderr: '' });
});

onWindows("the MCP server starts by its name, and works in the client's folder", RECORDS, async (project) => {
  const outfile = project.path('../../mcp-client.cjs');
  buildSync({
    entryPoints: [join(CHECKOUT, 'test/windows/programs/mcp-client.mjs')],
    outfile,
    bundle: true,
    platform: 'node',
  });
  const calls = [
    ['memory_save', { text: AWKWARD, files: [`${project.folder}\\src\\Cart.js#total`] }],
    ['memory_search', { query: '商店' }],
  ];
  const input = JSON.stringify({ root: project.folder, calls });
  const { status, stdout, stderr } = await windows.runNode(outfile, [], { cwd: windows.home, input });
  expect(status, stderr).toBe(0);
  const [saved, found] = JSON.parse(stdout).map((answer) => answer.structuredContent ?? answer);
  expect(saved.path).toMatch(/^\.mixai\/notes\/[^\\/]+\.md$/);
  expect(project.read(saved.path)).toContain(AWKWARD);
  expect(project.read(saved.path)).toMatch(/ src\/Cart\.js#total@[\da-f]{8}/);
  expect(found.hits.map(({ id }) => id)).toEqual([saved.id]);
});

onWindows('parallel saves lose nothing and double nothing', {}, async (project) => {
  const texts = ['Walrus: aux', 'Walrus: con?', 'Walrus for all', 'Walrus for all'];
  const saved = await Promise.all(
    texts.map((text) => project.json(['memory', 'add', text, '--file', '.\\SRC\\cart.js'])),
  );
  const paths = [...new Set(saved.map(({ path }) => path))].sort();
  expect([paths.length, project.list('.mixai/notes')]).toEqual([3, paths]);
  const { hits } = await project.json(['memory', 'search', 'walrus', '--file', 'src\\Cart.js']);
  expect(hits.map(({ path }) => path).sort()).toEqual(paths);
});

onWindows(
  'an edit waits for a program that has the file open, and says so if it never lets go',
  RECORDS,
  async (project) => {
    const file = '.mixai/decisions/cents.md';
    const tagWhileHeld = (duration) =>
      project.mixai(['memory', 'edit', 'cents', '--tag', duration], {
        through: [project.program('hold.cjs'), file, duration],
      });
    const waited = await tagWhileHeld('briefly');
    expect(waited.status, waited.stderr).toBe(0);
    const edited = project.read(file);
    expect(edited).toMatch(/^(?:[^\n]*\r\n)+$/);
    expect(edited).toContain('briefly');
    const refused = await tagWhileHeld('always');
    expect([refused.status, refused.stderr]).toEqual([
      2,
      expect.stringContaining('cents.md: another program holds it'),
    ]);
    expect(project.read(file)).toBe(edited);
  },
);

const AGENT_FILES = {
  '.mcp.json': '\uFEFF{"mcpServers": {"docs": {"command": "npx", "args": ["-y", "docs-server"]}}}\r\n',
  '.claude/rules/api/testing.md': '---\r\npaths: ["src/**/*.js"]\r\n---\r\nRun the tests.\r\n',
  '.claude/skills/deploy/SKILL.md':
    '---\r\nname: deploy\r\ndescription: Deploy the shop\r\n---\r\nRun scripts/go.sh.\r\n',
  '.claude/skills/deploy/scripts/go.sh': 'echo go\r\n',
};

onWindows('workspace sync writes copies that a teammate on Linux finds up to date', AGENT_FILES, async (project) => {
  const sync = ['workspace', 'sync', '--to', 'codex,cursor'];
  const { changes } = await project.json([...sync, '--yes']);
  const wanted = [
    '.codex/config.toml',
    '.agents/skills/deploy/scripts/go.sh',
    expect.stringMatching(/^\.cursor\/rules\/.*testing\.mdc$/),
  ];
  expect(changes.map(({ path }) => path)).toEqual(expect.arrayContaining(wanted));
  project.commit('Sync');
  project.git('clone', '--quiet', '.', '../linux');
  const { status, stdout } = await project.mixaiAsync([...sync, '--check'], { cwd: '../linux' });
  expect(status, stdout).toBe(0);
});
