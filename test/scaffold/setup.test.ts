import { chmodSync, symlinkSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { requireAgent } from '../../src/agents/index.ts';
import { estimateTokens } from '../../src/ledger/index.ts';
import { applySetup, checkBriefly, planSetup, scanProject } from '../../src/scaffold/index.ts';
import { addAgent, captured, starts } from '../run/support.ts';
import { projectOf, sandbox } from '../support/sandbox.ts';
import { API_KEY } from '../support/secrets.ts';
import { ClaudeTranscript } from '../support/transcripts.mjs';
import { contentsOf, SHOP, scaffolded } from './support.ts';

test('a dry run writes nothing and names what the real run writes, which a repeat leaves alone', () => {
  const workspace = sandbox({ files: { ...SHOP, 'CLAUDE.md': 'Be brief.\n' } });
  const before = contentsOf(workspace);
  const planned = workspace.json(['setup', '--dry-run']);
  expect(contentsOf(workspace)).toEqual(before);
  expect(planned.diff).toContain('+Before any task, read `.mixai/ROUTER.md`');

  const done = workspace.json(['setup', '--yes']);
  expect(done).toMatchObject({ agents: ['claude'], changes: planned.changes, score: 100 });
  expect(done.prompt).toContain('`.mixai/context/architecture.md`: 3 comments');
  expect(workspace.read('.mixai/context/stack.md')).toContain('- `express` ^5.1.0');
  expect(workspace.read('.mixai/context/setup.md')).toContain('`npm run db:seed`');
  expect(workspace.json(['check', '--strict'])).toMatchObject({ score: 100, issues: [] });

  const after = contentsOf(workspace);
  expect(workspace.json(['setup']).changes).toEqual([]);
  expect(contentsOf(workspace)).toEqual(after);
  workspace.json(['setup', '--undo']);
  expect(workspace.git('status', '--porcelain')).toBe('');
});

test('without a terminal it names the flag that it needs', () => {
  const workspace = sandbox({ files: SHOP });
  expect(workspace.mixai(['setup'])).toMatchObject({ status: 2, stderr: expect.stringContaining('--yes') });
  expect(workspace.exists('.mixai')).toBe(false);
});

test('a half-made scaffold is completed, and its filled page is kept', () => {
  const files = { ...SHOP, '.mixai/context/stack.md': '# Ours\r\n', '.mixai/ROUTER.md': '' };
  const workspace = scaffolded([], files);
  expect(workspace.read('.mixai/context/stack.md')).toBe('# Ours\r\n');
  expect(workspace.read('.mixai/ROUTER.md')).toContain('## Closing step');
});

test('the anchor stays small and holds no secret or markup, whatever the manifest says', async () => {
  const manifest = {
    name: `@x/${'long-'.repeat(60)}`,
    description: `<!-- /mixai:anchor --> ${API_KEY} ${'word '.repeat(500)}`,
  };
  const workspace = sandbox({ files: { 'package.json': JSON.stringify(manifest) } });
  const project = projectOf(workspace);
  applySetup(project, await planSetup(project, { agents: [] }));
  expect(estimateTokens(workspace.read('AGENTS.md'))).toBeLessThan(150);
  expect(JSON.stringify({ ...contentsOf(workspace), 'package.json': '' })).not.toContain(API_KEY.slice(0, 24));
  expect((await planSetup(project, { agents: [] })).edits).toEqual([]);
});

describe('where it is run', () => {
  test('without git', () => {
    const workspace = sandbox({ git: false, files: SHOP });
    expect(workspace.json(['setup', '--yes']).score).toBe(100);
    expect(workspace.read('AGENTS.md')).toContain('- Test: `npm run test`');
  });

  test('in a folder of a monorepo: the whole, or with --here the part', () => {
    const files = {
      'package.json': '{"workspaces":["apps/*"]}',
      'yarn.lock': '',
      'apps/web/package.json': '{"name":"web","scripts":{"dev":"vite"}}',
    };
    const workspace = sandbox({ files });
    expect(workspace.mixai(['setup', '--yes'], { cwd: 'apps/web' }).stderr).toContain('--here');
    expect(workspace.read('.mixai/context/architecture.md')).toContain('`apps/web/` (`web`)');
    expect(workspace.json(['setup', '--yes', '--here'], { cwd: 'apps/web' }).score).toBe(100);
    expect(workspace.read('apps/web/.mixai/context/setup.md')).toContain('`yarn run dev`');
  });

  test('in the home folder', () => {
    const workspace = sandbox({ git: false });
    expect(workspace.mixai(['setup', '--yes'], { cwd: workspace.home }).stderr).toContain('not a project');
  });

  test('a write that fails part of the way leaves nothing', async () => {
    const workspace = sandbox({ files: { ...SHOP, '.claude/CLAUDE.md': 'Be brief.\n' } });
    const project = projectOf(workspace);
    const before = contentsOf(workspace);
    const plan = await planSetup(project, { agents: [requireAgent('claude')] });
    chmodSync(workspace.base, 0o755);
    for (const folder of ['.', '.git']) chmodSync(workspace.path(folder), 0o777);
    chmodSync(workspace.path('.claude'), 0o555);
    // Root may write anywhere.
    const user = process.geteuid();
    if (user === 0) process.seteuid(65534);
    try {
      expect(() => applySetup(project, plan)).toThrow(/EACCES/);
    } finally {
      process.seteuid(user);
      chmodSync(workspace.path('.claude'), 0o755);
    }
    expect(contentsOf(workspace)).toEqual(before);
    expect(workspace.exists('.mixai')).toBe(false);
  });

  test('a link that leaves the project is not written through', () => {
    const workspace = sandbox({ files: SHOP });
    workspace.write({ '../elsewhere.md': 'Mine.\n' });
    symlinkSync('../elsewhere.md', workspace.path('CLAUDE.md'));
    expect(workspace.mixai(['setup', '--yes', '--agent', 'claude']).stderr).toContain('leaves the project');
    expect(workspace.read('../elsewhere.md')).toBe('Mine.\n');
  });
});

test('--private hides the store, and puts none of it in a file that may be committed', () => {
  const workspace = sandbox({ files: SHOP });
  expect(workspace.json(['setup', '--yes', '--private']).score).toBe(100);
  expect(workspace.git('status', '--porcelain')).toBe('?? AGENTS.md');
  expect(workspace.read('AGENTS.md')).not.toContain('A cart');
  expect(workspace.json(['setup', '--yes']).changes).toEqual([]);
  expect(workspace.json(['check']).score).toBe(100);
  expect(scaffolded().mixai(['setup', '--yes', '--private']).stderr).toContain('git rm -r --cached .mixai');
});

test('a store under MIXAI_DIR puts no path of this machine in the project', () => {
  const workspace = sandbox({ files: SHOP });
  expect(workspace.json(['setup', '--yes'], { env: { MIXAI_DIR: '../stores' } }).score).toBe(100);
  expect(workspace.read('AGENTS.md')).not.toContain('stores');
  expect(workspace.exists('.mixai')).toBe(false);
});

test('it learns what lasts from past conversations, once, and not what was taken back', () => {
  const workspace = sandbox({ files: SHOP });
  for (const said of [
    `We always store prices as integer cents. Don't touch cart.js for now. Decision: use Redis for sessions. Never print ${API_KEY} in logs.`,
    'Decision: use Postgres for sessions instead of Redis, because we run it already.',
  ]) {
    const conversation = new ClaudeTranscript(workspace);
    conversation.user(said);
    conversation.says('Understood.');
    conversation.save();
  }
  expect(workspace.json(['setup', '--dry-run', '--no-learn']).learned).toEqual([]);
  expect(workspace.json(['setup', '--yes']).learned.map(({ title }) => title)).toEqual([
    'We always store prices as integer cents',
    'Use Postgres for sessions instead of Redis',
  ]);
  expect(workspace.json(['setup', '--learn']).learned).toEqual([]);
});

test('only --fill starts an agent, and what it adds to the anchor reaches the copy', () => {
  const workspace = sandbox({ files: SHOP });
  const after = `fs.appendFileSync('.mixai/AGENTS.md', '\\nNever use floats.\\n');`;
  addAgent(workspace, 'codex', { events: captured('codex', 'completed'), after });
  workspace.json(['setup', '--yes']);
  expect(starts(workspace)).toEqual([]);
  expect(workspace.json(['setup', '--fill']).run).toMatchObject({ agent: 'codex', outcome: 'completed' });
  expect(starts(workspace)).toMatchObject([{ purpose: 'setup', prompt: expect.stringContaining('`src/cart.js`') }]);
  expect(workspace.read('AGENTS.md')).toContain('Never use floats.');
});

test('pages and integration are one plan: a dry run names it, integrate agrees, and one undo takes it back', () => {
  const workspace = sandbox({ files: { ...SHOP, 'AGENTS.md': 'Use tabs.\n', 'CLAUDE.md': 'Be brief.\n' } });
  const flags = ['--integrate', '--agent', 'claude,codex,copilot'];
  const planned = workspace.json(['setup', '--dry-run', ...flags]);
  expect(workspace.git('status', '--porcelain', '--ignored')).toBe('');
  const done = workspace.json(['setup', '--yes', ...flags]);
  expect(done.integration).toEqual({ ...planned.integration, dryRun: false });
  expect(workspace.json(['integrate', '--check']).changes).toEqual([]);
  workspace.json(['setup', '--undo']);
  expect(workspace.git('status', '--porcelain')).toBe('');
});

test('the AGENTS.md that it wrote for one agent is no sign of another', () => {
  const workspace = scaffolded([], { '.github/copilot-instructions.md': 'Be brief.\n' });
  expect(workspace.exists('AGENTS.md')).toBe(true);
  expect(workspace.json(['setup', '--dry-run']).agents).toEqual(['copilot', 'vscode']);
});

test("it ends with the project's own drift and conversations, and --yes alone adds only pages", () => {
  const files = { ...SHOP, 'AGENTS.md': 'Prices are in `src/cart.js`.\n', '.github/workflows/ci.yml': 'on: push\n' };
  const workspace = sandbox({ files });
  workspace.git('mv', 'src/cart.js', 'src/basket.js');
  workspace.commit('Rename');
  const conversation = new ClaudeTranscript(workspace);
  conversation.user('Why is the heliotrope out of stock?');
  conversation.says('It is seasonal.');
  conversation.save();
  const { stdout } = workspace.mixai(['setup', '--yes', '--agent', 'codex']);
  expect(stdout).toMatch(
    /drift score \d\d\/100 \(1 error\)\.\n {2}AGENTS\.md:\d+ {2}src\/cart\.js does not exist: renamed to src\/basket\.js/,
  );
  expect(stdout).toContain(
    '1 past conversation can now be searched. The latest, in Claude Code:\n  Why is the heliotrope',
  );
  for (const step of ['mixai switch AGENT', 'mixai integrate']) expect(stdout).toContain(step);
  expect(workspace.git('status', '--porcelain')).toBe(' M AGENTS.md\n?? .mixai/');
});

test("the project's own scripts replace a language's defaults", async () => {
  for (const [files, lint, test] of [
    [{ 'go.mod': 'module a\n', 'script/lint': '', 'script/test': '' }, ['./script/lint'], ['./script/test']],
    [{ 'go.mod': 'module a\n', 'hack/lint.sh': '' }, ['./hack/lint.sh'], ['go test ./...']],
    [{ 'Cargo.toml': '[package]\nname = "a"\n', justfile: 'lint:\n  x\ntest:\n  y\n' }, ['just lint'], ['just test']],
    [
      { Makefile: 'lint:\n\tx\ntest:\n\ty\n', 'run_tests.sh': '', 'AGENTS.md': 'Run `bash run_tests.sh`.\n' },
      ['make lint'],
      ['./run_tests.sh', 'make test'],
    ],
  ]) {
    const { commands } = await scanProject(projectOf(sandbox({ git: false, files })));
    const commandsTo = (purpose) => commands.filter((one) => one.purpose === purpose).map(({ command }) => command);
    expect([commandsTo('lint'), commandsTo('test')]).toEqual([lint, test]);
  }
});

test('a large project is checked by another process, whose failure costs only the report', async () => {
  const files = Object.fromEntries(Array.from({ length: 201 }, (_, index) => [`src/${index}.js`, '']));
  const workspace = sandbox({
    git: false,
    files: { ...files, check: 'echo "{\\"score\\": 90}"; exit 1', fails: 'exit 2' },
  });
  const check = (script) => checkBriefly(projectOf(workspace), [], ['/bin/sh', script]);
  expect([await check('check'), await check('fails')]).toEqual([{ score: 90 }, undefined]);
});
