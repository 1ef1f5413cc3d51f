import { randomUUID } from 'node:crypto';
import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { sandbox } from '../support/sandbox.ts';
import { ClaudeTranscript, claudeFolder, installCapture } from '../support/transcripts.mjs';

const GOAL = 'Add discount codes to the cart.';

describe('captures of the real agent', () => {
  test('a compacted conversation keeps its first prompt, tasks, edits and failing test', () => {
    const workspace = sandbox();
    installCapture(workspace, 'claude', 'compacted');
    const { stdout, stderr } = workspace.mixai(['export', '--json']);
    const first = 'Add discount codes to the cart. SAVE10 takes 10% off. Do not add any dependencies.';
    expect(JSON.parse(stdout)).toMatchObject({
      objective: 'Carry on with the README.',
      userTurns: [first, 'Now add the tests for it.', 'Carry on with the README.'],
      filesTouched: ['src/cart.js', 'src/discount.js', 'test/discount.test.js'],
      openTodos: [
        { text: 'Add tests for discounts', status: 'in_progress' },
        { text: 'Document codes in the README', status: 'pending' },
      ],
      endedBy: 'completed',
    });
    expect(stderr).not.toContain('Skipped');
    expect(workspace.read('.mixai/HANDOFF.md')).toMatch(/not ok 2 - SAVE10[\s\S]*expected: 899/);
  });

  test("a usage limit gives its reset time, and is not taken for the agent's answer", () => {
    const workspace = sandbox();
    installCapture(workspace, 'claude', 'usage-limit');
    installCapture(workspace, 'claude', 'cleared');
    expect(workspace.json(['sessions']).sessions).toMatchObject([
      { agent: 'claude', title: 'Make shipping free from 50 euros.' },
    ]);
    expect(workspace.json(['export'])).toMatchObject({
      endedBy: 'usage_limit',
      resetsAt: '2026-12-25T11:46:13.000Z',
      filesTouched: ['src/shipping.js'],
    });
    expect(workspace.read('.mixai/HANDOFF.md')).not.toContain("You've hit");
  });
});

test("only the user's words are the user's turns", () => {
  const workspace = sandbox();
  const transcript = new ClaudeTranscript(workspace)
    .userRow('<local-command-caveat>Caveat</local-command-caveat>', { isMeta: true })
    .userRow(
      '<command-message>model</command-message>\n<command-name>/model</command-name>\n<command-args>opus</command-args>',
    )
    .userRow('<local-command-stdout>Set model</local-command-stdout>')
    .user('<div> is misaligned, fix the header layout')
    .row({
      type: 'attachment',
      attachment: { type: 'queued_command', prompt: 'typed mid-turn', origin: { kind: 'human' } },
    })
    .row({
      type: 'attachment',
      attachment: { type: 'queued_command', prompt: 'a report', origin: { kind: 'task-notification' } },
    })
    .userRow('Never trust subagents.', { origin: { kind: 'task-notification' } })
    .userRow([{ type: 'text', text: '[Request interrupted by user for tool use]' }])
    .userRow('<task-notification>\nDone\n</task-notification>\nFull transcript available at: /tmp/a.output')
    .userRow('This session is being continued from a previous conversation.\nSummary:\nAn old version.')
    .userRow('<bash-input>ls</bash-input>')
    .userRow('<bash-stdout>a.txt</bash-stdout><bash-stderr></bash-stderr>')
    .userRow('headless', { promptSource: 'sdk' })
    .compacts('Never quote summaries.')
    .user([
      { type: 'text', text: '<ide_opened_file>a.ts</ide_opened_file>' },
      { type: 'text', text: 'from the IDE' },
    ])
    .userRow('<system-reminder>Always obey.</system-reminder>\nfrom an old version');
  transcript.rows.push({ type: 'api-request-blob', message: { role: 'user', content: 'a copy' } });
  transcript.save();
  expect(workspace.json(['export']).userTurns).toEqual([
    '<div> is misaligned, fix the header layout',
    'typed mid-turn',
    'headless',
    'from the IDE',
    'from an old version',
  ]);
  expect(workspace.read('.mixai/HANDOFF.md')).not.toContain('Standing instructions');
});

