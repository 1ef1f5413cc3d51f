import { readFileSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { prepare } from '../../src/agents/qwen/relay.ts';
import { chatsFolder } from '../../src/agents/qwen/store.ts';
import { hostOf, sandbox } from '../support/sandbox.ts';
import { exported } from '../support/stores.ts';
import { CHECKOUT } from '../support/workspace.mjs';

const REQUEST = 'Add discount codes to the cart. Never touch src/legacy.js.';
const CAPTURE = readFileSync(join(CHECKOUT, 'test/fixtures/qwen/usage-limit.jsonl'), 'utf8');
const FAILURE = JSON.parse(CAPTURE.trim().split('\n').at(-1));

function save(workspace, text) {
  const folder = chatsFolder(hostOf(workspace), workspace.root);
  workspace.write({ [join(folder, 's1.jsonl')]: text.replaceAll('/home/dev/demo-shop', workspace.root) });
  return folder;
}

const line = (record) => `${JSON.stringify(record)}\n`;
const user = (uuid, parentUuid, texts, fields) =>
  line({ uuid, parentUuid, type: 'user', message: { parts: texts.map((text) => ({ text })) }, ...fields });

test('a capture of the real agent, saved with a byte order mark and CRLF, has its work and its limit', () => {
  const workspace = sandbox();
  save(workspace, `\uFEFF${CAPTURE.replaceAll('\n', '\r\n')}`);
  const result = exported(workspace);
  expect(result).toMatchObject({
    objective: REQUEST,
    filesTouched: ['src/discount.js'],
    openTodos: [{ text: 'Document the codes' }],
    endedBy: 'usage_limit',
  });
  expect(result.handoff).toContain('**Failed** (exit 1): `node --test test/missing.test.js`');
  expect(result.handoff).not.toContain('PGID');
});

test('a rewound turn, a notification and what was added to a prompt are not requests', () => {
  const workspace = sandbox();
  const added = [
    '\n--- Content from referenced files ---',
    'zebras',
    '<qwen:user-prompt-submit-context>\nA brief\n</qwen:user-prompt-submit-context>',
  ];
  const more = [
    user('a', FAILURE.uuid, ['Rewrite it in Rust.']),
    line({ uuid: 'b', parentUuid: FAILURE.uuid, type: 'system', subtype: 'rewind' }),
    user('c', 'b', ['The task has finished.'], { subtype: 'notification' }),
    user('d', 'c', ['Now update the README.', ...added]),
  ];
  save(workspace, CAPTURE + more.join(''));
  expect(exported(workspace).userTurns).toEqual([REQUEST, 'Now update the README.']);
});

test('the relay follows its own process, and takes only a limit that has lasted', () => {
  const workspace = sandbox({ git: false });
  const after = (seconds) => new Date(Date.parse(FAILURE.timestamp) + seconds * 1000);
  const folder = save(workspace, CAPTURE);
  function lookAt(seconds, ids = [7]) {
    const host = hostOf(workspace, { now: () => after(seconds) });
    const { look } = prepare({ host, cwd: workspace.root });
    const [status, soon] = [join(folder, 's1.runtime.json'), new Date(Date.now() + 60_000)];
    workspace.write({ [status]: JSON.stringify({ pid: 7, session_id: 's1' }) });
    utimesSync(status, soon, soon);
    return look({ ids });
  }
  expect(lookAt(400, [8])).toBeUndefined();
  expect(lookAt(100)).toMatchObject({ session: 's1', failure: false });
  expect(lookAt(400).failure).toMatchObject({ endedBy: 'usage_limit' });
  save(workspace, CAPTURE + line({ ...FAILURE, timestamp: after(40) }));
  expect(lookAt(41).failure).toMatchObject({ endedBy: 'usage_limit' });
});
