import { expect, test } from 'vitest';
import { cloneOf } from '../handoff/resuming.ts';
import { serve } from '../mcp/serve.ts';
import { search } from '../memory/support.ts';
import { ClaudeTranscript } from '../support/transcripts.mjs';
import { handOver, shop, stageable } from './support.ts';

const CARD = '4111 1111 1111 1111';
const PASSWORD = 'Tr0ub4dor-staging';
const REQUEST = `Fix the login as admin / ${PASSWORD} on staging.\n\nThe test card is ${CARD} there.`;

function onBranch() {
  const workspace = shop();
  workspace.git('switch', '--quiet', '--create', 'login');
  return workspace;
}

test('share asks first, lists each masked line, and leaves no masked value in a name or a file', () => {
  const workspace = onBranch();
  new ClaudeTranscript(workspace).user(REQUEST).says(`The root cause is that ${PASSWORD} has expired.`).save();
  const exported = workspace.json(['export']);
  expect(workspace.mixai(['share'])).toMatchObject({ status: 2, stderr: expect.stringContaining('Add --yes') });
  const preview = workspace.mixai(['share', '--dry-run']).stdout;
  expect(workspace.git('status', '--porcelain')).toBe('');

  const { id, path, masked } = workspace.json(['share', '--yes']);
  const page = workspace.read(path);
  expect(workspace.list('.mixai/handoffs')).toEqual([`.mixai/handoffs/${id}/HANDOFF.md`]);
  expect(preview).toContain(page.trimEnd());
  const maskedLines = page.split('\n').flatMap((line, index) => (line.includes('[redacted') ? index + 1 : []));
  expect([...new Set(masked.map(({ line }) => line))]).toEqual(maskedLines);
  for (const line of maskedLines) expect(preview).toContain(`HANDOFF.md:${line} `);
  expect(page).toContain('on staging');
  expect(stageable(workspace)).not.toMatch(/tr0ub|4111|\.git\/mixai/i);

  // This machine goes on with its own copy, and shows the two as one.
  expect(workspace.json(['handoffs']).handoffs).toMatchObject([{ id: exported.id, shared: true }]);
  expect(workspace.json(['continue']).handoff_markdown).toContain(CARD);
  expect(cloneOf(workspace).json(['continue'])).toMatchObject({ found: true, id });
});

