import { readdirSync } from 'node:fs';
import { stripVTControlCharacters } from 'node:util';
import { expect, test } from 'vitest';
import packageJson from '../../package.json' with { type: 'json' };
import { unknownCommand } from '../../src/cli/guess.ts';
import { COMMANDS } from '../../src/cli/registry.ts';
import { sandbox } from '../support/sandbox.ts';
import { ClaudeTranscript } from '../support/transcripts.mjs';
import { CLI } from '../support/workspace.mjs';

test('--version, and help that lists every command', () => {
  const workspace = sandbox();
  expect(workspace.mixai(['--version']).stdout).toBe(`${packageJson.version}\n`);
  const { status, stdout } = workspace.mixai(['--help', '--all']);
  expect(status).toBe(0);
  for (const name of Object.keys(COMMANDS)) expect(stdout).toContain(`  ${name} `);
  expect(workspace.mixai(['switch', '--help']).stdout).toContain('--no-launch');
});

test('plain help has the everyday commands in the order of need, and each names its arguments', () => {
  const workspace = sandbox({ git: false });
  const listed = workspace.mixai(['--help']).stdout.match(/(?<=^ {2})\w+/gm);
  const everyday = 'setup switch relay search remember check share review view'.split(' ');
  expect(listed).toEqual(everyday);
  expect(workspace.mixai(['help', 'remember']).stdout).toContain(
    'mixai remember [TEXT...]\n  mixai memory add [TEXT...]',
  );
  expect(workspace.mixai(['help', '--all']).stdout).toContain('  memory spend ');
});

test('remember and search are memory add and memory search', () => {
  const workspace = sandbox();
  const { id } = workspace.json(['remember', 'Keep', 'totals in cents', '--type', 'decision']);
  const found = workspace.json(['search', 'totals', 'cents']);
  expect(found.hits).toMatchObject([{ id, type: 'decision', title: 'Keep totals in cents' }]);
  expect(workspace.json(['memory', 'search', 'totals', 'cents'])).toEqual(found);
});

test.each([
  ['init', 'setup'],
  ['why', 'search|impact FILE'],
  ['Resume', 'switch AGENT|continue'],
  ['codex', 'switch codex|relay codex'],
  ['remeber', 'remember'],
  ['forget', 'memory forget'],
  ['cost', 'memory spend --sessions'],
  ['memory rm', 'memory forget'],
  ['memory remember', 'remember'],
  ['task rm', 'task delete'],
  ['config lst', 'config list'],
  ['walrus', '--help --all'],
  ['task walrus', 'task --help'],
])('"%s" points to %s', (typed, meant) => {
  const { nextStep } = unknownCommand(Object.keys(COMMANDS), ...typed.split(' '));
  expect(nextStep.match(/(?<="mixai )[^"]+/g).join('|')).toBe(meant);
});

test.each([
  [['swicth'], 'Did you mean "mixai switch"?'],
  [['memory', 'serach'], 'Did you mean "mixai search"?'],
  [['search'], 'An argument is missing: mixai search <QUERY...>\nRun "mixai search --help"'],
  [['switch', 'claude', 'codex'], '"codex" is one argument too many: mixai switch [AGENT]'],
  [['switch', 'codex', '--model', 'o3'], 'Unsupported option name ("--model")'],
  [['switch', 'codex', '--note'], 'Not enough arguments to option --note'],
  [['export', '--form', 'claude'], 'mixai export --help'],
  [['switch', 'clod'], 'Use one of: claude, codex'],
  [['switch', 'codex', '--surface', 'web'], 'interactive, desktop'],
  [['brief', '--max-chars', 'lots'], 'whole number'],
  [['brief', '--cwd', 'nowhere'], 'is not a folder'],
])('%j exits 2 with a cause and a next step on stderr', (args, message) => {
  const { status, stdout, stderr } = sandbox().mixai(args);
  expect([status, stdout]).toEqual([2, '']);
  expect(stderr).toContain(message);
  expect(stderr.trim().split('\n')).toHaveLength(2);
});

test('a terminal gets hits that stand apart, the way to read one, and a review without HTML', () => {
  const workspace = sandbox({ files: { 'a.js': '' } });
  workspace.git('checkout', '--quiet', '-b', 'work');
  const { id } = workspace.json(['remember', 'Floats lost a cent', '--title', 'Integer prices', '--type', 'decision']);
  const env = { NODE_OPTIONS: '--import=data:text/javascript,process.stdout.isTTY=true', NO_COLOR: '', TERM: 'xterm' };

  const [shown, piped] = [{ env }, {}].map((options) => workspace.mixai(['search', 'floats'], options));
  expect(shown.stdout).toContain('\n  \x1b[1mInteger prices\x1b[22m\n  Floats lost a cent');
  expect(stripVTControlCharacters(shown.stdout)).toBe(piped.stdout);
  expect([shown.stderr, piped.stderr]).toEqual([`\nTo read one: mixai memory show ${id}\n`, '']);

  new ClaudeTranscript(workspace).user('Add discount codes to the cart').says('Done.').save();
  workspace.json(['export']);
  workspace.write(Object.fromEntries([...'1234567'].map((name) => [`src/${name}.js`, name])));
  workspace.commit('Add files');
  const review = stripVTControlCharacters(workspace.mixai(['review'], { env }).stdout);
  expect(review).toContain('`src/5.js`, added\n  - …and 2 more, in `mixai review --json`\n');
  expect(review).toContain('#### Decisions: 1 added\n\n- Added decision: Integer prices');
  expect(review).not.toMatch(/details>|\n\n\n/);
  expect(workspace.mixai(['review']).stdout).toContain('<details><summary>Decisions: 1 added');
});

test('in a folder that is no project, check gives no score and remember says once what it began', () => {
  const workspace = sandbox({ git: false });
  expect(workspace.mixai(['check'])).toMatchObject({ status: 0, stdout: expect.stringMatching(/^No score: /) });
  expect(workspace.mixai(['remember', 'Use tabs']).stderr).toContain('is in no git repository');
  expect(workspace.mixai(['remember', 'Deploy on Mondays']).stderr).toBe('');
});

test('--cwd and --json work on either side of the command', () => {
  const workspace = sandbox();
  const before = workspace.mixai(['--cwd', workspace.root, '--json', 'brief'], { cwd: workspace.home });
  const after = workspace.mixai(['brief', '--json', `--cwd=${workspace.root}`], { cwd: workspace.home });
  expect(JSON.parse(before.stdout).text).toContain('Branch `main`');
  expect(after.stdout).toBe(before.stdout);
});

test('a closed pipe is no error', () => {
  const { stdout, stderr } = sandbox().run('/bin/sh', [
    '-c',
    'exec 3>&1; { node "$0" --help; echo "exit $?" >&3; } | :',
    CLI,
  ]);
  expect([stdout, stderr]).toEqual(['exit 0\n', '']);
});

test('the demo hands over, shares, finds the decision and catches the rename, and leaves nothing behind', () => {
  const workspace = sandbox({ git: false });
  const { status, stdout } = workspace.mixai(['demo']);
  expect(status, stdout).toBe(0);
  expect(stdout).toMatch(
    /hit its usage limit[\s\S]*## Standing instructions[\s\S]*mixai share[\s\S]*Masked in[\s\S]*Accepted[\s\S]*mixai search[\s\S]*plain object[\s\S]*mixai check[\s\S]*src\/promotions\.js/,
  );
  for (const folder of [workspace.root, workspace.home, workspace.env.TMPDIR]) expect(readdirSync(folder)).toEqual([]);
});
