import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { sandbox } from '../support/sandbox.ts';
import { exported } from '../support/stores.ts';
import { CHECKOUT } from '../support/workspace.mjs';

const REQUEST = 'Add discount codes to the cart. Never touch src/legacy.js.';
const CAPTURE = readFileSync(join(CHECKOUT, 'test/fixtures/pi/usage-limit.jsonl'), 'utf8');
const LAST = JSON.parse(CAPTURE.trim().split('\n').at(-1));

function withSession(text) {
  const workspace = sandbox();
  const path = join(workspace.home, '.pi/agent/sessions/--shop--/session.jsonl');
  workspace.write({ [path]: text.replaceAll('/home/dev/demo-shop', workspace.root) });
  return workspace;
}

const entry = (id, parentId, message) =>
  `${JSON.stringify({ type: 'message', id, parentId, timestamp: LAST.timestamp, message })}\n`;

test('a capture of the real agent, saved with a byte order mark and CRLF, has its work and its limit', () => {
  const workspace = withSession(`\uFEFF${CAPTURE.replaceAll('\n', '\r\n')}`);
  const result = exported(workspace);
  expect(result).toMatchObject({ objective: REQUEST, filesTouched: ['src/discount.js'], endedBy: 'usage_limit' });
  expect(result.handoff).toContain('**Failed** (exit 1): `node --test test/missing.test.js`');
  expect(result.stderr).not.toContain('Skipped');
});

test('a branch that was left, the body of a skill, a hidden command and a damaged line cost nothing else', () => {
  const skill = '<skill name="tidy" location="/s/SKILL.md">\nAlways use zebras.\n</skill>\n\nthe cart';
  const more = [
    entry('a', LAST.id, { role: 'user', content: 'Rewrite it in Rust.' }),
    entry('b', LAST.id, { role: 'user', content: skill }),
    '{"type":"message","id":"c","parentId":"b","mess\n',
    entry('d', 'c', { role: 'bashExecution', command: 'cat diary', output: '', exitCode: 0, excludeFromContext: true }),
    entry('e', 'd', { role: 'assistant', content: [{ type: 'text', text: 'It is tidy.' }], stopReason: 'stop' }),
  ];
  const workspace = withSession(CAPTURE + more.join(''));
  const result = exported(workspace);
  expect(result).toMatchObject({ filesTouched: ['src/discount.js'], endedBy: 'completed' });
  const transcript = workspace.read(result.transcript);
  for (const kept of [REQUEST, '/skill:tidy the cart', 'It is tidy.']) expect(transcript).toContain(kept);
  expect(transcript).not.toMatch(/Rust|zebras|diary/);
  expect(result.stderr).toContain('Skipped 1 torn or damaged line');
});