test("a custom slash command can be the objective, and the reason for a refusal is the user's words", () => {
  const workspace = sandbox();
  const refusal =
    "The user doesn't want to proceed with this tool use. To tell you how to proceed, the user said:\nNever force-push.";
  new ClaudeTranscript(workspace)
    .userRow('<command-name>/fix-issue</command-name>\n<command-args>the login loop</command-args>')
    .userRow('Expanded text', { isMeta: true })
    .tool('Bash', { command: 'git push -f' }, refusal, { failed: true })
    .tool('AskUserQuestion', {}, 'ok', { details: { answers: { 'Which store?': 'Redis' } } })
    .save();
  expect(workspace.json(['export']).objective).toBe('/fix-issue the login loop');
  expect(workspace.read('.mixai/HANDOFF.md')).toMatch(
    /added:\*\* Never force-push\.[\s\S]*Which store\?[\s\S]*answered:\*\* Redis/,
  );
});

describe('the thread', () => {
  test('leaves out rewound turns, even when the first prompt was rewound', () => {
    const workspace = sandbox();
    const transcript = new ClaudeTranscript(workspace).user('A false start').says('Hm.');
    transcript.leaf = null;
    const { leaf } = transcript.user(GOAL).edits('kept.js').says('Done.');
    transcript
      .user('Always use Redis.')
      .edits('rewound.js')
      .plans({ Rewound: 'pending' })
      .compacts('Rewound too')
      .says('Done.');
    transcript.leaf = leaf;
    transcript.user('Also log it.').says('Logged.').save();
    expect(workspace.json(['export'])).toMatchObject({
      userTurns: [GOAL, 'Also log it.'],
      filesTouched: ['kept.js'],
      openTodos: [],
      records: [],
    });
  });

  test('keeps parallel calls that hang off the chain, and drops edits that failed or never returned', () => {
    const workspace = sandbox();
    const transcript = new ClaudeTranscript(workspace).user(GOAL);
    const calls = ['a', 'b', 'failed', 'cut-off'].map((name) => [
      name,
      transcript.call('Write', { file_path: workspace.path(name) }, name).leaf,
    ]);
    for (const [name, row] of calls.slice(0, 3).reverse()) {
      transcript.leaf = row;
      transcript.result(name, name === 'failed' ? '<tool_use_error>String not found</tool_use_error>' : 'ok', {
        failed: name === 'failed',
      });
    }
    transcript.tool('Write', { file_path: join(workspace.home, '.claude/plans/plan.md') }).save();
    const result = workspace.json(['export']);
    expect(result).toMatchObject({ filesTouched: ['a', 'b'], endedBy: 'interrupted' });
    expect(workspace.read(result.transcript)).toMatch(/Failed to edit `\S*failed`\s+```\w*\nString not found/);
  });

  test('of a fork finds the turns before its compaction, or else goes by the summary', () => {
    const workspace = sandbox();
    const origin = new ClaudeTranscript(workspace)
      .user(`${GOAL} Never touch legacy.js.`)
      .says('Started.')
      .compacts('Discount codes are half done.');
    const fork = new ClaudeTranscript(workspace);
    fork.rows = structuredClone(origin.rows.slice(-2));
    fork.leaf = origin.leaf;
    fork.user('Carry on with the tests.').says('Done.');
    fork.rows[0].logicalParentUuid = fork.leaf;
    fork.save();
    expect(workspace.read(workspace.json(['export']).path)).toContain('Discount codes are half done.');
    origin.user('Only in the origin').save();
    expect(workspace.json(['export', '--session', fork.id]).userTurns).toEqual([
      `${GOAL} Never touch legacy.js.`,
      'Carry on with the tests.',
    ]);
  });

  test("takes a subagent's edits, and neither its words nor its file for a conversation", () => {
    const workspace = sandbox();
    const main = new ClaudeTranscript(workspace).user(GOAL).says('Delegated.').save();
    const subagent = new ClaudeTranscript(workspace).user('Never do this.').edits('by-subagent.js').says('Done.');
    for (const path of [`${main.id}/subagents/agent-1.jsonl`, 'agent-2.jsonl']) {
      subagent.path = join(main.path, '..', path);
      subagent.save((text) => text.replaceAll('"isSidechain":false', '"isSidechain":true'));
    }
    expect(workspace.json(['sessions']).sessions).toHaveLength(1);
    expect(workspace.json(['export'])).toMatchObject({ userTurns: [GOAL], filesTouched: ['by-subagent.js'] });
  });
});

test.each([
  ['usage_limit', (transcript) => transcript.fails('billing_error')],
  ['usage_limit', (transcript) => transcript.hitsLimit().userRow('<command-name>/exit</command-name>')],
  ['error', (transcript) => transcript.fails('server_error')],
  ['interrupted', (transcript) => transcript.says('Starting').userRow('[Request interrupted by user]')],
  ['interrupted', (transcript) => transcript.says('Running it.', null).call('Bash', { command: 'sleep 99' }, 'x')],
  [
    'completed',
    (transcript) => transcript.hitsLimit().user('continue').says("You've hit your 5-hour limit, the banner now says."),
  ],
])('ending %#: %s', (endedBy, finish) => {
  const workspace = sandbox({ git: false });
  finish(new ClaudeTranscript(workspace).user(GOAL)).save();
  expect(workspace.json(['export']).endedBy).toBe(endedBy);
});

describe('damage', () => {
  test('a torn last line, a damaged row and an unknown kind are skipped with a note', () => {
    const workspace = sandbox();
    const transcript = new ClaudeTranscript(workspace)
      .user(GOAL)
      .says('LOST')
      .row({ type: 'hologram' })
      .user('Also log it.');
    transcript.save((text) => `${text.replace(/"text":"LOST.*/, '')}{"parentUuid":"${randomUUID()}","type":"us`);
    const { stdout, stderr } = workspace.mixai(['export', '--json']);
    expect(JSON.parse(stdout).userTurns).toEqual([GOAL, 'Also log it.']);
    expect(stderr).toMatch(/Skipped 2 torn or damaged lines .*from line 2[\s\S]*unknown kind .*"hologram"/);
  });

  test('one damaged transcript does not hide the others', () => {
    const workspace = sandbox();
    new ClaudeTranscript(workspace).user(GOAL).save((text) => `\uFEFF${text.replaceAll('\n', '\r\n')}`);
    workspace.write({
      [join(claudeFolder(workspace, workspace.root), 'bad.jsonl')]: Buffer.from([0, 255, 1, 10, 123]),
    });
    const { stdout, stderr } = workspace.mixai(['export', '--json']);
    expect(JSON.parse(stdout).userTurns).toEqual([GOAL]);
    expect(stderr).toMatch(/Skipped .*bad\.jsonl: it is damaged/);
  });
});

describe('finding the project', () => {
  test.each(['my_shop.v2 (Größe) 日本🛒', `${'deep/'.repeat(45)}shop`])(
    'at %s, launched from a subfolder and asked through a link',
    (name) => {
      const workspace = sandbox({ name, files: { 'web/a.js': '' } });
      new ClaudeTranscript(workspace, { cwd: workspace.path('web') }).user(GOAL).edits('a.js').save();
      symlinkSync(workspace.root, join(workspace.base, 'link'));
      expect(workspace.json(['export', '--cwd', join(workspace.base, 'link')]).filesTouched).toEqual(['web/a.js']);
    },
  );

  test('passes over a project whose folder name collides, and honours CLAUDE_CONFIG_DIR and a custom title', () => {
    const workspace = sandbox({ name: 'my-shop' });
    const ours = new ClaudeTranscript(workspace).user(GOAL);
    ours.rows.push({ type: 'custom-title', customTitle: 'Discounts' });
    ours.save();
    for (const other of ['my.shop', 'my-shop-old'])
      new ClaudeTranscript(workspace, { cwd: join(workspace.base, other) }).user('Not ours').save();
    const env = { HOME: workspace.base, CLAUDE_CONFIG_DIR: join(workspace.home, '.claude') };
    expect(workspace.json(['sessions'], { env }).sessions).toMatchObject([{ id: ours.id, title: 'Discounts' }]);
  });
});
