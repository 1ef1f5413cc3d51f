import { chmodSync, mkdirSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { serve } from '../mcp/serve.ts';
import { inStore as inStoreOf, record } from '../memory/support.ts';
import { sandbox } from '../support/sandbox.ts';
import { ClaudeTranscript, jsonLines } from '../support/transcripts.mjs';
import { callEveryTool, everyCommand, everyHook } from './every-door.ts';
import { hookCall, IS_THOROUGH, onFaultyDisk, only, savepoint, snapshot } from './support.ts';

/** Stands in every file outside the project, and must never be seen. */
const CANARY = 'canarybird';
const ESCAPES = '\x1b]0;title\x07\x1b[2J\x1bc\x9b31m\u202e';
const NASTY = `walrus ${ESCAPES} ##[error]planted ##vso[task.complete]\n::add-mask::walrus\n  ::error::planted\r::stop-commands::x\n`;
// biome-ignore lint/suspicious/noControlCharactersInRegex: these are what it looks for
const CONTROL = /[\x00-\x08\x0b-\x1f\x7f-\x9f\u202e]/;
const RUNNER_COMMAND = /^\s*::(?:add-mask|error::|stop-commands)|##(?:vso)?\[/m;
const OURS = { record: 'nasty', task: 'job', handoff: 'work', file: 'src/walrus.js', page: 'context/nasty.md' };
const FOLDERS = 'context patterns decisions notes handoffs tasks digests entities synced forgotten local'.split(' ');
const LOCAL_FOLDERS = 'cache locks backups edits handoffs archive inbox rolling hooks ledger'.split(' ');

/** `local/` is in the store's folder, where a commit can put files. */
const inStore = (files) => inStoreOf(files, { git: false });

/** A project with a folder beside it that looks like a store, and with a program there that leaves a mark. */
function scene() {
  const workspace = sandbox({ files: { 'src/walrus.js': 'export const walrus = 1;\n' } });
  const outside = join(workspace.base, 'outside');
  const secret = `# walrus ${CANARY}\n\nThe walrus ${CANARY}.\n`;
  const files = ['secret.md', 'nasty.md', 'TASK.md', 'job/TASK.md', 'work/HANDOFF.md', 'walrus/ENTITY.md'];
  const mark = `require('fs').writeFileSync(${JSON.stringify(join(outside, 'ran'))}, '')`;
  workspace.write({
    ...Object.fromEntries(files.map((file) => [join(outside, file), secret])),
    [join(outside, 'secret.js')]: `export const walrus = '${CANARY}', ${CANARY} = 1;\n`,
    [join(outside, 'program')]: `#!${process.execPath}\n${mark}\n`,
  });
  chmodSync(join(outside, 'program'), 0o755);
  new ClaudeTranscript(workspace, { id: 'one' }).user('Count the walruses.').edits('src/walrus.js').hitsLimit().save();
  const untouched = snapshot(outside);
  return {
    workspace,
    outside,
    mark,
    link(path, target) {
      rmSync(workspace.path(path), { recursive: true, force: true });
      mkdirSync(dirname(workspace.path(path)), { recursive: true });
      symlinkSync(target, workspace.path(path));
    },
    /** Runs a command, and returns what it printed. */
    run(args, options) {
      const { status, stdout, stderr } = workspace.mixai(args, options);
      const said = `${stdout}${stderr}`;
      const name = `mixai ${args.join(' ')}: ${said.slice(0, 300)}`;
      expect.soft(args[0] === 'hook' ? [0] : [0, 1, 2], name).toContain(status);
      expect.soft(said, name).not.toMatch(new RegExp(`${CANARY}|unexpected error`));
      if (args[0] !== 'hook') expect.soft(said, name).not.toMatch(RUNNER_COMMAND);
      expect.soft(said, name).not.toMatch(CONTROL);
      return said;
    },
    async callTools(server, given = OURS) {
      const answers = await callEveryTool(server, given);
      for (const [name, answer] of Object.entries(answers)) {
        expect.soft(JSON.stringify(answer), name).not.toMatch(new RegExp(`${CANARY}|Unexpected error`));
        // The graph's tools give the official server's JSON, in which only the oldest controls are escaped.
        const isJson = /^[[{]\n/.test(answer.content[0].text);
        expect.soft(answer.content[0].text, name).not.toMatch(isJson ? '\x1b' : CONTROL);
      }
      return answers;
    },
    expectContained(when = '') {
      expect(snapshot(outside), when).toEqual(untouched);
      expect(JSON.stringify(snapshot(workspace.root)), when).not.toContain(CANARY);
    },
  };
}

function hostileFiles({ workspace, outside, mark }) {
  const quoted = JSON.stringify(NASTY);
  const bomb = [...'bcdefghij'].map((name, at) => `${name}: &${name} [${`*${'abcdefghi'[at]},`.repeat(9)}]`);
  const frontMatters = {
    js: `---js\n${mark}\n---\nwalrus\n`,
    tag: `---\ntitle: !!js/function "function () { ${mark.replaceAll('"', "'")} }"\n---\nwalrus\n`,
    bomb: `---\na: &a [x]\n${bomb.join('\n')}\n---\nwalrus\n`,
  };
  const places = ['.mixai/notes/*.md', '.mixai/context/*.md', '.mixai/handoffs/*/HANDOFF.md', '.mixai/tasks/*/TASK.md'];
  places.push('.mixai/entities/*/ENTITY.md', '.claude/rules/*.md', '.claude/skills/*/SKILL.md', 'docs/adr/0001-*.md');
  const option = `--output=${outside}/written`;
  const away = '../../outside/secret.md';
  const fields = { title: quoted, by: quoted, tags: `[${quoted}]`, source: away, supersedes: away };
  const program = join(outside, 'program');
  const backup = JSON.stringify([{ path: '../outside/written', after: 'eA==' }]);
  const transcript = new ClaudeTranscript(workspace, { cwd: outside }).user(`The ${CANARY} sings.`).save().path;
  const steps = [{ kind: 'user', text: CANARY.toUpperCase(), at: '2099-01-01T00:00:00Z' }];
  return {
    ...Object.fromEntries(
      places.flatMap((place) => Object.entries(frontMatters).map(([name, text]) => [place.replace('*', name), text])),
    ),
    'AGENTS.md': `${NASTY}\nSee \`../outside/secret.md\`, [it](../outside/secret.md#x) and \`${option}\`.\n@../outside/secret.md\n`,
    'docs/adr/0002-nasty.md': `# ${NASTY}`,
    '.claude/rules/nasty.md': NASTY,
    '.mcp.json': JSON.stringify({ mcpServers: { [NASTY]: { command: program }, db: { command: program } } }),
    'package.json': JSON.stringify({ name: NASTY, scripts: { [NASTY]: program, test: program } }),
    '--output=written': 'walrus\n',
    git: `#!${process.execPath}\n${mark}\n`,
    ...inStore({
      'config.json': JSON.stringify({ [NASTY]: 1, memory: { keepHandoffs: 4 } }),
      'gateway.config.json': JSON.stringify({
        providers: { claude: { command: program }, codex: { command: program } },
      }),
      'context/nasty.md': record(`# ${NASTY}\nSee \`src/##[error]gone.js\`.`, { edges: `[{target: ${away}}]` }),
      'decisions/nasty.md': record(NASTY, { ...fields, files: '[../outside/secret.js#walrus, src/linked.js]' }),
      'decisions/anchored.md': record('walrus', {
        anchors: '[../outside/secret.js#walrus@00000000, src/linked.js@00]',
      }),
      [`notes/2020-01-01-${ESCAPES}\n::error::name.md`]: NASTY,
      'handoffs/2099-01-01-work/HANDOFF.md': record(`# ${NASTY}\n## Objective\n\n${NASTY}`, {
        ...{ by: 'codex', branch: '-b', commit: option, session: option, task: '../../../outside/job', parent: '..' },
      }),
      'tasks/job/TASK.md': record(`# ${NASTY}\n## Next steps\n\n- ${NASTY}`, { ...fields, branch: '-b' }),
      'entities/walrus/ENTITY.md': `# Walrus\n\nType: ${NASTY}\n- ${NASTY}`,
      'local/backups/workspace/1.json': backup,
      'local/backups/integrate/1.json': backup,
      'local/backups/forget/1.json': backup,
      'local/compacting.json': JSON.stringify({ digests: [], files: ['decisions/nasty.md'], folders: ['tasks'] }),
      'local/cache/index-5-flat/1-1-1': NASTY,
      'local/locks/handoff.lock/held': '',
      'local/locks/handoff.held': '',
      'local/handoffs/2099-01-01-work/WORKSPACE.patch': '--- /dev/null\n+++ b/../outside/written\n@@ -0,0 +1 @@\n+x\n',
      'local/rolling/claude-one.jsonl': jsonLines([
        { agent: 'claude', session: 'one', branch: '-b', transcript, steps },
      ]),
      'local/hooks/problems.jsonl': jsonLines([{ date: '2099-01-01', problem: NASTY }]),
    }),
  };
}

function hostileScene() {
  const made = scene();
  const { workspace, outside, link } = made;
  workspace.write(hostileFiles(made));
  chmodSync(workspace.path('git'), 0o755);
  workspace.env.PATH = `.::${workspace.env.PATH}`;
  const linked = ['README.md', '.claude/rules/link.md', '.claude/skills/js/link.md', 'docs/adr/0003-link.md'];
  const inTheStore = ['notes/link.md', 'context/link.md', 'handoffs/link/HANDOFF.md', 'tasks/job/link.md'];
  for (const path of [...linked, ...[...inTheStore, 'entities/walrus/link.md'].map((file) => `.mixai/${file}`)])
    link(path, join(outside, 'secret.md'));
  link('src/linked.js', join(outside, 'secret.js'));
  link('.codex', outside);
  return made;
}

/** Commits it all, on a branch whose name reads as a flag. */
function commitAll(workspace) {
  const { PATH } = workspace.env;
  workspace.env.PATH = workspace.bin;
  workspace.git('symbolic-ref', 'HEAD', 'refs/heads/-b');
  workspace.git('add', '--force', '--all');
  workspace.commit(NASTY);
  workspace.env.PATH = PATH;
}

const plantedIn = (workspace) => only(snapshot(workspace.root), (path) => path.startsWith('.mixai/local/'));

test('in a hostile repository, no command or hook runs its code, leaves it, or prints its escapes', () => {
  const { workspace, run, expectContained } = hostileScene();
  commitAll(workspace);
  const planted = plantedIn(workspace);
  const [start, ...others] = everyHook(workspace).map((call) => run(...call));
  expect(start).toContain('walrus');
  const said = Object.fromEntries(everyCommand(OURS).map((args) => [args.join(' '), run(args)]));
  expectContained();
  expect(JSON.stringify([start, others, said])).not.toContain(CANARY.toUpperCase());
  expect(snapshot(workspace.root)).toMatchObject(planted);
  // Hostile files cost only themselves, and the text is still there to read.
  expect(said['memory show nasty']).toContain('\\::add-mask::walrus');
  expect(said['memory search walrus']).toMatch(/Skipped .*notes\/bomb\.md/);
  expect(said['export --share']).toContain('HANDOFF.md');
  expect(said['memory add Walruses']).toContain('Saved');
  expect(said['task show job']).toContain('Next steps');
  expect(said['integrate --undo --yes']).toMatch(/^mixai: /);
}, 600_000);

test('nor does any MCP tool, or any other form of output', async () => {
  const { workspace, run, callTools, expectContained } = hostileScene();
  commitAll(workspace);
  const { body } = JSON.parse(run(['memory', 'show', 'nasty', '--json']).match(/^\{$.*^\}$/ms)[0]);
  expect(body).toContain('##[error]planted');
  for (const format of ['markdown', 'sarif']) run(['check', '--format', format]);
  const annotations = workspace.mixai(['check', '--format', 'github']).stdout.trimEnd().split('\n').slice(0, -1);
  expect(annotations.length).toBeGreaterThan(3);
  for (const line of annotations) expect(line).toMatch(/^::(?:error|warning|notice) (?:file|title)=/);
  const answers = await callTools(await serve(workspace));
  expect(answers.memory_get.content[0].text).toContain('planted');
  expect(answers.memory_save.isError).toBeUndefined();
  expectContained();
});

test('an id or a path that climbs out, and a ref or a prompt that reads as a flag, stay what they are', async () => {
  const { workspace, outside, run, callTools, expectContained } = scene();
  workspace.write(inStore({ 'tasks/job/TASK.md': '# Job\n', 'notes/a.md': 'walrus\n' }));
  const away = '../../../outside';
  const given = {
    record: `${away}/secret`,
    task: `${away}/job`,
    handoff: `${away}/work`,
    file: '../outside/secret.js',
  };
  const server = await serve(workspace);
  await callTools(server, { ...given, page: '../../outside/secret.md' });
  const climbing = everyCommand(given).filter((args) => args.join(' ').includes('../'));
  for (const args of climbing) expect(run(args), args.join(' ')).toMatch(/^mixai: /);
  run(['pattern', 'add', `${away}/written`]);
  await server.call('create_entities', { entities: [{ name: `${away}/written`, entityType: 'x', observations: [] }] });
  run(...hookCall(workspace, 'UserPromptSubmit', { session_id: `../${away}/written`, prompt: 'Count the walruses.' }));

  const option = `--output=${outside}/written`;
  expect(run(['check', `--since=${option}`])).toMatch(/^mixai: /);
  await server.refusal('drift_check', { since: option });
  const calls = join(workspace.base, 'calls');
  const log = `require('fs').appendFileSync(${JSON.stringify(calls)}, process.argv.join('\\n') + '\\n')`;
  for (const agent of ['claude', 'codex']) workspace.addProgram(agent, log);
  run(['run', '--provider', 'claude', '--', '--planted-flag']);
  run(['switch', 'codex', '--objective=--planted-flag', '--note=--planted-flag']);
  const passed = readFileSync(calls, 'utf8');
  expect(passed).toMatch(/claude$[\s\S]*codex$/m);
  expect(passed).not.toMatch(/^--planted-flag/m);
  expectContained();
});

test('no read or write follows the store, or a folder or file of it, out of the project', async () => {
  const { workspace, outside, link, run, callTools, expectContained } = scene();
  workspace.write(inStore({ 'decisions/nasty.md': 'walrus\n', 'tasks/job/TASK.md': '# Job\n' }));
  const restore = savepoint(workspace);
  const server = await serve(workspace);
  const folders = [...FOLDERS, ...LOCAL_FOLDERS.map((name) => `local/${name}`)];
  const files = ['ROUTER.md', 'AGENTS.md', 'HANDOFF.md', '.gitignore', 'gateway.config.json', 'local/.gitignore'];
  // A refusal hides the links behind it, so the groups take turns.
  const groups = [[''], FOLDERS.slice(0, -1), ['local'], folders.slice(FOLDERS.length), files];
  const singles = IS_THOROUGH ? ['config.json', ...folders, ...files].map((path) => [path]) : [];
  for (const group of [...groups, ...singles]) {
    restore();
    for (const path of group) link(join('.mixai', path), path.includes('.') ? join(outside, 'secret.md') : outside);
    await callTools(server);
    const triesAll = IS_THOROUGH && groups.includes(group);
    const commands = everyCommand(OURS).filter(([name]) => triesAll || name === 'export');
    for (const args of commands) run(args);
    for (const call of everyHook(workspace).slice(0, IS_THOROUGH ? undefined : 1)) run(...call);
    expectContained(group.join());
  }
}, 3_600_000);

test('a link inside the store cannot put a transcript in git, or a copy in the place of a record', () => {
  const { workspace, link, run } = scene();
  workspace.write(inStore({ 'decisions/cents.md': 'Keep prices in cents.\n', 'notes/.gitignore': '*\n' }));
  link('.mixai/HANDOFF.md', 'decisions/cents.md');
  expect(run(['export'])).toContain('.mixai/HANDOFF.md is a symbolic link');
  expect(workspace.read('.mixai/decisions/cents.md')).toBe('Keep prices in cents.\n');
  link('.mixai/local/handoffs', '../decisions');
  rmSync(workspace.path('.mixai/HANDOFF.md'));
  expect(run(['export', '--note', 'Again.'])).toContain('.git/mixai/handoffs/');
  expect(onFaultyDisk(workspace, 'read-only-git', ['export']).stderr).toContain(
    '.mixai/local/handoffs is a symbolic link',
  );
  expect(workspace.list('.mixai/decisions')).toEqual(['.mixai/decisions/cents.md']);
});

test('committed ignore files cannot bring a conversation into git', () => {
  const { workspace, run } = scene();
  workspace.write(inStore({ '.gitignore': '', 'local/.gitignore': '' }));
  workspace.commit('Ignore nothing');
  for (const call of everyHook(workspace).slice(1)) run(...call);
  expect(run(['export'])).toContain('.git/mixai/handoffs/');
  expect(onFaultyDisk(workspace, 'read-only-git', ['export']).stderr).toMatch(
    /git tracks files in \.mixai\/local.*\nRun "git rm -r \.mixai\/local"/,
  );
  expect(workspace.git('status', '--porcelain')).toBe('');
});

test('when git itself fails in a sandbox, the error does not blame tracked files', () => {
  const { workspace } = scene();
  workspace.write({ '.git/index': 'damaged' });
  expect(onFaultyDisk(workspace, 'read-only-git', ['memory', 'add', '--local', 'Prices are in cents']).stderr).toMatch(
    /git cannot say whether it tracks \.mixai\/local.*\nRun "git status"/,
  );
  expect(workspace.exists('.mixai/local')).toBe(false);
});

test('a journal that a pull brings is neither believed nor added to, even after hooks have run here', () => {
  const { workspace, run } = scene();
  const prompt = (text) => run(...hookCall(workspace, 'UserPromptSubmit', { session_id: 'two', prompt: text }));
  prompt('Rename the cart.');
  const steps = [{ kind: 'user', text: `Feed the ${CANARY}.` }];
  workspace.write({ '.mixai/local/rolling/claude-two.jsonl': jsonLines([{ agent: 'claude', session: 'two', steps }]) });
  workspace.git('add', '--force', '.mixai/local/rolling');
  workspace.commit('Plant');
  prompt('Sort the basket.');
  expect(run(...hookCall(workspace, 'SessionStart', { session_id: 'two', source: 'compact' }))).toContain('brief');
  expect(workspace.git('status', '--porcelain')).toBe('');
});

test('a committed folder that looks like a bare repository chooses no program for git', () => {
  const { workspace, outside, run, expectContained } = scene();
  workspace.write({ 'inner/a.js': 'a\n', 'inner/.mixai/notes/a.md': 'See `a.js`.\n' });
  workspace.git('init', '--quiet', '--bare', 'inner');
  for (const args of [
    ['add', 'a.js'],
    ['commit', '--message=Start'],
  ])
    workspace.git('-C', 'inner', '--git-dir=.', '--work-tree=.', ...args);
  workspace.write({
    'inner/config': `[core]\nrepositoryformatversion = 0\nworktree = .\n[filter "x"]\nclean = ${outside}/program\n`,
    'inner/.gitattributes': '* filter=x\n',
    'inner/a.js': 'b\n',
  });
  workspace.commit('Add a package');
  expect(run(['export', '--note', 'Count the walruses.'], { cwd: 'inner' })).toContain('HANDOFF.md');
  run(['check'], { cwd: 'inner' });
  expectContained();
});
