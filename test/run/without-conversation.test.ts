import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { sandbox } from '../support/sandbox.ts';
import { claudeAtLimit, claudeTranscript, replyRow, userRow, withAgents } from './support.ts';

const NOTE = 'Finish the discount codes. Never touch src/legacy.js.';

function midWork() {
  const workspace = sandbox({ files: { 'src/cart.js': 'old\n' } });
  workspace.json(['memory', 'add', 'Discount codes are upper case', '--type', 'decision']);
  workspace.write({ 'src/cart.js': 'new\n' });
  return workspace;
}

describe('a source that cannot be read', () => {
  test('still gives a checkpoint from git state, memory and the note, and says why', () => {
    const workspace = midWork();
    const args = ['switch', 'codex', '--from', 'claude-desktop', '--note', NOTE, '--no-launch', '--json'];
    const { status, stdout, stderr } = workspace.mixai(args);
    expect(status).toBe(0);
    expect(stderr).toContain('Claude Desktop keeps no transcript of its chats');
    const result = JSON.parse(stdout);
    expect(result).toMatchObject({
      from: 'claude-desktop',
      objective: NOTE,
      filesTouched: ['src/cart.js'],
      userTurns: [],
    });
    for (const expected of ['keeps no transcript', '- Never touch src/legacy.js.', '`src/cart.js`', 'are upper case'])
      expect(result.launch.args.at(-1)).toContain(expected);
    expect(workspace.read(result.path)).not.toContain('in the middle of its turn');
  });

  test('needs no note when its store is damaged, and keeps the aim of the last handoff', () => {
    const workspace = midWork();
    workspace.json(['export', '--objective', 'Add discount codes']);
    workspace.write({ [join(workspace.home, '.local/share/opencode/opencode.db')]: 'not a database'.repeat(100) });
    expect(workspace.json(['export', '--from', 'opencode'])).toMatchObject({
      from: 'opencode',
      objective: 'Add discount codes',
      unread: expect.stringMatching(/No conversation could be read.*opencode\.db/),
    });
  });
});

test('a readable store with no conversation is an error, unless there is something to hand over', () => {
  const workspace = midWork();
  expect(workspace.mixai(['export'])).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/\.claude\/projects.*--note/s),
  });
  expect(workspace.mixai(['export', '--note', NOTE, '--session', 'abc']).status).toBe(2);
  expect(workspace.json(['handoffs']).total).toBe(0);
  expect(workspace.mixai(['export', '--note', NOTE]).stdout).toMatch(
    /From +git state and memory, with no conversation/,
  );
});

test('a handoff with no conversation keeps and names no transcript', () => {
  const workspace = midWork();
  const withPatch = workspace.json(['export', '--note', NOTE, '--share']);
  expect(withPatch.transcript).toBeUndefined();
  expect(workspace.list(`.mixai/handoffs/${withPatch.id}`)).toHaveLength(2);
  expect(workspace.read(withPatch.path)).toContain('\n---\n\nWORKSPACE.patch stays on ');

  workspace.commit('Finish the cart');
  const bare = workspace.json(['export', '--note', 'Now the checkout.']);
  expect(workspace.read(bare.path)).not.toMatch(/TRANSCRIPT|on the machine that wrote this/);
  expect(workspace.mixai(['continue']).stdout).toContain('Now the checkout.');
});

describe('switch with no target and no terminal', () => {
  test('names a ready agent, and the limited one that it passed over', () => {
    const workspace = withAgents({ claude: claudeAtLimit() });
    workspace.json(['run', '--provider', 'claude', 'Go']);
    const { status, stderr } = workspace.mixai(['switch']);
    expect(status).toBe(2);
    expect(stderr).toMatch(/Claude Code: limited until .*\nCodex can take it: mixai switch codex\n$/);
  });

  test("does not propose the work's own agent", () => {
    const workspace = withAgents({ codex: null });
    workspace.write(claudeTranscript(workspace, 'one', [userRow('Add codes'), replyRow('a')]));
    expect(workspace.mixai(['switch']).stderr).toContain('No other agent is ready.');
  });
});
