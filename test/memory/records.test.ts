import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import {
  editRecord,
  listRecords,
  RECORD_TYPES,
  recallForBrief,
  saveRecord,
  saveRecords,
  showRecords,
} from '../../src/memory/index.ts';
import { scrub } from '../../src/secrets/index.ts';
import { bundleRooms } from '../support/bundle.mjs';
import { projectOf, sandbox } from '../support/sandbox.ts';
import { add, inStore, record, search } from './support.ts';

test('a record keeps all that it was given, and says what it cites', () => {
  const workspace = sandbox({ files: { 'src/pool.ts': '' } });
  const text = 'Login hangs because @acme/db never calls releaseClient in src/auth.ts. See https://example.org/a.js.';
  const flags = ['--type', 'gotcha', '--title', 'Pool leak', '--fact', 'size: 10', '--tag', 'db', '--importance', '9'];
  const { id, path } = workspace.json(['memory', 'add', text, ...flags, '--file', 'pool.ts#open'], { cwd: 'src' });
  expect(path).toMatch(/^\.mixai\/notes\/\d{4}-\d\d-\d\d-pool-leak-\w{4}\.md$/);
  expect(workspace.json(['memory', 'show', id.slice(-6)])).toMatchObject({
    id,
    path,
    type: 'gotcha',
    title: 'Pool leak',
    body: text,
    facts: ['size: 10'],
    tags: ['db'],
    importance: 9,
    files: ['src/pool.ts#open', 'src/auth.ts'],
    mentions: {
      modules: ['@acme/db'],
      urls: ['https://example.org/a.js'],
      identifiers: ['releaseClient'],
      causal: true,
    },
  });
});

test('each type is kept, and the four durable ones go to decisions/', async () => {
  const saved = await saveRecords(
    projectOf(sandbox()),
    RECORD_TYPES.map((type) => ({ text: `A ${type}`, type })),
  );
  expect(saved.map(({ type }) => type)).toEqual(RECORD_TYPES);
  const durable = saved.filter(({ path }) => path.includes('/decisions/')).map(({ type }) => type);
  expect(durable).toEqual(['decision', 'trade-off', 'constraint', 'preference']);
});

test('text can come on stdin, and a secret reaches neither the file nor its name', () => {
  const workspace = sandbox();
  const secret = `ghp_${'a1B2'.repeat(9)}`;
  const input = Buffer.from(`\uFEFFUse ${secret} here\r\nand there\r\n`, 'utf16le');
  const { id, path } = workspace.json(['memory', 'add', '--fact', secret], { input });
  expect(`${path}${workspace.read(path)}`).not.toMatch(/a1b2/i);
  expect(workspace.json(['memory', 'show', id]).body).toMatch(/^Use \[redacted .+\] here\nand there$/);
});

test.each([
  [['add'], 'no text'],
  [['add', 'x', '--type', 'idea'], 'Use one of: decision'],
  [['add', 'x', '--importance', '11'], 'from 1 to 10'],
  [['add', 'x', '--supersedes', 'nothing'], 'No record has the id'],
  [['show', 'twin'], 'could be any of 2'],
  [['search', 'x', '--since', '01/02/2026'], 'is not a date'],
  [['edit', 'twin-a', '--text', 'Other'], 'superseded, not overwritten'],
  [['forget', '--undo'], 'Nothing has been forgotten'],
])('memory %j is refused', (args, message) => {
  const workspace = sandbox({ files: inStore({ 'decisions/twin-a.md': 'A', 'notes/twin-b.md': 'B' }) });
  expect(workspace.mixai(['memory', ...args])).toMatchObject({ status: 2, stderr: expect.stringContaining(message) });
  expect(workspace.git('status', '--short')).toBe('');
});

test('only the same text is a duplicate, and a near match is pointed out', () => {
  const workspace = sandbox();
  const first = add(workspace, 'The request timeout is 30 seconds');
  expect(add(workspace, ' The request  timeout is 30 seconds\n')).toMatchObject({ id: first.id, duplicate: true });
  expect(add(workspace, 'The request timeout is 60 seconds')).toMatchObject({
    duplicate: false,
    similar: [{ id: first.id }],
  });
  expect(add(workspace, 'Each request is logged with its tenant').similar).toEqual([]);
});

