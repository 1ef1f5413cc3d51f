import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { inStore, record } from '../memory/support.ts';
import { sandbox } from '../support/sandbox.ts';
import { ClaudeTranscript } from '../support/transcripts.mjs';
import { CLI, systemProgram } from '../support/workspace.mjs';
import { servers, skill } from '../workspace/scene.ts';
import { hookCall, IS_THOROUGH, onFaultyDisk, only, savepoint, snapshot } from './support.ts';

const EARLIER = inStore({ 'decisions/2026-01-05-cents-aaaa.md': record('Keep prices in cents.') });

const oldHandoff = (day) => ({
  [`handoffs/2020-01-0${day}-work/HANDOFF.md`]: record(`# Work of day ${day}`, { branch: 'main' }),
  [`handoffs/2020-01-0${day}-work/WORKSPACE.patch`]: `patch ${day}\n`,
});
const oldNote = (day) => ({ [`notes/2020-02-0${day}-note.md`]: record(`Note of day ${day}`, { importance: 1 }) });

function withMovedFile(files) {
  const workspace = sandbox({ files: { ...EARLIER, 'src/cart.js': 'export const total = 0;\n', ...files } });
  workspace.git('mv', 'src/cart.js', 'src/basket.js');
  workspace.commit('Rename');
  return workspace;
}

/** Each gives a project, and a command that changes several of its files. */
const SCENES = {
  save: () => [
    sandbox({ files: { ...EARLIER, ...inStore({ 'entities/checkout/ENTITY.md': '# Checkout\n\nType: module\n' }) } }),
    ['memory', 'add', 'Checkout retries a payment twice.', '--type', 'decision'],
  ],
  export() {
    const workspace = sandbox({ files: { ...EARLIER, 'src/cart.js': 'one\n' } });
    workspace.write({ 'src/cart.js': 'two\n' });
    new ClaudeTranscript(workspace, { id: 'one' })
      .user('Add discount codes. Never log card numbers.')
      .edits('src/cart.js')
      .hitsLimit()
      .save();
    return [workspace, ['export', '--share']];
  },
  compact() {
    const memory = { keepHandoffs: 1, digestSize: 2, keepDigests: 1 };
    const old = Object.assign({}, ...[1, 2, 3].map(oldHandoff), ...[1, 2, 3].map(oldNote));
    return [
      sandbox({ files: { ...EARLIER, ...inStore({ 'config.json': JSON.stringify({ memory }), ...old }) } }),
      ['memory', 'compact'],
    ];
  },
  fix: () => [
    withMovedFile({ 'AGENTS.md': 'Totals are in `src/cart.js`.\n', '.mixai/context/cart.md': 'See `src/cart.js`.\n' }),
    ['check', '--fix'],
  ],
  sync: () => [
    withMovedFile(inStore({ 'context/cart.md': 'See `src/cart.js`.\n', 'context/tax.md': 'Also `src/cart.js`.\n' })),
    ['sync', '--no-launch'],
  ],
  integrate: () => [
    sandbox({ files: { ...EARLIER, 'CLAUDE.md': '# Shop\n', '.mcp.json': '{\n  "mcpServers": {}\n}\n' } }),
    ['integrate', '--yes', '--agent', 'claude,codex'],
  ],
  'workspace sync': () => [
    sandbox({
      files: {
        ...EARLIER,
        '.mcp.json': servers({ db: { command: 'db-server' } }),
        '.codex/config.toml': '# mine\n',
        '.claude/skills/deploy/SKILL.md': skill('deploy'),
        '.claude/skills/deploy/scripts/run.sh': 'echo deploy\n',
      },
    }),
    ['workspace', 'sync', '--yes', '--to', 'codex'],
  ],
};

/** Ids and times differ from run to run. */
function steady(text) {
  const today = /\d{4}-\d\d-\d\d(?=-(?:add-discount|checkout|never-log|relations|decides))([\w-]*)-\w+/g;
  return text.replace(today, 'DAY$1').replace(/^date: .*/gm, 'date:');
}

const isTemporary = (path) => /(^|\/)\.[^/]*\.tmp/.test(path);
const isBookkeeping = (path) => /^\.git\/mixai\/(?!archive|edits|handoffs)/.test(path);

/** As [path, content], so that a file that was made twice shows twice. */
function keptFiles(workspace, isWanted) {
  return Object.entries(only(snapshot(workspace.root), (path) => !isBookkeeping(path) && isWanted(path)))
    .map((entry) => entry.map(steady))
    .sort();
}

/** One seeded point in each of `count` stretches of a run. */
function pointsUpTo(last, count, seed) {
  if (IS_THOROUGH) return Array.from({ length: last }, (_, index) => index + 1);
  const shares = fc.sample(fc.noBias(fc.integer({ min: 1, max: 99 })), { seed, numRuns: count });
  return shares.map((share, stretch) => Math.ceil(((stretch + share / 100) / count) * last));
}

