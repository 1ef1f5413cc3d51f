import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { requireAgent } from '../../src/agents/index.ts';
import { copyToClipboard, openApp, prepareSwitch } from '../../src/handoff/index.ts';
import { projectOf, sandbox } from '../support/sandbox.ts';
import { ClaudeTranscript, CodexTranscript } from '../support/transcripts.mjs';

const GOAL = 'Add discount codes to the cart.\n\nSAVE10 takes 10% off. Never touch legacy.js.';

function limited(workspace = sandbox({ files: { 'web/a.js': '' } })) {
  const source = new ClaudeTranscript(workspace)
    .user(GOAL)
    .plans({ 'Document it': 'in_progress' })
    .says(
      'Decision: codes live in a plain object, because there are few. Redis did not work in the test containers.',
      'tool_use',
    )
    .edits('src/discount.js')
    .runs('npm test', 'not ok 1 - rounds down', 1)
    .hitsLimit()
    .save();
  return { workspace, source };
}

/** A program that records how it was started. */
function standIn(workspace, name, ending = '') {
  const log = join(workspace.base, `${name}.json`);
  const call = "{ args: process.argv.slice(2), cwd: process.cwd(), stdin: fs.readFileSync(0, 'utf8') }";
  workspace.addProgram(
    name,
    `const fs = require('fs'); fs.writeFileSync(${JSON.stringify(log)}, JSON.stringify(${call})); ${ending}`,
  );
  return () => JSON.parse(workspace.read(log));
}

describe('launch', () => {
  test('gives the agent the whole handoff, the arguments after --, and our streams, and returns its exit code', () => {
    const { workspace } = limited();
    const started = standIn(workspace, 'codex', "console.log('from the agent'); process.exit(7);");
    const { status, stdout, stderr } = workspace.mixai(['switch', 'Codex', '--', '-m', 'fast', '--help'], {
      cwd: 'web',
      input: 'typed',
    });
    expect([status, stdout.includes('from the agent')]).toEqual([7, true]);
    expect(stderr).toContain('resumes by itself');
    const body = workspace.read('.mixai/HANDOFF.md').split('\n---\n')[1].trim();
    expect(started()).toEqual({
      args: ['-m', 'fast', '--help', expect.stringContaining(body)],
      cwd: workspace.root,
      stdin: 'typed',
    });
  });

  test('reports a signal as a shell would, and uses the command that this machine configures', () => {
    const { workspace } = limited();
    standIn(workspace, 'my-codex', "process.kill(process.pid, 'SIGTERM');");
    workspace.write({ '.mixai/gateway.config.json': '{"providers": {"codex": {"command": "my-codex"}}}' });
    expect(workspace.mixai(['switch', 'codex']).status).toBe(143);
  });

  test('of an agent that is not installed still writes the checkpoint, and says how to go on', () => {
    const { workspace } = limited();
    const { status, stderr } = workspace.mixai(['switch', 'codex']);
    expect(status).toBe(2);
    expect(stderr).toMatch(/handoff is saved.*not installed[\s\S]*npm install -g @openai\/codex/);
    expect(workspace.json(['handoffs']).handoffs).toHaveLength(1);
  });

  test('without a target or a terminal asks for nothing', () => {
    const { status, stderr } = limited().workspace.mixai(['switch']);
    expect([status, stderr]).toEqual([2, expect.stringContaining('mixai switch ')]);
  });

  test('on Windows passes a batch file one line that points at the file, and a real program all of it', async () => {
    const { workspace } = limited(sandbox({ git: false }));
    const prompt = async () =>
      (await prepareSwitch(projectOf(workspace, { platform: 'win32' }), { to: 'codex' })).plan.launch.args.at(-1);
    workspace.addProgram('codex.cmd', '');
    expect(await prompt()).toMatch(/^[^\n%"&<>|^]*\.mixai\/HANDOFF\.md[^\n%"&<>|^]*$/);
    workspace.addProgram('codex.exe', '');
    expect(await prompt()).toContain('Never touch legacy.js.');
  });
});

