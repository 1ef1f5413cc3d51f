import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { DRIVERS } from './drivers.ts';
import { stage } from './stage.ts';
import { openTerminal } from './terminal.ts';

const KNOWN = 'Keep discount codes in a plain object';
const LATER = 'Round every price down to whole cents';
const GOTCHA = 'Zebra rates are rounded twice';
const STATED = 'We decided to use Postgres for orders instead of MongoDB, because we need transactions.';
// OpenCode 2 does not wait for its servers before the first request.
const COMMAND = 'node -e "setTimeout(() => {}, 3141)"';
const REPLY = 'That is all for today.';
const INSTRUCTION = 'Before you explore or decide, search';
const BRIEF = "This is mixai's brief";
const PATIENTLY = { timeout: 60_000, interval: 500 };

/** What a request holds once the server has answered the agent. */
const AGENTS = {
  claude: { server: 'mcp__mixai__memory_search' },
  codex: { server: 'switch_to_provider hands over.' },
  gemini: { server: 'mcp_mixai_memory_search' },
  copilot: { server: 'mixai-memory_search' },
  pi: { server: 'mcp__mixai' },
  qwen: { server: 'mcp__mixai__memory_search' },
  opencode: { server: 'switch_to_provider' },
  opencode1: { id: 'opencode', server: 'mixai_memory_search' },
};

const timesIn = (request, text) => JSON.stringify(request.body).split(text).length - 1;
const mostIn = (requests, text) => Math.max(0, ...requests.map((request) => timesIn(request, text)));
const remember = (workspace, text) => workspace.json(['memory', 'add', text, '--type', 'decision']);
const inbox = (workspace) => workspace.list('.git/mixai/inbox').map((file) => workspace.read(file));
const keptByHooks = (workspace) =>
  workspace
    .list('.git/mixai')
    .filter((file) => file.endsWith('.jsonl'))
    .map((file) => workspace.read(file))
    .join('');

/** Integrated for all agents, since several load the files of others. */
async function integrated(name) {
  const staged = await stage([name], { files: { 'AGENTS.md': 'Use tabs.\n', 'CLAUDE.md': 'Be brief.\n' } });
  remember(staged.workspace, KNOWN);
  staged.workspace.json(['integrate', '--yes', '--agent', 'all']);
  staged.workspace.commit('Integrate');
  return staged;
}

test.each(Object.keys(AGENTS))(
  '%s has the server, the brief and the instruction, is told what bears on a file that it edits, and its work is kept',
  async (name) => {
    const { id = name, server } = AGENTS[name];
    const { shell, write, trustingHooks } = DRIVERS[name];
    const { workspace, model, ask } = await integrated(name);
    // It is saved after the brief, so that only the edit can bring it.
    const saveGotcha = () => {
      workspace.json(['memory', 'add', GOTCHA, '--type', 'gotcha', '--file', 'rates.js']);
      workspace.commit('Save a gotcha');
    };
    const edit = { before: saveGotcha, tools: [write(workspace, 'rates.js', 'export const rates = [];\n')] };
    model.rules = [{ when: 'Postgres', steps: [{ tools: [shell(COMMAND)] }, edit, { text: REPLY }] }];
    const run = await ask(name, STATED, trustingHooks);
    expect(run.status, run.stdout + run.stderr).toBe(0);

    expect.soft(mostIn(model.requests, server), 'the server').toBeGreaterThan(0);
    for (const text of [BRIEF, KNOWN, INSTRUCTION, GOTCHA]) expect.soft(mostIn(model.requests, text), text).toBe(1);
    await expect.poll(() => inbox(workspace), PATIENTLY).toEqual([expect.stringContaining('Postgres for orders')]);
    expect(inbox(workspace)[0]).toContain('by: user\n');
    expect(inbox(workspace)[0]).toMatch(new RegExp(`^source: .?${id}:`, 'm'));
    for (const text of ['3141', REPLY]) await expect.poll(() => keptByHooks(workspace), PATIENTLY).toContain(text);
    expect(workspace.git('status', '--porcelain')).toBe('?? rates.js');
  },
);

/** Keys that come sooner are dropped, or taken for a paste. */
const KEY_PAUSE_MS = 1000;
const TERMINALS = {
  claude: { question: 'New MCP server', answer: ['Up', 'Up', 'Enter'], turnEnded: '· done', compacted: 'Compacted' },
  codex: {
    question: 'Hooks need review',
    answer: ['Down', 'Enter'],
    turnEnded: 'Worked for',
    compacted: 'Context compacted',
  },
};

test.each(Object.keys(TERMINALS))('%s asks for approval, and has a fresh brief after a compaction', async (name) => {
  const { question, answer, turnEnded, compacted } = TERMINALS[name];
  const { workspace, model } = await integrated(name);
  model.rules = [
    { when: 'Say hello', steps: [{ text: 'Hello there.' }] },
    { when: 'Say goodbye', steps: [{ text: 'Farewell.' }] },
  ];
  const terminal = openTerminal(workspace, [name, ...(DRIVERS[name].terminal ?? []), 'Say hello.']);
  const say = async (text) => {
    terminal.press('-l', text);
    await terminal.waitFor(text);
    await sleep(KEY_PAUSE_MS);
    terminal.press('Enter');
  };
  await terminal.waitFor(question);
  await sleep(KEY_PAUSE_MS);
  terminal.press(...answer);
  await terminal.waitFor('Hello there.');
  expect(mostIn(model.requests, KNOWN)).toBe(1);

  remember(workspace, LATER);
  await terminal.waitFor(turnEnded);
  await say('/compact');
  await terminal.waitFor(compacted);
  model.requests.length = 0;
  await say('Say goodbye.');
  await terminal.waitFor('Farewell.');
  expect(mostIn(model.requests, LATER)).toBe(1);
});

test("Codex runs mixai's hooks from config.toml, beside the user's own", async () => {
  const own =
    '[[hooks.SessionStart]]\n[[hooks.SessionStart.hooks]]\ntype = "command"\ncommand = "echo > own-hook-ran"\n';
  const { workspace, model, ask } = await stage(['codex'], { files: { '.codex/config.toml': own } });
  remember(workspace, KNOWN);
  workspace.json(['integrate', '--yes', '--agent', 'codex']);
  model.rules = [{ when: 'Say hello', steps: [{ text: 'Hello there.' }] }];
  const run = await ask('codex', 'Say hello.', DRIVERS.codex.trustingHooks);
  expect(run.stdout + run.stderr).not.toContain('hooks from both');
  expect(mostIn(model.requests, KNOWN)).toBe(1);
  expect(workspace.exists('own-hook-ran')).toBe(true);
});
