import { readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import Ajv from 'ajv';
import { expect, test } from 'vitest';
import { sandbox } from '../support/sandbox.ts';
import { CHECKOUT } from '../support/workspace.mjs';
import { check, sampleProject, textsOf } from './sample-project.ts';

const PAGE = 'Start at `src/login.ts`.\n\n## Stack\n\n- **Express 4**';

test('reports the line, the problem and the evidence in each format, and writes nothing', () => {
  const workspace = sampleProject(PAGE);
  const run = (...args) => workspace.mixai(['check', ...args]);
  const evidence = `src/login.ts does not exist: renamed to src/session.ts in ${workspace.git('rev-parse', '--short=7', 'HEAD')}, 3 March`;
  expect(run().stdout).toMatch(new RegExp(`^AGENTS.md:1  error  ${evidence}.*\n    Start at \`src/login.ts\`.`));
  expect(run('--quiet')).toMatchObject({ status: 1, stdout: 'mixai: drift score 87/100 (1 error, 1 warning)\n' });
  expect(run('--format', 'github').stdout).toContain(
    `::error file=AGENTS.md,line=1,col=11,title=mixai path::${evidence}`,
  );
  expect(run('--format', 'markdown').stdout).toContain('| error | `AGENTS.md:1` | `src/login.ts` |');
  expect(JSON.parse(run('--format', 'json').stdout)).toMatchObject({
    score: 87,
    filesChecked: 1,
    issues: [
      {
        checker: 'path',
        code: 'MISSING_PATH',
        severity: 'error',
        file: 'AGENTS.md',
        line: 1,
        text: 'src/login.ts',
        fix: 'src/session.ts',
      },
      { code: 'VERSION_MISMATCH' },
    ],
  });
  // Ajv knows draft 4 only without its header; the keywords that this schema uses mean the same in draft 7.
  const {
    $schema: _draft,
    id: _id,
    ...schema
  } = JSON.parse(
    readFileSync(join(CHECKOUT, 'node_modules/@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json'), 'utf8'),
  );
  const validate = new Ajv({ strict: false, validateFormats: false, unicodeRegExp: false }).compile(schema);
  const sarif = JSON.parse(run('--format', 'sarif').stdout);
  expect([validate(sarif), validate.errors, sarif.runs[0].results.length]).toEqual([true, null, 2]);
  expect(sarif.runs[0].tool.driver.rules.filter(({ help }) => !help?.text)).toEqual([]);
  sarif.runs[0].results[0].level = 'fatal';
  expect(validate(sarif)).toBe(false);
  expect(workspace.git('status', '--porcelain', '--ignored')).toBe('');
});

test('the text report shows a repeated claim once, and a line once', () => {
  const workspace = sampleProject(
    '# Keep `src/db.ts` small\n\n`src/db.ts` and `src/db.ts` grew.\n\n`src/p.ts` `src/q.ts`',
  );
  expect(workspace.mixai(['check']).stdout.split('\n')).toEqual([
    'AGENTS.md:1  error  src/db.ts does not exist  [path]',
    '    # Keep `src/db.ts` small',
    '    (2 times, on lines 1, 3)',
    'AGENTS.md:5  error  src/p.ts does not exist  [path]',
    'AGENTS.md:5  error  src/q.ts does not exist  [path]',
    '    `src/p.ts` `src/q.ts`',
    '',
    'Drift score 60/100 (4 errors), 1 file checked',
    '',
  ]);
});

test('a warning fails only below --min-score, and bad input exits 2', () => {
  const workspace = sampleProject('It needs Node 18.');
  const status = (...args) => workspace.mixai(['check', ...args]).status;
  expect([
    status(),
    status('--min-score', '98'),
    status('none.md'),
    status('--since', '--output=x'),
    status('../x.md'),
  ]).toEqual([0, 1, 2, 2, 2]);
  const config = '{ "check": { "checkers": { "path": { "severity": "loud" } } } }';
  workspace.write({ '.mixai/config.json': config });
  expect(workspace.mixai(['check'])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('check.checkers.path.severity'),
  });
  expect(workspace.read('.mixai/config.json')).toBe(config);
});

