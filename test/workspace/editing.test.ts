import { readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { parse as parseJsonc } from 'jsonc-parser';
import { parse as parseToml } from 'smol-toml';
import { expect, test } from 'vitest';
import { applyUndoablePlan, describePlan, undoLastPlan } from '../../src/edits/index.ts';
import { ConfigDocument } from '../../src/workspace/editing/document.ts';
import { Draft } from '../../src/workspace/index.ts';
import { projectOf, sandbox } from '../support/sandbox.ts';

const SERVER = { command: 'run "it"', args: ['a', 'C:\\日本'], env: { 'A.B': '1' } };
const HOOK = { hooks: [{ type: 'command', command: 'ours' }] };
const plain = (value) => JSON.parse(JSON.stringify(value ?? {}));

/** Writes a value as JSONC, taking each choice of layout from `dice`. */
function layOut(value, style, dice, depth = 0) {
  if (typeof value !== 'object') return JSON.stringify(value);
  const pick = (...choices) => choices[dice.next().value % choices.length];
  const [open, close] = Array.isArray(value) ? '[]' : '{}';
  const entries = Object.entries(value).map(
    ([key, inner]) => (open === '{' ? `"${key}":${style.space}` : '') + layOut(inner, style, dice, depth + 1),
  );
  const comma = (index) => (index < entries.length - 1 || style.trailingComma ? ',' : '');
  if (!style.indent || pick(false, false, true)) {
    const pad = pick('', ' ', style.comments ? ' /* a, b */ ' : '');
    return open + pad + entries.map((entry, index) => entry + comma(index)).join(style.space) + pad + close;
  }
  const remark = () => (style.comments ? pick('', '', ' // note, }', ' /* x */', '\n// "old": 1,') : '');
  const lines = entries.map((entry, index) => `\n${style.indent.repeat(depth + 1)}${entry}${comma(index)}${remark()}`);
  return `${open}${remark()}${lines.join('')}\n${style.indent.repeat(depth)}${close}`;
}

const other = fc.constantFrom({}, { command: 'x' }, { url: 'https://example.com/a//b', args: ['#', ','] });
const jsonFiles = fc
  .record({
    value: fc.record(
      {
        first: fc.constant('x'),
        servers: fc.dictionary(fc.constantFrom('a', 'b', 'c'), other),
        hooks: fc.record({ Start: fc.array(other, { maxLength: 2 }), Stop: fc.constant([]) }, { requiredKeys: [] }),
        last: fc.constant([1, 2]),
      },
      { requiredKeys: [] },
    ),
    style: fc.record({
      indent: fc.constantFrom('', '  ', '    ', '\t'),
      space: fc.constantFrom('', ' '),
      comments: fc.boolean(),
      trailingComma: fc.boolean(),
    }),
    dice: fc.infiniteStream(fc.nat(59)),
    head: fc.constantFrom('', '// top\n'),
    tail: fc.constantFrom('', '\n', '\n\n// end\n'),
  })
  .map(({ value, style, dice, head, tail }) => head + layOut(value, style, dice) + tail);

const tomlFiles = fc
  .tuple(
    fc.constantFrom('', '# top\n', 'model = "a" # why\n', 'notes = """\n[servers.fake]\n"""\n\n'),
    fc.constantFrom('', 'hooks.Start = []\n', 'hooks = { Start = [\n  { a = 1 }, # one\n] }\n', 'hooks = {}\n'),
    fc.constantFrom(
      '',
      'servers = {}\n',
      'servers = { a = { command = "x" } }\n',
      'servers.a.command = "x"\n',
      '[servers]\n',
      '[servers] # all\n  a = { command = "x" }\n',
      '[servers."a b"]\ncommand = \'x\'\n\n[servers."a b".env]\nK = "v"\n',
    ),
    fc.constantFrom('', '\n[profile]\nwhen = 2026-01-01\n', '\n[[list]]\nn = 0x10\n# end\n', '\n\n'),
    fc.boolean(),
  )
  .map(([head, hooks, servers, tail, cut]) => (head + hooks + servers + tail).slice(0, cut ? -1 : undefined));

const blank = fc.constantFrom(undefined, '', '\n', '  ');
const saved = (files) =>
  fc
    .tuple(fc.oneof({ arbitrary: files, weight: 9 }, blank), fc.constantFrom('\n', '\r\n'))
    .map(([text, newline]) => text?.replaceAll('\n', newline));

test.each([
  [
    'a.json',
    saved(fc.oneof({ arbitrary: jsonFiles, weight: 19 }, fc.constant('// only a comment'))),
    (text) => parseJsonc(text),
  ],
  ['a.toml', saved(tomlFiles), parseToml],
])('in any %s, entries are added beside the others, once, and removed to the byte', (name, files, parse) => {
  const property = fc.property(files, fc.boolean(), (original, inOrder) => {
    const document = new ConfigDocument(name, original, {});
    const expected = plain(parse(original ?? ''));
    expected.servers = { ...expected.servers, ours: SERVER };
    expected.hooks = { ...expected.hooks, Start: [...(expected.hooks?.Start ?? []), HOOK] };
    document.set(['servers', 'ours'], { command: 'old', cwd: '.' });
    document.append(['hooks', 'Start'], HOOK);
    document.set(['servers', 'ours'], SERVER);
    const added = document.text;
    expect(plain(parse(added))).toEqual(expected);
    if (original?.includes('\r\n')) expect(added).not.toMatch(/[^\r]\n/);

    document.set(['servers', 'ours'], SERVER);
    expect(document.text).toBe(added);

    const paths = [
      ['servers', 'ours'],
      ['hooks', 'Start', expected.hooks.Start.length - 1],
    ];
    for (const path of inOrder ? paths : paths.reverse()) document.remove(path);
    expect(document.text).toBe(original);
  });
  fc.assert(property, { seed: 8, numRuns: 200 });
});

test('removing any entry keeps every other entry, and every comment outside it', () => {
  const property = fc.property(jsonFiles, fc.constantFrom('first', 'last'), (text, name) => {
    const { [name]: gone, ...rest } = plain(parseJsonc(text));
    const document = new ConfigDocument('a.json', text, {});
    document.remove([name]);
    expect(plain(parseJsonc(document.text ?? ''))).toEqual(rest);
    const comments = (jsonc) => jsonc?.match(/\/\/ note|\/\* |\/\/ "old"/g) ?? [];
    if (name === 'first') expect(comments(document.text)).toEqual(comments(text));
  });
  fc.assert(property, { seed: 8, numRuns: 300 });
});

function change(project, edit, globalFiles = []) {
  const draft = new Draft(project, globalFiles);
  edit(draft);
  applyUndoablePlan(project, 'edits', draft.plan());
  return describePlan(project, draft.plan());
}

test("several edits make one change in the file's own style, and removal keeps the user's later edit", () => {
  const original = '\uFEFF{\r\n\t"hooks": { },\r\n\t"deny": ["rm"] // careful\r\n}';
  const workspace = sandbox({ files: { 'settings.json': original } });
  const project = projectOf(workspace);
  const add = (draft) => {
    if (!draft.value('settings.json', ['hooks', 'Start']))
      draft.appendItem('settings.json', ['hooks', 'Start'], 'ours');
    draft.setMember('settings.json', ['servers', 'ours'], { args: ['a', 'b'] });
    draft.setMember('new/config.toml', ['servers', 'ours'], { args: ['a'] });
  };
  expect(change(project, add)).toEqual([
    { path: 'settings.json', action: 'update' },
    { path: 'new/config.toml', action: 'create' },
  ]);
  expect(workspace.read('settings.json').replaceAll('\r\n', '\n')).toBe(
    '\uFEFF{\n\t"hooks": {\n\t\t"Start": ["ours"]\n\t},\n\t"deny": ["rm"], // careful\n\t"servers": {\n\t\t"ours": {\n\t\t\t"args": ["a", "b"]\n\t\t}\n\t}\n}',
  );
  expect(workspace.read('new/config.toml')).toBe('[servers.ours]\nargs = ["a"]\n');
  expect(change(project, add)).toEqual([]);

  workspace.write({ 'settings.json': workspace.read('settings.json').replace('"rm"', '"rm", "dd"') });
  change(project, (draft) => {
    draft.removeMember('settings.json', ['hooks', 'Start', 0]);
    for (const file of ['settings.json', 'new/config.toml']) draft.removeMember(file, ['servers', 'ours']);
  });
  expect(workspace.read('settings.json')).toBe(original.replace('"rm"', '"rm", "dd"'));
  expect(workspace.git('status', '--porcelain')).toBe(' M settings.json');
});

test.each([
  ['a.json', '{\n"a": 1\n"b": 2 }', /a\.json does not parse \(CommaExpected on line 3\)/],
  ['a.json', '[]', /a\.json does not hold an object/],
  ['a.json', '{ "servers": [] }', /other than an object at "servers"/],
  ['a.json', '['.repeat(50_000), /a\.json does not parse/],
  ['a.toml', 'a = 1\ntoken = hunter2\n', /^a\.toml does not parse \([^\n]* on line 2\)/],
])('%s that cannot be edited is named and left alone (%#)', (file, text, message) => {
  const draft = new Draft(projectOf(sandbox({ git: false, files: { [file]: text } })));
  expect(() => draft.setMember(file, ['servers', 'ours'], SERVER)).toThrow(message);
  expect(draft.plan()).toEqual([]);
});

test('a file in the home folder is reached only by its own name, and only when the caller names it', () => {
  const workspace = sandbox();
  const project = projectOf(workspace);
  const file = join(workspace.home, 'mcp.json');
  workspace.write({ [file]: '{ "token": "private" }' });
  symlinkSync(file, workspace.path('link.json'));
  const add = (path) => (draft) => draft.setMember(path, ['ours'], 1);
  expect(() => change(project, add(file))).toThrow(/leads outside/);
  expect(() => change(project, add('link.json'), [file])).toThrow(/leads outside/);

  expect(change(project, add(file), [file])).toEqual([{ path: '~/mcp.json', action: 'update' }]);
  expect(workspace.read('.git/mixai/backups/edits/1.json')).toMatch(/^\[\{"global":"[\w-]+"\}\]$/);
  expect(() => undoLastPlan(project, 'edits')).toThrow(/--global/);
  undoLastPlan(project, 'edits', { global: true });
  expect(readFileSync(file, 'utf8')).toBe('{ "token": "private" }');

  for (const planted of [{ path: '../home/planted', after: 'eA==' }, { global: '../../planted' }]) {
    workspace.write({ '.git/mixai/backups/edits/1.json': JSON.stringify([planted]) });
    expect(() => undoLastPlan(project, 'edits', { global: true })).toThrow(/leads outside|is damaged/);
  }
});