const FULL_DISK = /Cannot use \/.+: the disk is full\.\nFree some space/;

describe.each(Object.keys(SCENES))('%s', (name) => {
  test('killed, or on a full disk, leaves only whole files, and the next run ends as if nothing had happened', () => {
    const [workspace, args] = SCENES[name]();
    const restore = savepoint(workspace);
    const whole = () => keptFiles(workspace, (path) => !isTemporary(path));
    // Git ignores a temporary file in the store. One among the user's files must go.
    const outcome = () => keptFiles(workspace, (path) => !(isTemporary(path) && /^(?:\.git\/|\.)mixai\//.test(path)));
    const before = whole();
    const { status } = onFaultyDisk(workspace, 'count', args);
    const after = outcome();
    expect(after).not.toEqual(before);
    const last = Number(readFileSync(join(workspace.base, 'calls'), 'utf8'));
    const faults = [
      // Also when all but the last file is written.
      ...[...pointsUpTo(last, 2, 1), last - 2].map((point) => `kill:${point}`),
      ...pointsUpTo(last, 1, name.length).map((point) => `full:${point}`),
    ];
    const endings = new Set();
    for (const fault of faults) {
      restore();
      const failed = onFaultyDisk(workspace, fault, args);
      const left = whole();
      endings.add(failed.status);
      // Bookkeeping may fail unnoticed, and how much of it there is varies.
      if (failed.status === status) expect(outcome(), `${fault} was acknowledged`).toEqual(after);
      else if (fault.startsWith('kill')) expect(failed.status, fault).toBeNull();
      else expect([failed.status, failed.stderr], fault).toEqual([2, expect.stringMatching(FULL_DISK)]);
      for (const file of left) expect([...before, ...after], `${fault} left`).toContainEqual(file);
      const contents = left.map(([, content]) => content);
      for (const [path, content] of before)
        expect(left.some(([other]) => other === path) || contents.includes(content), `${fault}: ${path}`).toBe(true);

      const again = workspace.mixai(args);
      expect(again.status, `after ${fault}: ${again.stderr}`).toBe(status);
      expect(outcome(), `after ${fault}`).toEqual(after);
    }
    expect(endings).toContain(null);
  }, 900_000);
});

// A limit on the size of files cuts a write short just as a full disk does, with no preload script.
test('a record that fits only in part is refused whole, and an answer that does not fit is an error', () => {
  const long = 'Prices are in cents. '.repeat(1000);
  const workspace = sandbox({ files: inStore({ 'notes/long.md': long }) });
  const limited = (line, ...args) =>
    workspace.run(systemProgram('sh'), ['-c', `ulimit -f 8; exec "$@" ${line}`, 'sh', process.execPath, CLI, ...args]);
  expect(limited('', 'memory', 'add', `Also: ${long}`)).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/Cannot use .*notes\/.*\.md: it would pass the limit/),
  });
  expect(workspace.list('.mixai/notes')).toEqual(['.mixai/notes/long.md']);
  workspace.write({ answer: long });
  expect(limited('>> answer', 'memory', 'list')).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/^mixai: Cannot use the output: it would pass the limit/),
  });
});

test('on a read-only disk, questions are answered, hooks still brief, and a write names the cause', () => {
  const [workspace] = SCENES.export();
  const ask = (...args) => onFaultyDisk(workspace, 'read-only', ...args);
  const questions = [
    ['memory', 'search', 'cents'],
    ['memory', 'show', 'aaaa'],
    ['memory', 'list'],
    ['brief', '--objective', 'prices'],
  ];
  for (const hasLocal of [false, true]) {
    if (hasLocal) workspace.json(['export']);
    // SQLite writes its part of the cache past the preload script.
    const files = () => only(snapshot(workspace.root), (path) => !path.includes('-sqlite/'));
    const before = files();
    for (const args of hasLocal ? questions : questions.slice(0, 1))
      expect(ask(args)).toEqual({ status: 0, stdout: expect.stringContaining('in cents'), stderr: '' });
    expect(ask(...hookCall(workspace, 'SessionStart', { source: 'startup' })).stdout).toContain('in cents');
    expect(ask(['check'])).toMatchObject({ status: 0, stderr: '' });
    for (const args of [['memory', 'add', 'Use UTC.'], ['export'], ['integrate', '--yes', '--agent', 'claude']]) {
      expect(ask(args)).toMatchObject({
        status: 2,
        stderr: expect.stringMatching(/Cannot use \/.+: the disk is read-only\.\nUse a writable folder/),
      });
    }
    expect(files()).toEqual(before);
  }
});