test('a superseded record leaves the results, names its successor, and can be gone back to', () => {
  const workspace = sandbox();
  const old = add(workspace, 'Store codes in Postgres', '--type', 'decision');
  const before = workspace.read(old.path);
  const next = add(workspace, 'Store codes in Redis', '--type', 'decision', '--supersedes', old.id);
  expect(workspace.read(old.path)).toBe(before);
  expect(search(workspace, 'codes')).toEqual([next.id]);
  expect(search(workspace, 'codes', '--include-superseded')).toEqual([next.id, old.id]);
  expect(workspace.mixai(['memory', 'show', old.id]).stdout).toContain(`superseded by ${next.id}`);
  const back = add(workspace, 'Store codes in Postgres', '--type', 'decision', '--supersedes', next.id);
  expect(workspace.json(['memory', 'list']).records.map(({ id }) => id)).toEqual([back.id]);
});

test('an edit keeps the id, comments, unknown keys and line endings', () => {
  const source = '---\r\n# mine\r\ncommit: 0123456\r\ntags: [a, b]\r\n---\r\n# Old\r\n\r\nBody\r\n';
  const workspace = sandbox({ files: inStore({ 'notes/one.md': source }) });
  const edited = workspace.json([
    'memory',
    'edit',
    'one',
    '--title',
    'New',
    '--tag',
    'c',
    '--untag',
    'a',
    '--type',
    'constraint',
  ]);
  expect(edited).toMatchObject({
    id: 'one',
    path: '.mixai/decisions/one.md',
    title: 'New',
    body: 'Body',
    tags: ['b', 'c'],
  });
  expect(workspace.read(edited.path)).toMatch(
    /^---\r\n# mine\r\ncommit: "?0123456"?\r\n[^#]*---\r\n# New\r\n\r\nBody\r\n$/,
  );
  expect(workspace.list('.mixai/notes')).toEqual([]);
});

test('a record is linked to the entities that it names, and forgetting both can be undone', () => {
  const entity = (name) => `# ${name}\n\nType: service\n`;
  const files = {
    'entities/a/ENTITY.md': entity('AuthService'),
    'entities/b/ENTITY.md': entity('pool'),
    'entities/c/ENTITY.md': entity('log'),
  };
  const workspace = sandbox({ files: inStore(files) });
  const { id, links } = add(
    workspace,
    'Login in the auth service hung',
    '--type',
    'problem-solution',
    '--file',
    'src/pool.ts',
  );
  expect(links.map(({ relationType, to }) => `${relationType} ${to}`)).toEqual(['fixes AuthService', 'modifies pool']);
  expect(add(workspace, 'AuthService is mine', '--local').links).toEqual([]);
  workspace.commit('Add');
  workspace.json(['memory', 'forget', id]);
  expect(search(workspace, 'hung')).toEqual([]);
  expect(workspace.json(['memory', 'graph']).relations).toEqual([]);
  workspace.json(['memory', 'forget', '--undo']);
  expect(workspace.git('status', '--short')).toBe('');
});

test('reindex derives a missing record again, but none that was forgotten, edited or superseded', () => {
  const rules = ['Never log card numbers.', 'Never commit lock files.', 'Always use pnpm.', 'Never push to main.'];
  const handoff = record(`# Work\n\n## Standing instructions\n\n${rules.map((rule) => `- ${rule}`).join('\n')}`, {
    type: 'handoff',
  });
  const workspace = sandbox({ files: inStore({ 'handoffs/2026-01-01-work-aaaa/HANDOFF.md': handoff }) });
  const proposed = workspace.json(['memory', 'reindex']).derived.map(({ id }) => id);
  const [forgotten, edited, superseded, lost] = workspace.json([
    'memory',
    'review',
    '--accept',
    proposed.join(),
  ]).accepted;
  workspace.json(['memory', 'forget', forgotten.id]);
  workspace.json(['memory', 'edit', edited.id, '--title', 'Lock files']);
  add(workspace, 'Use npm', '--supersedes', superseded.id);
  workspace.write({ [lost.path]: null, '.git/mixai': null });
  expect(workspace.json(['memory', 'reindex']).derived.map(({ title }) => title)).toEqual([lost.title]);
});