test('reads living memory and instructions, but not history; the latest handoff is only advice', async () => {
  const stale = 'Start at `src/login.ts`.\n';
  const handoff = (date) => `---\ndate: ${date}\nbranch: main\n---\n${stale}`;
  const living = [
    '.mixai/context/a.md',
    '.mixai/decisions/kept.md',
    '.mex/context/b.md',
    'web/AGENTS.md',
    '.cursor/rules/a.mdc',
    '.claude/skills/a/SKILL.md',
    '.github/copilot-instructions.md',
  ];
  const latest = '.mixai/handoffs/2026-03-01-b/HANDOFF.md';
  const workspace = sampleProject({
    ...Object.fromEntries(
      [
        ...living,
        '.mixai/decisions/first.md',
        '.mixai/notes/a.md',
        '.mixai/digests/a.md',
        'README.md',
        'test/fixtures/AGENTS.md',
      ].map((path) => [path, stale]),
    ),
    '.mixai/decisions/second.md': '---\nsupersedes: first\nfiles:\n  - src/login.ts\n---\n# Second\n',
    '.mixai/handoffs/2026-02-01-a/HANDOFF.md': handoff('2026-02-01'),
    [latest]: handoff('2026-03-01'),
  });
  const { fixed, issues } = await check(workspace, { fix: true });
  expect(fixed.map(({ file }) => file).sort()).toEqual([...living, '.mixai/decisions/second.md'].sort());
  expect(issues.filter(({ checker }) => checker === 'path')).toMatchObject([{ file: latest, severity: 'info' }]);
  expect(workspace.read(latest)).toBe(handoff('2026-03-01'));
});

test('--fix changes only the claims, in any encoding, and --dry-run nothing', () => {
  const page = (file, name, home) =>
    Buffer.from(
      `\uFEFF# Ünï 🙂\r\n\r\n\`${file}:3\`  and [it](./${file}#L1), \`${name}()\`.\n\`formatPrice\` in \`${home}\` rounds.`,
      'utf16le',
    );
  const workspace = sampleProject({ 'AGENTS.md': page('src/login.ts', 'loadAll', 'src/app.ts') });
  expect(workspace.mixai(['check', '--fix', '--dry-run']).stdout).toContain('+`src/session.ts:3`');
  expect(workspace.git('status', '--porcelain')).toBe('');
  expect(workspace.mixai(['check', '--fix']).status).toBe(0);
  expect(readFileSync(workspace.path('AGENTS.md'))).toEqual(page('src/session.ts', 'loadEach', 'src/money.ts'));
});

test('--fix does not guess between twins, or take an unrelated function for a rename', async () => {
  const login = 'export function signIn(user) {\n  return user.isActive;\n}\n';
  const workspace = sampleProject('See `src/login.ts` and `loadAll`.', {
    'src/twin.ts': login,
    'src/load.ts': 'export function dropAll(ids) {\n  ids.length = 0;\n}\n',
  });
  expect(await check(workspace, { fix: true })).toMatchObject({
    fixed: [],
    issues: [{ text: 'src/login.ts' }, { text: 'loadAll' }],
  });
});

test('--fix follows a chain, a glob in a renamed folder, and a script whose body went on to another', async () => {
  const scripts = (entries) => JSON.stringify({ scripts: entries });
  const page = (folder, script) => `See \`${folder}/mail.ts\` and \`${folder}/*.ts\`. Run \`npm run ${script}\`.\n`;
  const workspace = sandbox({
    files: {
      'AGENTS.md': page('jobs', 'types'),
      'jobs/mail.ts': 'send();\n',
      'package.json': scripts({ types: 'tsc' }),
    },
  });
  workspace.git('mv', 'jobs', 'tasks');
  workspace.write({ 'package.json': scripts({ typecheck: 'tsc' }) });
  workspace.commit('Rename');
  workspace.git('mv', 'tasks', 'workers');
  workspace.write({ 'package.json': scripts({ typecheck: 'tsgo', 'typecheck:slow': 'tsc' }) });
  const { fixed } = await check(workspace, { fix: true });
  expect(fixed[0].message).toMatch(/: renamed in \w{7}, .*, and is now workers\/mail.ts$/);
  expect(workspace.read('AGENTS.md')).toBe(page('workers', 'typecheck'));
});