describe('--surface desktop', () => {
  test('prints what to paste and copies it', () => {
    const { workspace } = limited();
    const copied = standIn(workspace, process.platform === 'darwin' ? 'pbcopy' : 'xclip');
    const { status, stdout, stderr } = workspace.mixai(['switch', 'codex', '--surface', 'desktop']);
    expect([status, stderr]).toEqual([0, expect.stringContaining('on the clipboard')]);
    expect(copied().stdin).toContain('Never touch legacy.js.');
    expect(stdout).toContain(copied().stdin);
  });

  test('on macOS opens a deep link, which points at the file when the handoff would not fit', async () => {
    const { workspace, source } = limited(sandbox({ name: 'a&b #1' }));
    const [opened, copied] = [standIn(workspace, 'open'), standIn(workspace, 'pbcopy')];
    const project = projectOf(workspace, { platform: 'darwin' });
    const link = async () => new URL((await prepareSwitch(project, { to: 'codex', surface: 'desktop' })).plan.url);
    const url = await link();
    expect([url.protocol, url.searchParams.get('path')]).toEqual(['codex:', workspace.root]);
    expect(url.searchParams.get('prompt')).toContain('Never touch legacy.js.');
    expect([
      await openApp(project.host, requireAgent('codex'), { cwd: workspace.root, url: url.href }),
      await copyToClipboard(project.host, 'text'),
    ]).toEqual([true, true]);
    expect([opened().args, copied().stdin]).toEqual([[url.href], 'text']);

    source.user(`New task: 实现${'折扣码功能。'.repeat(200)}`).save();
    expect((await link()).searchParams.get('prompt')).toMatch(/^[^\n]*HANDOFF\.md[^\n]*$/);
  });
});

test('the source is the newest conversation outside the target, unless another is named', () => {
  const { workspace, source } = limited();
  const older = new CodexTranscript(workspace, { id: 'aaaa-1111' }).user('Fix the login redirect.').save();
  const newer = new CodexTranscript(workspace, { id: 'aaaa-2222' }).user('Fix the search box.').save();
  const sourceOf = (...args) => workspace.json(['switch', ...args, '--no-launch']).session;
  expect([sourceOf('codex'), sourceOf('claude'), sourceOf('claude', '--session', '1111')]).toEqual([
    source.id,
    newer.id,
    older.id,
  ]);
  expect(workspace.mixai(['export', '--session', 'aaaa-']).stderr).toContain('fits 2 conversations');
  expect(workspace.json(['switch', 'codex', '--no-launch', '--to-session', '1111']).launch.args.slice(0, 2)).toEqual([
    'resume',
    older.id,
  ]);
  expect(workspace.json(['export', '--objective', 'Ship it.']).objective).toBe('Ship it.');
});

test("a fork leaves the source and the branch's handoff as they were", () => {
  const { workspace, source } = limited();
  const current = workspace.json(['export']);
  const before = [workspace.read('.mixai/HANDOFF.md'), workspace.read(source.path), workspace.json(['brief']).text];
  const fork = workspace.json(['fork', 'codex', '--no-launch', '--objective', 'Review the discount design.']);
  expect(fork.id).not.toBe(current.id);
  expect([workspace.read('.mixai/HANDOFF.md'), workspace.read(source.path), workspace.json(['brief']).text]).toEqual(
    before,
  );
  expect(workspace.json(['export']).id).toBe(current.id);
  expect(workspace.json(['fork', 'claude', '--from', 'claude', '--no-launch']).launch.args.slice(1)).toEqual([
    '--resume',
    source.id,
    '--fork-session',
  ]);
});

