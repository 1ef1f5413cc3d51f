import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { sandbox } from '../support/sandbox.ts';
import { CHECKOUT } from '../support/workspace.mjs';
import { append, contentsOf, scaffolded } from './support.ts';

function withMex(workspace = sandbox(), folder = '.mex') {
  cpSync(join(CHECKOUT, 'test/fixtures/imports/mex'), workspace.path(folder), { recursive: true });
  return workspace;
}

test('pages, decisions, events and settings come over once, and .mex stays as it is', () => {
  const workspace = withMex();
  workspace.write({
    '.mex/config.json': '{"staleness":{"warnDays":14},"heartbeat":{"staleDays":-1},"watch":{"intervalMinutes":5}}',
    '.mex/SYNC.md': 'Stock.',
    '.mex/context/linked.md':
      '---\ngrounds_to:\n  - node: "function:1"\nlast_updated: [YYYY-MM-DD]\nname: linked\n---\nSee [`bump`](mex://function:1) and `.mex/ROUTER.md`, then `mex check`.\n',
  });
  append(workspace, '.mex/context/decisions.md', '\n<!--\n### Example\n**Decision:** No.\n-->\n');
  append(workspace, '.mex/events/decisions.jsonl', '<<<<<<< HEAD\n');
  workspace.commit('Use mex');

  const { skipped } = workspace.json(['import', 'mex']);
  expect(skipped.flatMap(({ items }) => items).sort()).toEqual([
    'SYNC.md',
    'context/linked.md: function:1',
    'events/decisions.jsonl, line 5',
    'heartbeat.staleDays',
  ]);
  expect(workspace.git('status', '--porcelain')).toBe('?? .mixai/');
  expect(workspace.read('.mixai/patterns/add-command.md')).toBe(workspace.read('.mex/patterns/add-command.md'));
  expect(workspace.read('.mixai/context/linked.md')).toBe(
    '---\nname: linked\n---\nSee `bump` and `.mixai/ROUTER.md`, then `mixai check`.\n',
  );
  expect(JSON.parse(workspace.read('.mixai/config.json'))).toMatchObject({
    check: { staleness: { warnDays: 14 } },
    watch: { intervalMinutes: 5 },
  });
  const { events } = workspace.json(['timeline']);
  expect(events).toMatchObject([
    { type: 'todo' },
    { type: 'note' },
    { type: 'risk' },
    { type: 'decision', by: 'meeting', status: 'decided', files: ['packages/cli/package.json'] },
    {
      title: 'Ship ES modules only',
      date: expect.stringMatching(/^2026-05-04/),
      text: expect.stringContaining('CommonJS wrapper'),
    },
    { title: 'Ship both module formats', supersededBy: events[4].id },
  ]);

  const before = contentsOf(workspace);
  expect(workspace.json(['import', 'mex']).changes).toEqual([]);
  expect(contentsOf(workspace)).toMatchObject(
    Object.fromEntries(Object.entries(before).filter(([file]) => !file.includes('/local/'))),
  );
  expect(workspace.json(['timeline']).total).toBe(6);
  workspace.json(['setup', '--yes']);
  expect(workspace.read('AGENTS.md')).toContain('Open `.mixai/ROUTER.md` next.');
});

test('after setup, unfinished pages are set aside and finished ones are kept', () => {
  const workspace = withMex(scaffolded());
  workspace.write({ '.mixai/context/stack.md': '# Ours\n' });
  const router = workspace.read('.mixai/ROUTER.md');
  expect(workspace.json(['import', 'mex']).skipped).toContainEqual({
    reason: expect.stringContaining('is kept'),
    items: ['context/stack.md'],
  });
  expect(workspace.read('.mixai/ROUTER.md')).toBe(workspace.read('.mex/ROUTER.md'));
  expect(workspace.read('.git/mixai/replaced/ROUTER.md')).toBe(router);
  expect(workspace.read('.mixai/patterns/INDEX.md')).toContain(
    '| [add-command.md](add-command.md) | Adding a subcommand |',
  );
});

test("mex's older layout is found, and no scaffold is an error", () => {
  const workspace = withMex(sandbox(), '.');
  expect(workspace.json(['import', 'mex', '--dry-run']).records).toHaveLength(6);
  expect(workspace.exists('.mixai')).toBe(false);
  expect(sandbox().mixai(['import', 'mex']).stderr).toContain('Found no mex scaffold');
});

test("after setup, agents get mex's anchor in place of the stock one, as a dry run says", () => {
  const workspace = withMex();
  workspace.json(['setup', '--yes', '--agent', 'claude,codex']);
  const { changes } = workspace.json(['import', 'mex', '--dry-run']);
  expect(changes).toContainEqual({ path: 'AGENTS.md', action: 'update' });
  expect(workspace.read('AGENTS.md')).toContain('Before any task');
  expect(workspace.json(['import', 'mex']).changes).toEqual(changes);
  expect(workspace.read('AGENTS.md')).toContain('Open `.mixai/ROUTER.md` next.');
});