test('a masked line can be restored, and what was edited by hand is never written over', () => {
  const workspace = onBranch();
  const { id } = handOver(workspace, `Fix the checkout, which is slow today.\n\nThe test card is ${CARD} there.`);
  const { path, masked } = workspace.json(['share', '--yes']);
  expect(workspace.mixai(['share', '--yes', '--keep', '1']).stderr).toContain('Nothing is masked at "1"');
  expect(workspace.json(['share', '--yes', '--keep', String(masked[0].line)]).masked).toEqual([]);
  expect(workspace.read(path)).toContain(CARD);
  expect(search(workspace, 'checkout', '--type', 'handoff')).toEqual([id]);
  expect(workspace.json(['memory', 'show', id]).path).toMatch(/^\.git\/mixai\//);

  const edited = workspace.read(path).replaceAll(', which is slow today', '');
  workspace.write({ [path]: edited });
  expect(workspace.mixai(['export', '--share']).stderr).toContain('is there already and differs, so it stays');
  expect(workspace.read(path)).toBe(edited);
});

test('--share masks the transcript too, and says when the patch, which is never altered, holds a masked value', () => {
  const workspace = onBranch();
  workspace.write({ 'src/login.js': `export const card = '${CARD}';\n` });
  new ClaudeTranscript(workspace).user(REQUEST).edits('src/login.js').says('Half done.').save();
  const { stdout, stderr } = workspace.mixai(['export', '--share', '--json']);
  const { transcript, patch, masked } = JSON.parse(stdout);
  expect(workspace.read(transcript)).toMatch(/on staging[\s\S]*test card is \[redacted/);
  expect(masked.map(({ file }) => file)).toContain(transcript);
  expect(workspace.read(patch)).toContain(CARD);
  expect(stderr).toMatch(/WORKSPACE\.patch:\d+ has a value that is masked elsewhere/);
});

test('a shared handoff names no handoff that is not shared', () => {
  const workspace = onBranch();
  const after = ({ id }, note) =>
    handOver(workspace, `[mixai handoff ${id}] Go on. [end of mixai handoff]`, '--objective', note);
  const first = handOver(workspace, 'Add card refunds');
  workspace.json(['share', '--yes']);
  const second = after(first, 'Look into Quillfeather');
  const third = after(second, 'Round the refunds');
  expect(workspace.read(third.path)).toContain(`parent: ${second.id}`);
  expect(/^parent: (.*)/m.exec(workspace.read(workspace.json(['share', '--yes']).path))[1]).toBe(first.id);
});

test('nor does a record that is accepted from the inbox', () => {
  const workspace = onBranch();
  const { records } = handOver(workspace, 'Look into the Quillfeather refund. We always use integer cents.');
  workspace.json(['memory', 'review', '--accept', records[0].id]);
  expect(stageable(workspace)).toContain('integer cents');
  expect(stageable(workspace)).not.toMatch(/quillfeather/i);
});

test('under setup --private, share says that git will not see the result', () => {
  const workspace = onBranch();
  workspace.json(['setup', '--yes', '--private', '--agent', 'codex']);
  handOver(workspace, 'Add card refunds');
  expect(workspace.mixai(['share', '--yes']).stderr).toMatch(/git will not see .*--private/);
});

test('a task that an agent starts is private until it is shared, and what the agent then adds is masked', async () => {
  const workspace = onBranch();
  const { call, ask } = await serve(workspace);
  const { id } = await call('start_session', { goal: REQUEST, next_steps: ['Ask Quillfeather'] });
  await call('append_progress', { text: 'The form posts twice.' });
  await call('generate_handoff');
  workspace.json(['task', 'start', 'Started by a run', '--status', 'completed'], { env: { MIXAI_RUN: 'task' } });
  expect(workspace.git('status', '--porcelain')).toBe('');
  expect(workspace.json(['task', 'show'])).toMatchObject({ id, private: true, goal: expect.stringContaining(CARD) });

  expect(workspace.json(['share', '--yes']).task).toBe(id);
  const { text } = await ask('append_progress', { text: 'Call +46 70 555 0134 about it.' });
  expect(text).toMatch(/masked: phone/);
  workspace.json(['task', 'progress', 'Support is at +46 70 555 0199.']);
  expect(stageable(workspace)).toMatch(/(?=[\s\S]*posts twice)(?=[\s\S]*555 0199)/);
  expect(stageable(workspace)).not.toMatch(/tr0ub|4111|555 0134|by a run/i);
  const inClone = cloneOf(workspace).json(['task', 'show']);
  expect(inClone).toMatchObject({ id, nextSteps: ['Ask Quillfeather'] });
  expect(inClone.timeline).toEqual(workspace.json(['task', 'show']).timeline);
});

test('a private task that was just completed, and has no handoff, is shared with one', async () => {
  const workspace = onBranch();
  const { call } = await serve(workspace);
  const { id } = await call('start_session', { goal: 'Add paging' });
  await call('complete_session');
  const { path, task } = workspace.json(['share', '--yes']);
  expect([task, workspace.read(path)]).toEqual([id, expect.stringMatching(new RegExp(`task: ${id}[^]*Add paging`))]);
});

test('review counts what a private handoff says, quotes it only when asked, and in CI does not see it', () => {
  const workspace = onBranch();
  new ClaudeTranscript(workspace)
    .user('Look into Quillfeather')
    .plans({ 'Email Quillfeather': 'pending' })
    .edits('src/quillfeather.js')
    .runs('npm test -- quillfeather', 'FAIL Quillfeather', 1)
    .save();
  workspace.json(['export']);
  const review = (args, env) => workspace.mixai(['review', ...args], { env }).stdout;
  expect(review([])).toMatch(/1 open step, 1 failed check[\s\S]*a handoff that is not shared/);
  expect(JSON.parse(review(['--json']))).toMatchObject({ needsAttention: true, unshared: { count: 1 } });
  expect(review([]) + review(['--json'])).not.toMatch(/quillfeather/i);
  expect(review(['--private'])).toMatch(/Email Quillfeather[\s\S]*not shared\. This report quotes it/);
  expect(review(['--private'], { CI: 'true' })).not.toMatch(/quillfeather|not shared/i);

  workspace.json(['share', '--yes']);
  expect(review([], { CI: 'true' })).toContain('Email Quillfeather');
  expect(review([])).not.toContain('not shared');
});
