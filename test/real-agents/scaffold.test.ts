import { expect, test } from 'vitest';
import { estimateTokens } from '../../src/ledger/index.ts';
import { addToInbox } from '../../src/memory/index.ts';
import { append, SHOP } from '../scaffold/support.ts';
import { projectOf, sandbox } from '../support/sandbox.ts';
import { ClaudeTranscript } from '../support/transcripts.mjs';
import { CLI } from '../support/workspace.mjs';
import { DRIVERS } from './drivers.ts';
import { stage } from './stage.ts';
import { openTerminal } from './terminal.ts';

const ANCHOR = 'it says which pages to load';
const OWN_RULE = 'Prices are whole cents.';
const AGENTS = ['claude', 'codex', 'gemini', 'copilot'];

const timesIn = (request, text) => JSON.stringify(request.body).split(text).length - 1;

test.each([
  ['no instructions', {}],
  ['an AGENTS.md', { 'AGENTS.md': `${OWN_RULE}\n` }],
  ['a CLAUDE.md that imports AGENTS.md', { 'AGENTS.md': `${OWN_RULE}\n`, 'CLAUDE.md': 'Be brief.\n\n@AGENTS.md\n' }],
  ['two unrelated files', { 'AGENTS.md': 'Use tabs.\n', 'CLAUDE.md': 'Be brief.\n' }],
])('in a project with %s, each agent gets the anchor once', async (_, files) => {
  const { workspace, model, ask } = await stage(AGENTS, { files: { ...SHOP, ...files } });
  expect(workspace.json(['setup', '--yes']).agents).toEqual(expect.arrayContaining(AGENTS));
  expect(estimateTokens(/^[\s\S]*\/mixai:anchor -->/.exec(workspace.read('AGENTS.md'))[0])).toBeLessThanOrEqual(250);
  // Copilot loads all of AGENTS.md twice where the user's own CLAUDE.md imports it.
  const expected = { claude: 1, codex: 1, gemini: 1, copilot: files['CLAUDE.md']?.includes('@AGENTS.md') ? 2 : 1 };
  const received = {};
  for (const name of AGENTS) {
    await ask(name, 'Say hello.');
    const requests = model.requests.splice(0);
    received[name] = Math.max(...requests.map((request) => timesIn(request, ANCHOR)));
    if (files['AGENTS.md']?.includes(OWN_RULE) && name !== 'gemini')
      expect.soft(Math.max(...requests.map((request) => timesIn(request, OWN_RULE))), name).toBe(expected[name]);
  }
  expect(received).toEqual(expected);
});

test.each(['claude,codex', 'claude,copilot'])(
  'set up for %s, Claude Code has the anchor once after reading the router',
  async (agents) => {
    const { workspace, model, ask } = await stage(['claude'], { files: { ...SHOP, 'AGENTS.md': `${OWN_RULE}\n` } });
    workspace.json(['setup', '--yes', '--agent', agents]);
    const read = { name: 'Read', input: { file_path: workspace.path('.mixai/ROUTER.md') } };
    model.rules = [{ when: 'Start work', steps: [{ tools: [read] }] }];
    await ask('claude', 'Start work.');
    const last = model.requests.findLast((request) => timesIn(request, 'Closing step') > 0);
    expect(timesIn(last, ANCHOR)).toBe(1);
  },
);

test.each(['claude', 'codex'])('sync drives %s to mend a page', async (name) => {
  const { workspace, model } = await stage([name], { files: SHOP });
  const page = '.mixai/context/architecture.md';
  workspace.json(['setup', '--yes']);
  append(workspace, page, '\n## Seeding\n\nSample data comes from `src/seed.js`.\n');
  workspace.commit('Set up');
  workspace.write({ 'src/seed.js': null });
  workspace.commit('Drop the seed');
  const steps = [{ tools: [DRIVERS[name].shell(`sed -i '/seed.js/d' ${page}`)] }, { text: 'Removed the line.' }];
  model.rules = [{ when: 'no longer match', steps }];

  const run = await workspace.mixaiAsync(['sync', '--json']);
  expect(run.status, run.stderr).toBe(0);
  expect(JSON.parse(run.stdout)).toMatchObject({
    scoreBefore: 90,
    scoreAfter: 100,
    prompts: [{ run: { agent: name } }],
  });
  expect(model.takeUserText()).toContain('Sample data comes from');
  expect(workspace.json(['sessions']).sessions).toEqual([]);
});