test('a damaged file costs that record only, is named with its line, and is not rewritten', () => {
  const broken = '---\ntype: note\ntags: [a\nby: x\n---\nwalrus';
  const files = {
    'notes/bad.md': broken,
    'notes/code.md': '---js\n{a: process.exit(7)}\n---\nwalrus',
    'notes/good.md': 'walrus',
  };
  const workspace = sandbox({ files: inStore(files) });
  for (const _run of ['uncached', 'cached']) {
    const { stdout, stderr } = workspace.mixai(['memory', 'search', 'walrus', '--json']);
    expect(JSON.parse(stdout).hits.map(({ id }) => id)).toEqual(['good']);
    expect(stderr).toMatch(/Skipped \.mixai\/notes\/bad\.md: line \d/);
  }
  expect(workspace.mixai(['memory', 'edit', 'bad', '--tag', 'x']).stderr).toContain('is damaged');
  expect(workspace.read('.mixai/notes/bad.md')).toBe(broken);
});

test('files read the same however they were saved', () => {
  const text = record('# Café rule\n\nOne\ntwo', { Type: 'Trade off', date: '2026-03-01', tags: 'a, b' });
  const crlf = text.replaceAll('\n', '\r\n');
  const files = {
    'notes/a.md': text,
    'notes/b.MD': `\uFEFF${crlf}`,
    'notes/deep/c d.md': Buffer.from(`\uFEFF${crlf}`, 'utf16le'),
    'notes/e.md': Buffer.from(`\uFEFF${text}`, 'utf16le').swap16(),
    'notes/f.md': text.replace('# ', '#\u00a0'),
  };
  const expected = {
    type: 'trade-off',
    title: 'Café rule',
    body: 'One\ntwo',
    tags: ['a', 'b'],
    date: '2026-03-01T00:00:00.000Z',
  };
  expect(listRecords(projectOf(sandbox({ files: inStore(files) })))).toMatchObject(Array(5).fill(expected));
});

test('eight processes that save 50 records each lose none, and save a shared text once', async () => {
  const workspace = sandbox();
  const rooms = pathToFileURL(await bundleRooms(workspace));
  const script = join(workspace.base, 'save.mjs');
  workspace.write({
    [script]: `import { openProject, processHost, saveRecord } from '${rooms}';
      const project = openProject(processHost(console.error));
      await saveRecord(project, { text: 'Said by all' });
      for (let n = 0; n < 50; n++) await saveRecord(project, { title: 'Same title', text: process.argv[2] + ' ' + n });`,
  });
  const runs = await Promise.all([...'abcdefgh'].map((name) => workspace.runAsync(process.execPath, [script, name])));
  expect(runs).toEqual(Array(8).fill({ status: 0, stdout: '', stderr: '' }));
  expect(workspace.json(['memory', 'list']).total).toBe(401);
}, 180_000);

test('two branches that each add records merge with no conflict', () => {
  const workspace = sandbox({ files: { 'README.md': '' } });
  for (const branch of ['left', 'right']) {
    workspace.git('checkout', '--quiet', '-b', branch, 'main');
    add(workspace, `Cache on the ${branch}`, '--title', 'Cache', '--type', 'decision');
    workspace.commit(branch);
  }
  workspace.git('merge', '--quiet', '--no-edit', 'left');
  expect(search(workspace, 'cache')).toHaveLength(2);
});

const awkward = fc.constantFrom(
  '---',
  '---js',
  '# ',
  '#',
  ' #',
  '===',
  '\n',
  '\r\n',
  '\n\n',
  '```',
  ': ',
  '- ',
  '"',
  "'",
  '\t',
  ' ',
  '*a',
  '\0',
  'null',
  '~',
  'password=hunter2hunter2',
);
const anyText = fc
  .array(fc.oneof(awkward, fc.string({ unit: 'binary', maxLength: 6 }), fc.string({ maxLength: 6 })))
  .map((parts) => parts.join(''));
