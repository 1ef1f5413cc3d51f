// The fixtures are the messages of two sessions of the real Cline 3.0.76, with a mock model and a plugin's context.
import { expect, test } from 'vitest';
import { requireAgent } from '../../src/agents/index.ts';
import { STORES } from '../inputs/stores.ts';
import { sandbox } from '../support/sandbox.ts';
import { exported } from '../support/stores.ts';

function withSession(name, ...later) {
  const workspace = sandbox();
  const { records, save } = STORES.find(([agent, format]) => agent === 'cline' && format === name)[2](workspace);
  save([...records, ...later]);
  return workspace;
}

const said = (text) => ({ role: 'user', content: [{ type: 'text', text }] });

test('a session gives its prompt, edits, checks and tokens', () => {
  const workspace = withSession('completed');
  const result = exported(workspace);
  expect(result).toMatchObject({
    from: 'cline',
    userTurns: ['Add discount codes to the cart.'],
    filesTouched: ['src/discount.js'],
    endedBy: 'completed',
  });
  expect(result.handoff).toMatch(/Failed\*\* \(exit 254\).*npm test/);
  expect(result.handoff).not.toContain('CTX_');
  expect(workspace.json(['memory', 'spend', '--sessions']).total).toMatchObject({
    inputTokens: 2100,
    cacheReadTokens: 900,
  });
});

test('a stored error ends the turn at a limit', () => {
  expect(exported(withSession('usage-limit'))).toMatchObject({
    objective: 'Add tax to the cart.',
    endedBy: 'usage_limit',
  });
});

test("what Cline says in the user's name is no request", () => {
  const workspace = withSession(
    'completed',
    said('[SYSTEM] This run is not complete until you call one of these terminal completion tools: submit_and_exit.'),
    said(
      '<user_input mode="act">The user approved switching to act mode. Continue with the approved plan now.</user_input>',
    ),
    said('<user_input mode="plan"><mode_notice>The user switched.</mode_notice>\nNow plan the refunds.</user_input>'),
  );
  expect(exported(workspace).userTurns).toEqual(['Add discount codes to the cart.', 'Now plan the refunds.']);
});

test('a handoff names no file in a form that Cline would attach', () => {
  const args = requireAgent('cline').launch({
    prompt: 'See @keys.txt, (@./.env), @"~/a b" and a@b.org',
    extraArgs: [],
  });
  expect(args).toEqual(['--tui', '--', String.raw`See \@keys.txt, (@\./.env), \@\"~/a b" and a@b.org`]);
});

test.each([
  ['cline', 'linux', 'word '.repeat(30_000)],
  ['cline.exe', 'win32', 'word '.repeat(7000)],
  ['cline.cmd', 'win32', 'Two\nlines'],
])('%s on %s is passed over for a task that would not reach it whole', async (program, platform, prompt) => {
  const { prepare } = await requireAgent('cline').headless();
  await expect(prepare({ host: { platform }, program, prompt })).rejects.toThrow('does not fit');
});