test('setup shows one preview at 80 columns, which can be changed, and asks once', async () => {
  const { workspace } = await stage(['codex'], { files: SHOP });
  const earlier = new ClaudeTranscript(workspace);
  earlier.user('We always store prices as integer cents.');
  earlier.says('Understood.');
  earlier.save();
  const terminal = openTerminal(workspace, ['mixai', 'setup']);
  expect(await terminal.waitFor('○ No')).toMatch(/Agents: Codex \(installed\)[\s\S]*\.codex\/hooks\.json/);
  terminal.press('Down', 'Enter');
  expect(await terminal.waitFor('Windsurf')).toMatch(/◼ Codex \(installed\)/);
  terminal.press('Space', 'Enter');
  await terminal.waitFor('◼ Hooks and the MCP server');
  terminal.press('Enter');
  await terminal.waitFor('create  .mcp.json');
  await terminal.waitFor('○ No');
  expect(workspace.exists('.mixai')).toBe(false);
  terminal.press('Enter');
  expect(await terminal.waitFor('[exit 0]')).toMatch(/drift score 100\/100\.\n1 past conversation can now be searched/);
  expect(workspace.mixai(['integrate', '--check']).status).toBe(0);
  expect(workspace.json(['memory', 'review']).inbox).toMatchObject([
    { title: 'We always store prices as integer cents' },
  ]);
});

test('Ctrl-C at a question of setup writes nothing', async () => {
  const { workspace } = await stage([], { files: SHOP });
  const terminal = openTerminal(workspace, ['mixai', 'setup', '--agent', 'codex']);
  await terminal.waitFor('Set this up?');
  terminal.press('C-c');
  await terminal.waitFor('[exit 130]');
  expect(workspace.git('status', '--porcelain', '--ignored')).toBe('');
});

test('plain mixai is a dashboard that fits 80 columns, and its menu works', async () => {
  const { workspace } = await stage(['codex'], { files: SHOP });
  workspace.json(['setup', '--yes']);
  const work = new ClaudeTranscript(workspace);
  work.user(`Add discount codes to the cart, ${'and to every other place where a price is shown, '.repeat(3)}today.`);
  work.hitsLimit();
  work.save();
  workspace.json(['export']);
  const terminal = openTerminal(workspace, ['mixai'], { rows: 24 });
  const first = await terminal.waitFor('Quit');
  expect(first).toMatch(
    /^mixai {2}project on main\n\nDrift +█{20} 100\/100\nHandoff +Add discount codes.*\n +claude, /,
  );
  expect(first).toMatch(/Claude Code +limited until .*\n +Codex +ready\nActivity +▁{13}█ 1 entry in 14 days/);
  expect(first.trimEnd().split('\n').length).toBeLessThanOrEqual(24);

  const choose = async (downs, next) => {
    terminal.press(...Array(downs).fill('Down'), 'Enter');
    return terminal.waitFor(next);
  };
  const menuAgain = async () => expect.poll(terminal.screen, { timeout: 30_000 }).toMatch(/● Switch to another agent/);
  await choose(3, 'What is it?');
  await choose(2, 'The risk');
  terminal.press('Codes can be guessed', 'Enter');
  await terminal.waitFor('2 entries in 14 days');
  await menuAgain();
  await choose(1, 'Search for');
  terminal.press('guessed', 'Enter');
  await terminal.waitFor('● risk: Codes can be guessed');
  terminal.press('Up', 'Enter');
  await menuAgain();
  await choose(2, 'files checked');
  await menuAgain();
  workspace.addProgram('xdg-open', '');
  await choose(6, 'view.html');
  await menuAgain();
  await choose(0, 'Which agent should take the work?');
  terminal.press('C-c');
  await menuAgain();
  terminal.press('Up', 'Enter');
  await terminal.waitFor('[exit 0]');
});

test('in the dashboard, a hit is opened and the inbox is worked through', async () => {
  const workspace = sandbox({ files: SHOP });
  workspace.json(['setup', '--yes']);
  const why = `${'Floats drift when they are added up. '.repeat(12)}\n\nThe auditor asked for it.`;
  workspace.json(['remember', '--type', 'decision', '--title', 'Walruses pay in cents', why]);
  addToInbox(projectOf(workspace), [{ text: 'Always round prices down', type: 'constraint' }]);
  const terminal = openTerminal(workspace, [process.execPath, CLI]);
  const shows = (pattern) => expect.poll(terminal.screen, { timeout: 60_000 }).toMatch(pattern);

  await shows(/Inbox +1 proposal.*● Switch to another agent/s);
  terminal.press('Down', 'Enter');
  await terminal.waitFor('Search for');
  terminal.press('walruses', 'Enter');
  expect(await terminal.waitFor('● decision: Walruses pay in cents')).not.toContain('auditor');
  terminal.press('Enter');
  await shows(/The auditor asked for it.*● Back/s);
  terminal.press('Enter');
  await terminal.waitFor('● Switch to another agent');

  terminal.press('Down', 'Down', 'Enter');
  await terminal.waitFor('● Decide later');
  terminal.press('Down', 'Enter');
  await shows(/Accepted.*● Switch to another agent.*Quit/s);
  expect(terminal.screen().split('Accepted').at(-1)).not.toMatch(/Inbox|Review the inbox/);
  expect(workspace.list('.mixai')).toContainEqual(expect.stringContaining('always-round-prices-down'));
});
