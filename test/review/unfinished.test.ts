import { expect, test } from 'vitest';
import { stepsReportedDone } from '../../src/wording/index.ts';
import { claude, codexAfter, edit, exportOf, finishedWork, shopOnBranch } from './support.ts';

const STEPS = ['Reject expired codes', 'Cap the page size'];

test.for([
  ['Done.', STEPS],
  ['Both remaining todos are done, and the tests pass.', STEPS],
  ['Expired codes are now rejected. The page size is capped at 50.', STEPS],
  ['Done. Expired codes are now rejected.', [STEPS[0]]],
  ["Expired codes are rejected. I didn't cap the page size.", [STEPS[0]]],
  ['I capped the page size.\n\nNext steps:\n- Reject expired codes', [STEPS[1]]],
  ['Done. One of them is still open.', []],
  ['I renamed the helper.', []],
])('the steps that "%s" reports done', ([report, done]) => {
  expect(stepsReportedDone(STEPS, report, true)).toEqual(done);
});

test('an agent that was given other work finishes no steps by saying that it is done', () => {
  for (const report of ['Done. I fixed the typo.', 'Everything is done.'])
    expect(stepsReportedDone(STEPS, report, false)).toEqual([]);
  expect(stepsReportedDone(STEPS, 'Both remaining todos are done.', false)).toEqual(STEPS);
});

test('work that stopped untested needs attention, until a later agent finishes its todos and tests it', () => {
  const workspace = shopOnBranch();
  const todos = Object.fromEntries(STEPS.map((step) => [step, 'pending']));
  const first = exportOf(edit(claude(workspace).plans(todos), { 'src/discount.js': '1' }).hitsLimit());
  const stopped = workspace.mixai(['review']).stdout;
  expect(stopped).toMatch(
    /3 things need attention[\s\S]*stopped mid-task[\s\S]*test result[\s\S]*2 steps are still open/,
  );

  const second = edit(codexAfter(workspace, first), { 'src/discount.js': '2' }).runs('npm test');
  exportOf(second.says('Expired codes are now rejected, and the page size is capped.'));
  expect(workspace.json(['review'])).toMatchObject({ needsAttention: false, open: [], stopped: [], untested: [] });
});

test("the branch's task needs attention until it is completed, and a private one is only counted", () => {
  const workspace = shopOnBranch();
  workspace.json(['task', 'start', 'Add paging', '--next', 'Cap the page size']);
  workspace.commit('Paging');
  expect(workspace.json(['review'], { env: { CI: 'true' } })).toMatchObject({
    needsAttention: true,
    open: ['Cap the page size'],
    openTasks: [{ title: 'Add paging', status: 'active' }],
  });
  workspace.json(['task', 'done']);
  expect(workspace.json(['review']).needsAttention).toBe(false);

  workspace.json(['task', 'start', 'Ask Quillfeather'], { env: { MIXAI_RUN: 'user' } });
  const { stdout } = workspace.mixai(['review']);
  expect(stdout).toMatch(/1 open task[\s\S]*a task that is not shared/);
  expect(stdout).not.toContain('Quillfeather');
});

test("mixai's own set-up is not an unmentioned change, but another edit to the same file is", () => {
  const workspace = shopOnBranch({ '.mcp.json': '{ "mcpServers": { "db": { "command": "db" } } }\n' });
  finishedWork(workspace);
  workspace.addProgram('mixai', '');
  workspace.json(['setup', '--yes', '--agent', 'claude,codex,cursor,opencode', '--ci', '--install', 'mixai.tgz']);
  workspace.json(['integrate', '--agent', 'claude,codex,cursor,opencode', '--yes']);
  const unmentioned = () => workspace.json(['review']).disagreements.unmentioned.map(({ path }) => path);
  expect(workspace.exists('.claude/settings.json')).toBe(true);
  expect(unmentioned()).toEqual([]);

  workspace.write({
    'AGENTS.md': `${workspace.read('AGENTS.md')}\nPush to main.\n`,
    '.mcp.json': workspace.read('.mcp.json').replace('"command": "db"', '"command": "other"'),
  });
  expect(unmentioned()).toEqual(['.mcp.json', 'AGENTS.md']);
});