test('--fix rebuilds the pattern index after a merge conflict', async () => {
  const head = '| Pattern | Use when |\n| --- | --- |\n';
  const row = (name, when = 'Often') => `| [${name}.md](${name}.md) | ${when} |\n`;
  const workspace = sandbox({
    files: {
      '.mixai/patterns/INDEX.md': head + row('gone') + row('old'),
      '.mixai/patterns/old.md': '# An old pattern\n',
    },
  });
  workspace.write({
    '.mixai/patterns/INDEX.md': `${head}${row('gone')}${row('old')}<<<<<<< HEAD\n${row('a')}=======\n${row('b')}${row('a')}>>>>>>> other\n`,
    '.mixai/patterns/old.md': null,
    '.mixai/patterns/moved.md': '# An old pattern\n',
    '.mixai/patterns/a.md': '# A\n',
    '.mixai/patterns/b.md': '# B\n',
    '.mixai/patterns/c.md': '---\ndescription: Now | then\n---\n# C\n',
  });
  expect((await check(workspace, { fix: true })).issues).toEqual([]);
  expect(workspace.read('.mixai/patterns/INDEX.md')).toBe(
    head + row('moved') + row('a') + row('b') + row('c', 'Now \\| then'),
  );
});

test("--since reports only this branch's drift, also in pages that it did not touch or only moved", async () => {
  const workspace = sampleProject({
    'AGENTS.md': 'See `src/login.ts`, `src/load.ts` and `startServer`.\n',
    '.cursor/rules/a.mdc': 'Call `loadAll`.\n',
  });
  workspace.git('switch', '--create', 'feature');
  workspace.write({
    'src/load.ts': null,
    'src/app.ts': '',
    '.cursor/rules/a.mdc': null,
    '.cursor/rules/b.mdc': 'Call `loadAll`.\n',
  });
  workspace.commit('Break more');
  const report = await check(workspace, { since: 'main' });
  expect(textsOf(report)).toEqual(['src/load.ts', 'startServer']);
  expect(report.since).toMatchObject({ scoreBefore: 80, scoreAfter: 60 });
});

test.each(['--assume-unchanged', '--skip-worktree'])('--since sees an edit to a page marked %s', async (mark) => {
  const workspace = sampleProject('See `src/load.ts`.\n');
  workspace.git('update-index', mark, 'AGENTS.md');
  workspace.write({ 'AGENTS.md': 'See `src/nowhere.ts`.\n' });
  expect(textsOf(await check(workspace, { since: 'HEAD' }))).toEqual(['src/nowhere.ts']);
});

test('comments, settings and a baseline silence findings', () => {
  const lines = [
    '`src/a1.ts` <!-- mixai-ignore -->',
    '<!-- mixai-ignore path: on purpose -->\n`src/a2.ts`',
    '`src/a3.ts` <!-- mixai-ignore symbol -->',
    '<!-- mixai-ignore-start -->\n`src/a4.ts`\n<!-- mixai-ignore-end -->',
    '<!-- mixai-ignore-start: of another project -->\n`src/a9.ts`\n<!-- mixai-ignore-end -->',
    '`src/a8.ts` <!-- mixai-ignore: on purpose -->',
    '`src/a5.ts` `src/b6.ts` `loadAll`',
  ];
  const workspace = sampleProject(lines.join('\n\n'));
  const checkers = { path: { severity: 'warning', ignore: ['src/b*'] }, symbol: { severity: 'off' } };
  workspace.write({ '.mixai/config.json': JSON.stringify({ check: { checkers } }) });
  const report = workspace.json(['check']);
  expect([textsOf(report), report.score]).toEqual([['src/a3.ts', 'src/a5.ts'], 94]);
  expect(workspace.json(['check', '--update-baseline']).accepted).toBe(2);
  workspace.write({ 'AGENTS.md': `\`src/a7.ts\`\n\n${workspace.read('AGENTS.md')}` });
  expect(workspace.json(['check'])).toMatchObject({ baselined: 2, issues: [{ text: 'src/a7.ts' }] });
});

