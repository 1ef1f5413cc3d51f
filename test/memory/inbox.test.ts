import { expect, test } from 'vitest';
import { addToInbox, INBOX_LIMIT, listRecords, reviewInbox, saveForAgent, saveRecord } from '../../src/memory/index.ts';
import { projectOf, sandbox } from '../support/sandbox.ts';
import { ClaudeTranscript } from '../support/transcripts.mjs';
import { daysAgo } from './support.ts';

function staged(workspace) {
  workspace.git('add', '-A');
  return workspace.git('diff', '--cached', '--', '.', ':!.mixai/handoffs');
}

function talkedIn() {
  const workspace = sandbox({ files: { README: '' } });
  const { id } = new ClaudeTranscript(workspace)
    .user('Fix the refund. We always use integer cents. Never email Quillfeather directly. Never run the e2e suite.')
    .says("I'll use the review workflow instead of a quick look, because the change is large.")
    .says('I chose zod over yup because it infers types.')
    .save();
  return { workspace, source: `claude:${id}` };
}

test.each([[['export']], [['setup', '--yes']]])('%j proposes, says who spoke, and stages none of it', (command) => {
  const { workspace, source } = talkedIn();
  workspace.json(command);
  const { inbox } = workspace.json(['memory', 'review']);
  expect(inbox.map(({ by, title }) => `${by}: ${title}`).sort()).toEqual([
    'claude: I chose zod over yup',
    'user: Never email Quillfeather directly',
    'user: Never run the e2e suite',
    'user: We always use integer cents',
  ]);
  expect(inbox.map((proposal) => proposal.conversation ?? proposal.source)).toEqual(Array(4).fill(source));
  expect(staged(workspace)).not.toMatch(/cents|quillfeather|e2e|zod/i);
  expect(workspace.mixai(['memory', 'search', 'cents', '--type', 'record']).stdout).toContain(
    'a proposal, not reviewed',
  );
  expect(workspace.mixai(['doctor']).stdout).toContain('4 proposals to review');
  expect(workspace.json(['dashboard']).inbox).toBe(4);
});

test('a proposal is kept for the team, for oneself or in other words, and is not proposed again', () => {
  const { workspace } = talkedIn();
  workspace.json(['export']);
  const { inbox } = workspace.json(['memory', 'review']);
  const accept = (word, ...flags) =>
    workspace.json(['memory', 'review', '--accept', inbox.find(({ body }) => body.includes(word)).id, ...flags]);
  expect(accept('cents').accepted).toMatchObject([{ place: 'shared' }]);
  expect(accept('e2e', '--local').accepted).toMatchObject([{ place: 'local' }]);
  expect(workspace.mixai(['memory', 'review', '--text', 'Words']).status).toBe(2);
  expect(accept('Quill', '--text', 'Support writes to customers').accepted).toMatchObject([{ type: 'constraint' }]);
  expect(staged(workspace)).toMatch(/^(?=.*integer cents)(?=.*Support writes)(?!.*(?:quillfeather|e2e))/is);
  workspace.json(['memory', 'reindex']);
  expect(workspace.json(['memory', 'review']).inbox).toMatchObject([{ title: 'I chose zod over yup' }]);
});

test("accepting does not publish the words in a handoff's id", () => {
  const workspace = sandbox({ files: { '.mixai/config.json': '{}' } });
  const project = projectOf(workspace);
  addToInbox(project, [{ text: 'Totals are in cents', source: '2026-01-05-quillfeather-refund-k3x9' }]);
  reviewInbox(project, { accept: [reviewInbox(project).inbox[0].id] });
  expect(staged(workspace)).toMatch(/^(?=.*Totals are in cents)(?!.*quillfeather)/s);
});

test("an agent's save that may hold a credential waits in the inbox, and replaces nothing meanwhile", async () => {
  const workspace = sandbox({ files: { README: '' } });
  const project = projectOf(workspace);
  const { id } = await saveRecord(project, { text: 'Staging has no login' });
  const facts = ['The db password is Tr0ub4dor-x93Qz'];
  await saveForAgent(project, { text: 'Staging needs a login', facts, supersedes: [id], by: 'codex' });
  await saveForAgent(project, { text: 'The password is SHA-256 hashed with a salt', by: 'codex' });
  expect(project.host.warnings).toContainEqual(expect.stringContaining('in the private inbox'));
  expect(staged(workspace)).toMatch(/^(?=.*SHA-256 hashed)(?!.*(?:Tr0ub4dor|needs a login))/s);
  expect(listRecords(project).find((record) => record.id === id).supersededBy).toBeUndefined();
  expect(workspace.mixai(['memory', 'review']).stdout).toMatch(/Saved by codex.*It would replace/s);
});

test('a new record is not compared with a proposal, and never names one', async () => {
  const workspace = sandbox({ files: { README: '' } });
  const project = projectOf(workspace);
  const held = await saveForAgent(project, { text: 'The staging db password is Tr0ub4dor-x93Qz' });
  const text = 'The staging db password is in the vault';
  expect((await saveForAgent(project, { text: `${text}.` })).similar).toEqual([]);
  await saveForAgent(project, { text, supersedes: [held.id] });
  expect(staged(workspace)).toMatch(/^(?=.*in the vault)(?!.*tr0ub4dor)/is);
});

test("a full inbox drops the agents' oldest proposals, and never what was imported or is the user's", () => {
  const project = projectOf(sandbox({ files: { '.mixai/config.json': '{}' } }));
  const aged = (text, days, fields) => ({
    text,
    date: new Date(daysAgo(days)),
    by: 'codex',
    source: 'codex:a',
    ...fields,
  });
  addToInbox(project, [
    aged('Imported', 900, { source: 'memorix:7' }),
    aged('My rule', 900, { by: 'user' }),
    ...Array.from({ length: INBOX_LIMIT }, (_, number) => aged(`Remark ${number}`, 800 - number)),
  ]);
  const titles = reviewInbox(project).inbox.map(({ title }) => title);
  expect(titles).toHaveLength(INBOX_LIMIT);
  expect(titles.slice(0, 3).sort()).toEqual(['Imported', 'My rule', 'Remark 2']);
});