describe('a chain of handoffs', () => {
  const promptFor = (workspace, agent, ...flags) => {
    const result = workspace.json(['switch', agent, '--no-launch', ...flags]);
    return { ...result, prompt: result.launch.args.find((argument) => argument.startsWith('[mixai')) };
  };

  test('keeps the objective, rules and open work, never nests, and returns to the conversation it left', () => {
    const { workspace, source } = limited();
    let last = promptFor(workspace, 'codex');
    const codex = new CodexTranscript(workspace);
    for (let round = 0; round < 2; round++) {
      codex.user(last.prompt).says('Looking.').user('Do not add dependencies.').edits('README.md').says('Done.').save();
      last = promptFor(workspace, 'claude');
      expect(last.launch.args.slice(1)).toEqual(['--resume', source.id]);
      expect(last.userTurns).toEqual(Array(round + 1).fill('Do not add dependencies.'));
      source.user(last.prompt).says('On it.').hitsLimit().save();
      last = promptFor(workspace, 'codex');
    }
    expect(last).toMatchObject({
      objective: GOAL,
      openTodos: [{ text: 'Document it', status: 'in_progress' }],
      filesTouched: ['README.md', 'src/discount.js'],
    });
    const once = [
      '[mixai handoff',
      '## Objective',
      '- Never touch legacy.js.',
      '- Do not add dependencies.',
      'plain object',
      'Redis did not work',
      'not ok 1 - rounds down',
    ];
    expect(once.map((text) => last.prompt.split(text).length - 1)).toEqual(once.map(() => 1));
    expect(last.prompt).not.toContain('Earlier requests');
    expect(promptFor(workspace, 'codex', '--new').launch.args).toHaveLength(1);
    expect(workspace.json(['sessions', '--agent', 'codex']).sessions[0].title).toBe(
      'Handoff: Add discount codes to the cart',
    );
  });

  test('holds when the file is gone, when only a pointer was sent, and when the user just said to continue', () => {
    const { workspace } = limited();
    const { prompt, id } = promptFor(workspace, 'codex');
    for (const opening of [
      `[mixai handoff ${id}] Read the file. [end of mixai handoff]`,
      'continue',
      'Please continue from .mixai/HANDOFF.md',
    ]) {
      new CodexTranscript(workspace).user(opening).says('Done.').save();
      expect(workspace.json(['export']).objective).toBe(GOAL);
    }
    workspace.write({ '.mixai': null });
    new CodexTranscript(workspace)
      .user(`${prompt}\nAlso, never use floats.`)
      .runs('npm test', 'ok')
      .says('Done.')
      .save();
    expect(workspace.json(['export'])).toMatchObject({
      objective: GOAL,
      userTurns: ['Also, never use floats.'],
      failingChecks: [],
    });
    expect(workspace.read('.mixai/HANDOFF.md')).toContain('- Never touch legacy.js.\n- Also, never use floats.');
  });
});

test('status asks each program, and reads limits from the transcripts', () => {
  const { workspace } = limited();
  workspace.addProgram(
    'claude',
    `console.log(process.argv[2] === '--version' ? '2.1.358 (Claude Code)' : '{"loggedIn": true}')`,
  );
  workspace.addProgram('codex', "console.error('Not logged in'); process.exit(1)");
  expect(workspace.json(['status']).agents.slice(0, 2)).toMatchObject([
    {
      id: 'claude',
      installed: true,
      version: '2.1.358',
      auth: 'yes',
      ready: false,
      limitedUntil: '2100-01-01T00:00:00.000Z',
    },
    { id: 'codex', installed: true, auth: 'no', ready: false },
  ]);
  new ClaudeTranscript(workspace, { cwd: '/another/project' })
    .user('hi')
    .hitsLimit()
    .user('hi')
    .says('Back.')
    .save((text) => text.replaceAll('2026-03', '2026-04'));
  expect(workspace.json(['status']).agents[0].ready).toBe(true);
});

test('a brief has the objective, git state and the memory that bears on it, within any budget', () => {
  const { workspace } = limited();
  workspace.json(['export']);
  workspace.write(
    Object.fromEntries(
      Array.from({ length: 80 }, (_, n) => [`.mixai/notes/n${n}.md`, `Logging detail ${n} is written to the console.`]),
    ),
  );
  workspace.write({ '.mixai/notes/old.md': 'Gift cards expire after two years.' });
  const { text } = workspace.json(['brief']);
  for (const part of [GOAL, 'Branch `main`', '- Never touch legacy.js.', 'Document it', 'plain object'])
    expect(text).toContain(part);
  const short = workspace.json(['brief', '--objective', 'Sell gift cards', '--max-chars', '400']).text;
  expect(short).toMatch(/Sell gift cards[\s\S]*Branch `main`[\s\S]*expire after two years[\s\S]*mixai search/);
  expect(short.length).toBeLessThanOrEqual(400);
  expect(workspace.json(['brief', '--max-chars', '30']).text.length).toBeLessThanOrEqual(30);
});