const isSaid = (text) => text.trim() !== '';
const squeezed = (text) => text.replace(/\s+/g, ' ').trim();

test('any text, title and fact survive saving, reading and editing, redaction aside', async () => {
  const project = projectOf(sandbox());
  const given = fc.record({
    text: anyText.filter(isSaid),
    title: fc.option(anyText.filter(isSaid), { nil: undefined }),
    fact: anyText.filter(isSaid),
  });
  await fc.assert(
    fc.asyncProperty(given, anyText.filter(isSaid), async ({ text, title, fact }, newTitle) => {
      const { id } = await saveRecord(project, { text, title, facts: [fact] });
      const [read] = await showRecords(project, [id]);
      const body = scrub(project, text.replace(/\r\n?/g, '\n'))
        .replace(/^\s*\n/, '')
        .trimEnd();
      expect(read).toMatchObject({ body, facts: [squeezed(scrub(project, fact))] });
      if (title) expect(read.title).toBe(squeezed(scrub(project, title)));
      await editRecord(project, id, { title: newTitle });
      expect(await showRecords(project, [id])).toMatchObject([
        { body, facts: read.facts, title: squeezed(scrub(project, newTitle)) },
      ]);
    }),
    { seed: 4, numRuns: 100 },
  );
});

test('text that starts with a dash is no flag', () => {
  const workspace = sandbox();
  const { id } = add(workspace, '- use pnpm', '--fact', '--force is refused');
  expect(listRecords(projectOf(workspace))).toMatchObject([{ body: '- use pnpm', facts: ['--force is refused'] }]);
  expect(search(workspace, '--force refused')).toEqual([id]);
});

const versions = (links) =>
  inStore(
    Object.fromEntries(
      Object.entries(links).map(([id, supersedes], index) => [
        `decisions/${id}.md`,
        record(`Use kafka ${id}`, { date: `2026-01-0${index + 1}`, supersedes }),
      ]),
    ),
  );

test('the newest of records that supersede each other stays current', () => {
  expect(search(sandbox({ files: versions({ a: 'c', b: 'a', c: 'b' }) }), 'kafka')).toEqual(['c']);
});

test('forgetting the middle of a chain does not bring back its start', () => {
  const files = versions({ a: '[]', b: 'a', c: 'b', d: 'c' });
  const workspace = sandbox({ files });
  workspace.json(['memory', 'forget', 'b', 'c']);
  expect(search(workspace, 'kafka')).toEqual(['d']);
  workspace.json(['memory', 'forget', '--undo']);
  for (const [file, text] of Object.entries(files)) expect(workspace.read(file)).toBe(text);
});

test('a recall for committed text leaves personal records out', async () => {
  const project = projectOf(sandbox({ files: inStore({ 'notes/ours.md': 'kafka', 'local/notes/mine.md': 'kafka' }) }));
  const ids = async (options) => {
    const { relevant, others } = await recallForBrief(project, { maxChars: 500, ...options });
    return [...relevant, ...others].map(({ id }) => id);
  };
  expect(await ids({ objective: 'kafka' })).toContain('mine');
  for (const objective of ['kafka', '']) expect(await ids({ objective, sharedOnly: true })).toEqual(['ours']);
});

test('what supersedes a decision is a decision, unless it is given a type', () => {
  const workspace = sandbox();
  const add = (...args) => workspace.json(['memory', 'add', ...args]);
  const second = add('Use MySQL', '--supersedes', add('Use Postgres', '--type', 'decision').id);
  expect(second).toMatchObject({ type: 'decision', path: expect.stringContaining('/decisions/') });
  expect(add('No database is needed', '--supersedes', second.id, '--type', 'note').type).toBe('note');
});

test('a title is not cut inside a code span', () => {
  const workspace = sandbox();
  const titleOf = (text) => workspace.json(['memory', 'add', text]).title;
  const name = '`SecureCookieSessionInterface.get_signing_serializer`';
  expect(titleOf(`Sessions are signed, not encrypted: ${name} checks`)).toBe('Sessions are signed, not encrypted:…');
  expect(titleOf(`\`${'long_'.repeat(20)}\` is slow`)).toMatch(/^`[a-z_]{77}…`$/);
});
