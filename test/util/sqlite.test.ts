import { spawn } from 'node:child_process';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { chmodSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { createInterface } from 'node:readline';
import { expect, onTestFinished, test, vi } from 'vitest';
import { readDatabase } from '../../src/util/index.ts';
import { createDatabase } from '../support/database.ts';
import { sandbox } from '../support/sandbox.ts';
import { CHECKOUT } from '../support/workspace.mjs';

const NAME = 'a b?#%é.db';
const insert = (rows, size = 10) => `
  WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < ${rows})
  INSERT INTO t SELECT zeroblob(${size}) FROM n;`;
const count = (query) => query('SELECT count(*) AS n FROM t WHERE length(v) = ?', [10])[0].n;

// Real SQLite, with its locks, where Node has it.
const WRITER = `
  const builtin = process.getBuiltinModule('node:sqlite');
  const database = new (builtin?.DatabaseSync ?? require('node-sqlite3-wasm').Database)(process.argv[1]);
  if (!builtin) database.exec('PRAGMA locking_mode = EXCLUSIVE');
  require('node:readline').createInterface(process.stdin).on('line', (sql) => {
    database.exec(JSON.parse(sql));
    console.log('done');
  });`;

function withDatabase(journalMode) {
  const workspace = sandbox({ git: false });
  const path = workspace.path(NAME);
  createDatabase(path, `PRAGMA journal_mode = ${journalMode}; CREATE TABLE t (v); ${insert(100)}`);
  vi.stubEnv('TMPDIR', workspace.env.TMPDIR);
  onTestFinished(() => vi.unstubAllEnvs());
  const hashOf = (file) =>
    createHash('sha256')
      .update(readFileSync(workspace.path(file)))
      .digest('hex');
  /** Every file beside the database, and every temporary one. */
  const files = () => [workspace.list('.').map((file) => [file, hashOf(file)]), readdirSync(workspace.env.TMPDIR)];
  return { workspace, path, files };
}

function startWriter({ env }, path) {
  const child = spawn(process.execPath, ['--no-warnings', '-e', WRITER, path], { cwd: CHECKOUT, env });
  const answers = createInterface(child.stdout);
  const exited = once(child, 'exit');
  const kill = async () => {
    child.kill('SIGKILL');
    await exited;
  };
  onTestFinished(kill);
  const run = (sql) => {
    child.stdin.write(`${JSON.stringify(sql)}\n`);
    return once(answers, 'line');
  };
  return { run, kill };
}

// With so small a cache, the unfinished transaction reaches the disk.
const UNFINISHED = `PRAGMA cache_size = 2; BEGIN; UPDATE t SET v = 'changed'; ${insert(500, 4000)} ${insert(7)}`;

test.each(['WAL', 'DELETE'])('a writer in mid-transaction shows only what it committed (%s)', async (mode) => {
  const { workspace, path, files } = withDatabase(mode);
  const writer = startWriter(workspace, path);
  await writer.run(insert(50) + UNFINISHED);
  const before = files();
  expect(await readDatabase(path, count)).toBe(150);
  expect(files()).toEqual(before);

  await writer.run('COMMIT');
  expect(await readDatabase(path, count)).toBe(7);
});

test.each(['WAL', 'DELETE'])('what a killed writer left is read and not repaired (%s)', async (mode) => {
  const { workspace, path, files } = withDatabase(mode);
  const writer = startWriter(workspace, path);
  await writer.run(insert(50) + UNFINISHED);
  await writer.kill();
  symlinkSync(path, workspace.path('link.db'));
  const before = files();
  expect(await readDatabase(workspace.path('link.db'), count)).toBe(150);
  expect(files()).toEqual(before);
});

test('a log that was copied without its index is read', async () => {
  const { workspace, path, files } = withDatabase('WAL');
  await startWriter(workspace, path).run(insert(50));
  workspace.write({ 'copy.db': readFileSync(path), 'copy.db-wal': readFileSync(`${path}-wal`) });
  const before = files();
  expect(await readDatabase(workspace.path('copy.db'), count)).toBe(150);
  expect(files()).toEqual(before);
});

test.each(['WAL', 'DELETE'])('an idle, read-only database gains no file and cannot be written (%s)', async (mode) => {
  const { path, files } = withDatabase(mode);
  chmodSync(path, 0o444);
  const before = files();
  expect(await readDatabase(path, count)).toBe(100);
  await expect(readDatabase(path, (query) => query('DELETE FROM t'))).rejects.toThrow('readonly');
  expect(files()).toEqual(before);
});

test('a file that is missing or no database is a plain error, and leaves nothing behind', async () => {
  const { workspace, files } = withDatabase('WAL');
  workspace.write({ 'text.db': 'Not a database, though long enough to have the header of one.'.repeat(9) });
  const before = files();
  const failure = (name) => readDatabase(workspace.path(name), count).catch((error) => error);
  expect(await failure('text.db')).toMatchObject({
    name: 'UserError',
    problem: expect.stringContaining('not a database'),
  });
  expect(await failure('gone.db')).toMatchObject({
    name: 'UserError',
    problem: expect.stringContaining('does not exist'),
  });
  expect(files()).toEqual(before);
});
