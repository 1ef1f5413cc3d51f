import { expect, test } from 'vitest';
import { addAgent, captured, starts } from '../run/support.ts';
import { append, scaffolded } from '../scaffold/support.ts';

const PAGE = '.mixai/context/conventions.md';

/** One claim that a rename explains, and one that needs judgement. */
function drifted() {
  const workspace = scaffolded();
  append(workspace, PAGE, '\nSample data comes from `src/seed.js`.\n\nReviewers like short functions.\n');
  workspace.commit('Describe');
  workspace.git('mv', 'src/cart.js', 'src/basket.js');
  workspace.write({ 'src/seed.js': null });
  workspace.commit('Rework');
  return workspace;
}

test('a dry run gives only the stale claims with their evidence, and changes nothing', () => {
  const workspace = drifted();
  const report = workspace.json(['sync', '--dry-run']);
  expect(report).toMatchObject({ fixed: [{ fix: 'src/basket.js' }], prompts: [{ file: PAGE, issues: 1 }] });
  expect(report.prompts[0].prompt).toMatch(/Sample data comes from.*\n {2}- src\/seed\.js does not exist: deleted/);
  expect(report.prompts[0].prompt).not.toContain('Reviewers like');
  expect(workspace.git('status', '--porcelain')).toBe('');
});

test('with no agent, the free fixes are made and the prompt is printed; with one, the page is mended', () => {
  const workspace = drifted();
  const alone = workspace.mixai(['sync']);
  expect(alone).toMatchObject({
    status: 1,
    stdout: expect.stringMatching(/Prompt for[\s\S]*Before: 80\/100\. After: 90\/100/),
  });

  const after = `fs.writeFileSync('${PAGE}', fs.readFileSync('${PAGE}', 'utf8').replace(/Sample data.*/, ''));`;
  addAgent(workspace, 'codex', { events: captured('codex', 'completed') });
  expect(workspace.json(['sync'])).toMatchObject({ scoreAfter: 90, passed: false });
  addAgent(workspace, 'codex', { events: captured('codex', 'completed'), after });
  expect(workspace.json(['sync'])).toMatchObject({ scoreBefore: 90, scoreAfter: 100, passed: true });
  workspace.json(['sync']);
  expect(starts(workspace).map(({ purpose }) => purpose)).toEqual(['sync', 'sync']);
});

test('warnings wait for --warnings, and the anchor is mended at its source', () => {
  const workspace = scaffolded();
  append(workspace, PAGE, '\nTODO: describe logging.\n');
  append(workspace, '.mixai/AGENTS.md', '\nRun `npm run deploy` to ship.\n');
  const files = (flags) => workspace.json(['sync', '--no-launch', ...flags]).prompts.map(({ file }) => file);
  expect(files([])).toEqual(['.mixai/AGENTS.md']);
  expect(workspace.read('AGENTS.md')).toContain('npm run deploy');
  expect(files(['--warnings'])).toEqual(['.mixai/AGENTS.md', PAGE]);
});