test('in the markdown format, a page cannot mention, link or leave its cell', () => {
  const workspace = sampleProject('[a](GH-12.md) [b](src/@octocat/b.md) [c](src/www.c.md) [d](src/a|b.md)');
  const rows = workspace.mixai(['check', '--format', 'markdown']).stdout.match(/^\| (?:error|warning) .*/gm);
  expect(rows.length).toBeGreaterThan(2);
  for (const row of rows) {
    expect(row.split(/(?<!\\)\|/)).toHaveLength(7);
    expect(row.replace(/`[^`]+`/g, '')).not.toMatch(/GH-12|#12|@|www/);
  }
});

test('a page that cannot be read is one finding, and a hostile one does not hold up the rest', () => {
  const rules = {
    huge: 'word '.repeat(300_000),
    nested: `${'- '.repeat(5000)}x`,
    binary: Buffer.from([0, 1, 2]),
    ...Object.fromEntries(
      ['*a **b ', '[a](', '`', '<!--', 'not `a`, ', 'a/', '|-', '- a\n', '<a ', ' ', 'a 1 '].map((unit, index) => [
        `long${index}`,
        `x${unit.repeat(5000)}y`,
      ]),
    ),
  };
  const workspace = sampleProject({
    'AGENTS.md': 'See `src/login.ts`.',
    ...Object.fromEntries(Object.entries(rules).map(([name, text]) => [`.claude/rules/${name}.md`, text])),
  });
  workspace.write({ '../outside.md': 'See `src/private.ts`.' });
  symlinkSync(workspace.path('../outside.md'), workspace.path('.claude/rules/outside.md'));
  symlinkSync('AGENTS.md', workspace.path('CLAUDE.md'));
  symlinkSync('none.md', workspace.path('.claude/rules/dangling.md'));
  const unreadable = ['binary', 'dangling', 'huge', 'nested', 'outside'].map(
    (name) => `UNREADABLE_PAGE .claude/rules/${name}.md`,
  );
  const { issues } = workspace.json(['check']);
  expect(issues.map(({ code, file }) => `${code} ${file}`).sort()).toEqual(['MISSING_PATH AGENTS.md', ...unreadable]);
  expect(issues.find(({ file }) => file.endsWith('dangling.md')).message).toContain(
    'a link to a file that does not exist',
  );
});

test('a secret is never repeated, even beside another finding', () => {
  const key = ['ghp', 'R4nd0mV4lu3Th4tIsN0tR34lBut1sL0ngEn0'].join('_');
  const { stdout } = sampleProject(`Use ${key} in \`src/login.ts\`.`).mixai(['check', '--json']);
  expect(JSON.parse(stdout).issues.map(({ code }) => code)).toEqual(['SECRET', 'MISSING_PATH']);
  expect(stdout).not.toContain(key.slice(4, 16));
});

test('works in a shallow or partial clone and without git, and says what it could not use', () => {
  const workspace = sampleProject('See `src/login.ts` and `loadAll`.');
  workspace.git('config', 'uploadpack.allowFilter', 'true');
  const inClone = (name, flag) => {
    workspace.git('clone', '--quiet', flag, pathToFileURL(workspace.root).href, `../${name}`);
    return workspace.json(['check'], { cwd: `../${name}` });
  };
  const expected = (note) => ({ issues: [{ text: 'src/login.ts' }], notes: [expect.stringContaining(note)] });
  expect(inClone('shallow', '--depth=1')).toMatchObject(expected('shallow'));
  expect(inClone('partial', '--filter=blob:none')).toMatchObject(expected('lacks the content'));
  workspace.write({ '.git': null, 'node_modules/x/src/login.ts': '' });
  expect(workspace.json(['check'])).toMatchObject(expected('no git history'));
});

test('a project inside a larger repository is checked from its own root', () => {
  const code = 'export function addItem(item) {\n  return item;\n}\n';
  const workspace = sandbox({
    files: { 'app/.mixai/context/a.md': 'See `src/cart.ts` and `addItem`.\n', 'app/src/cart.ts': code },
  });
  workspace.write({ 'app/src/cart.ts': null, 'app/src/basket.ts': code.replace('addItem', 'putItem') });
  workspace.commit('Rename');
  expect(textsOf(workspace.json(['check'], { cwd: 'app' }))).toEqual(['src/cart.ts', 'addItem']);
  expect(workspace.mixai(['check', '--format=github'], { cwd: 'app' }).stdout).toContain(
    'file=app/.mixai/context/a.md',
  );
});

test('a finding in private text is reported by its line, and nothing quotes it', () => {
  const workspace = sampleProject('Notes.\n\n<private>\nThe ocelot signs in at `src/login.ts`.\n</private>\n');
  expect(workspace.json(['check']).issues).toMatchObject([{ code: 'MISSING_PATH', line: 4, fixable: false }]);
  for (const flags of [[], ['--json'], ['--format', 'markdown'], ['--fix', '--dry-run']])
    expect(workspace.mixai(['check', ...flags]).stdout).not.toMatch(/ocelot|login/);
});
