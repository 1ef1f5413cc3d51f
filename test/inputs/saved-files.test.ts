import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { parseDate, parseFrontMatter, updateFrontMatter } from '../../src/markdown/index.ts';
import { sandbox } from '../support/sandbox.ts';
import { ClaudeTranscript } from '../support/transcripts.mjs';

const crlf = (text) => text.replaceAll('\n', '\r\n');
const powerShell = (text) => Buffer.from(`\uFEFF${crlf(text)}`, 'utf16le');

const ENCODINGS = {
  notepad: (text) => `\uFEFF${crlf(text)}`,
  powershell: powerShell,
  'big-endian': (text) => powerShell(text).swap16(),
};

/** Ways to save one markdown file, by the name that the file gets. */
const SAVINGS = Object.entries({
  clean: (text) => text,
  ...ENCODINGS,
  cr: (text) => text.replaceAll('\n', '\r'),
  'blank lines': (text) => `\n \n${text.replaceAll('---\n', '--- \n')}`,
  Заглавные: (text) =>
    text
      .replace(/^( *-? ?)(\w+):/gm, (key) => key.toUpperCase())
      .replace(/gotcha|blocked/, (word) => word.toUpperCase()),
  日付: (text) => text.replace('2026-03-25', '2026年3月25日'),
  dotted: (text) => text.replace('2026-03-25', '25.03.2026').replace('last_updated', 'lastUpdated'),
  pasted: (text) => text.replace(/^(#+) (.*)/gm, (line) => line.replaceAll(' ', '\u00a0')),
});

const savedAs = (pathOf, text) => Object.fromEntries(SAVINGS.map(([name, save]) => [pathOf(name), save(text)]));
const allLike = (expected) => SAVINGS.map(() => expect.objectContaining(expected));
const DAY = '2026-03-25T00:00:00.000Z';

const shop = (files) => sandbox({ name: 'мой shop (Größe) 商店', files });

test('records', () => {
  const record = '---\ntype: gotcha\ndate: 2026-03-25\ntags: [café]\n---\n# The café rounds down\n\nAlways.\n';
  const workspace = shop(savedAs((name) => `.mixai/notes/${name}.md`, record));
  expect(workspace.json(['memory', 'list']).records).toEqual(
    allLike({ type: 'gotcha', date: DAY, tags: ['café'], title: 'The café rounds down' }),
  );
});

test('tasks', () => {
  const task = '---\nstatus: blocked\ndate: 2026-03-25\n---\n# Open the café\n\n## Next steps\n\n- Buy tea\n';
  const workspace = shop(savedAs((name) => `.mixai/tasks/${name}/TASK.md`, task));
  expect(workspace.json(['task', 'list']).tasks).toEqual(
    allLike({ title: 'Open the café', status: 'blocked', updatedAt: DAY }),
  );
  expect(workspace.json(['task', 'show', 'pasted']).nextSteps).toEqual(['Buy tea']);
});

test('handoffs', () => {
  const handoff = '---\ndate: 2026-03-25\nbranch: main\n---\n# Open the café\n\n## Objective\n\n> Open it.\n';
  const workspace = shop(savedAs((name) => `.mixai/handoffs/${name}/HANDOFF.md`, handoff));
  expect(workspace.json(['handoffs']).handoffs).toEqual(allLike({ title: 'Open the café', date: DAY, branch: 'main' }));
});

test('pages and instructions', () => {
  const body = '# Café\n\nSee [the menu](menú.md).\n\n```sh\nnpm run brew\n```\n';
  const page = `---\nedges:\n  - target: gone.md\nlast_updated: 2026-03-25\n---\n${body}`;
  const pages = savedAs((name) => `.mixai/context/${name}.md`, page);
  const instructions = savedAs((name) => `${name}/AGENTS.md`, body);
  const { issues } = shop({ 'package.json': '{"scripts":{}}', ...pages, ...instructions }).json(['check']);
  const found = (path) =>
    issues.filter(({ file, checker }) => file === path && checker !== 'staleness').map(({ text }) => text);
  expect(Object.keys(pages).map(found)).toEqual(SAVINGS.map(() => ['gone.md', 'menú.md', 'brew']));
  expect(Object.keys(instructions).map(found)).toEqual(SAVINGS.map(() => ['menú.md', 'brew']));
});

test("an agent's rules", () => {
  const rule = (index) => `---\nglobs: *.ts\nalwaysApply: false\n---\nServe café number ${index}.\n`;
  const workspace = shop(
    Object.fromEntries(SAVINGS.map(([, save], index) => [`.cursor/rules/r${index}.mdc`, save(rule(index))])),
  );
  workspace.json(['workspace', 'sync', '--to', 'claude', '--yes']);
  const copies = workspace.list('.claude/rules').map((path) => parseFrontMatter(workspace.read(path)));
  expect(copies).toEqual(
    allLike({ data: { paths: ['*.ts'] }, body: expect.stringMatching(/^Serve café number \d+\.\n$/) }),
  );
});

test.each(Object.entries(ENCODINGS).slice(0, 2))(
  'settings, manifests, configs, imports and stdin from %s',
  (_, save) => {
    const files = {
      '.mixai/config.json': '{\n  "check": { "exclude": ["café"] }\n}\n',
      'café/AGENTS.md': '[Gone](gone.md)\n',
      'package.json': '{\n  "scripts": { "brew": "node a.js" }\n}\n',
      Makefile: 'pour: \\\n  cups\n\techo\n',
      'Taskfile.yml': 'tasks:\n  serve:\n    cmds: [echo]\n',
      'AGENTS.md':
        'Run `npm run brew`, `make pour` and `task serve`.\n\nRun `npm run roast`, `make grind` and `task steep`.\n',
      '.mcp.json': '{\n  "mcpServers": { "till": { "command": "café" } }\n}\n',
      '.codex/config.toml': '[mcp_servers.menu]\ncommand = "menú"\n',
      'docs/adr/0001-tea.md': '# 1. Serve té\n\nDate: 25 March 2026\n\n## Status\n\nAccepted\n',
      'graph.jsonl': '{"type":"entity","name":"Café","entityType":"shop","observations":["sells tea"]}\n',
    };
    const workspace = shop(Object.fromEntries(Object.entries(files).map(([path, text]) => [path, save(text)])));
    expect(workspace.json(['check']).issues.map(({ text }) => text)).toEqual(['roast', 'grind', 'steep']);

    workspace.json(['workspace', 'sync', '--to', 'cursor', '--yes']);
    expect(JSON.parse(workspace.read('.cursor/mcp.json')).mcpServers).toMatchObject({
      till: { command: 'café' },
      menu: { command: 'menú' },
    });

    workspace.json(['import', 'adr']);
    workspace.json(['import', 'server-memory', 'graph.jsonl']);
    const { path } = workspace.json(['memory', 'add'], { input: Buffer.from(save('# Café\n\nOne\ntwo\n')) });
    expect(parseFrontMatter(workspace.read(path)).body).toBe('# Café\n\nOne\ntwo\n');
    const [decision] = workspace.list('.mixai/decisions');
    expect(workspace.read(decision)).toMatch(/date: 2026-03-25T[\s\S]*# Serve té\n/);
    expect(
      workspace
        .list('.mixai/entities')
        .map((file) => workspace.read(file))
        .join(),
    ).toMatch(/# Café[\s\S]*sells tea|sells tea[\s\S]*# Café/);

    const input = Buffer.from(save('{\n"session_id": "a",\n"hook_event_name": "SessionStart"\n}\n'));
    expect(workspace.mixai(['hook', 'claude'], { input }).stdout).toContain('Serve té');
  },
);

test('a transcript that passed through Notepad, of a project in any script', () => {
  const workspace = shop({ 'src/мой файл.js': '' });
  new ClaudeTranscript(workspace).user('Open the café.').edits(join('src', 'мой файл.js')).save(ENCODINGS.notepad);
  expect(workspace.json(['export'])).toMatchObject({
    userTurns: ['Open the café.'],
    filesTouched: ['src/мой файл.js'],
  });
});

test('a file that is not valid Unicode is named, read as far as it can be, and never rewritten or copied', () => {
  const saved = (text) => Buffer.concat([Buffer.from(`# Größe\n\n${text} It`), Buffer.from('\x92s so.\n', 'latin1')]);
  const files = {
    '.mixai/notes/tea.md': saved('购物车 totals.'),
    'AGENTS.md': saved('See `src/till.ts`.'),
    '.cursor/rules/tea.mdc': saved('Serve tea.'),
    'docs/adr/0001-tea.md': saved('## Status\n\nAccepted\n\n## Decision\n\nTea.'),
  };
  const workspace = shop({
    ...files,
    'b/AGENTS.md': 'See `src/till.ts`.\n',
    'docs/adr/0002-cups.md': '# 2. Use cups\n\n## Status\n\nAccepted\n',
    'src/till.ts': 'export const till = 1;\n',
  });
  const naming = (path, args, options) => {
    const { stdout, stderr } = workspace.mixai(args, options);
    const problem = 'is not valid UTF-8.*\\s?Save it as UTF-8';
    expect(stdout + stderr).toMatch(new RegExp(`${path} ${problem}|${problem}\\.\\s+\\S*${path}`));
    return stdout;
  };
  expect(naming('notes/tea.md', ['memory', 'search', '购物车'])).toContain('Größe');
  naming('notes/tea.md', ['memory', 'edit', 'tea', '--tag', 'shop']);
  naming('AGENTS.md', ['integrate', '--agent', 'codex', '--yes']);
  naming('tea.mdc', ['workspace', 'sync', '--to', 'claude', '--yes']);
  naming('0001-tea.md', ['import', 'adr']);
  naming('piped text', ['memory', 'add'], { input: saved('Piped.') });
  expect(workspace.list('.mixai/decisions')).toEqual([expect.stringContaining('use-cups')]);

  workspace.git('mv', 'src/till.ts', 'src/café.ts');
  workspace.commit('Rename');
  expect(naming('AGENTS.md', ['check', '--fix'])).toContain('src/till.ts');
  expect(workspace.read('b/AGENTS.md')).toBe('See `src/café.ts`.\n');
  for (const [path, bytes] of Object.entries(files)) expect(readFileSync(workspace.path(path))).toEqual(bytes);
});

test.each(Object.entries(ENCODINGS))('memory edit --tag keeps the body of a record from %s', (_, save) => {
  const body = '# Café\n\nRun `ssh deploy@prod.acme.example`,  \nwith DB_PASSWORD=Zq8xK2mP9vLw.\n\n\n';
  const workspace = shop({ '.mixai/notes/tea.md': save(`---\ntags: [a]\n---\n${body}`) });
  expect(workspace.json(['memory', 'edit', 'tea', '--tag', 'b']).tags).toEqual(['a', 'b']);
  const [edited, before] = [readFileSync(workspace.path('.mixai/notes/tea.md')), Buffer.from(save(body))];
  expect(edited.subarray(3 - before.length)).toEqual(before.subarray(3));
});

test('what cannot be read is named', () => {
  const workspace = shop({
    '.mixai/decisions/a.md': '---\ndate: 01/03/2026\ntype: desicion\n---\n# A\n',
    '.mixai/decisions/b.md': '---\nby: ana\ntype:\u00a0decision\n---\n# B\n',
    '.mixai/decisions/c.md': '---\ntype: decision\nType: risk\n---\n# C\n',
    '.mixai/notes/d.md': Buffer.from('# UTF-16 with no mark\n', 'utf16le'),
  });
  expect(workspace.json(['check']).issues.map(({ line, message }) => `${line}: ${message}`)).toEqual(
    expect.arrayContaining([
      expect.stringMatching(/^2: 01\/03\/2026 .* either of two/),
      expect.stringMatching(/^3: there is no type "desicion"/),
      expect.stringMatching(/^3: .*no-break space/),
      expect.stringMatching(/^3: .*"type" is given twice/),
    ]),
  );
  expect(workspace.mixai(['memory', 'list']).stderr).toMatch(/d\.md: .*save it as UTF-8/);
});

test('a key keeps its spelling when it is updated', () => {
  const updated = updateFrontMatter('---\nlastUpdated: 2026-01-01\n---\n', { last_updated: '2026-03-25' });
  expect(updated).toBe('---\nlastUpdated: 2026-03-25\n---\n');
});

test.each([
  ...['20260325', '25.03.2026', '3/25/2026', '25-Mar-2026', '25th of March 2026', 'Wednesday, March 25, 2026'],
  ...['2026. 3. 25.', '2026년 3월 25일', '２０２６/３/２５', '25\u00a0March\u00a02026', '3/25/2026 12:00:00 AM'],
  ...['2026-03-25T01:00+01', '2026-03-24 7:00 pm -0500', '2026-03-25T00:00:00,0000000Z'],
])('%s is a date', (text) => {
  expect(parseDate(text)?.toISOString()).toBe(DAY);
});

test.each(['01/03/2026', '2026-02-30', '31 April 2026', 'Marketing 2026', '25/03/26', '2026-03-25 09:00 CST'])(
  '%s is not guessed at',
  (text) => {
    expect(parseDate(text)).toBeUndefined();
  },
);
