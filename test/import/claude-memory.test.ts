import { join } from 'node:path';
import { expect, test } from 'vitest';
import { sandbox } from '../support/sandbox.ts';
import { ClaudeTranscript, claudeFolder } from '../support/transcripts.mjs';
import { importTwice, recordsOf, skippedFor } from './support.ts';

const TOKEN = `ghp_${'a1B2c3D4e'.repeat(4)}`;
const NOTES = {
  'MEMORY.md': [
    '# Memory\n\n- [Real database](feedback_db.md) — no mocks\n',
    `## Deploys\n\nStaging sleeps at night. Wake it with ${TOKEN}.\n\n### Waking\n\nIt takes a minute.\n`,
    '## Totals\n\nThey are computed in `src/totals.js`. See [the rule](feedback_db.md).\n',
  ].join('\n'),
  'feedback_db.md':
    '---\r\nname: real-db\r\ndescription: Tests: use a real database\r\nmetadata:\r\n  type: feedback\r\n---\r\n\r\nA mock hid a broken migration.\r\n',
};

function withNotes(workspace, notes = NOTES) {
  const folder = join(claudeFolder(workspace, workspace.root), 'memory');
  workspace.write(Object.fromEntries(Object.entries(notes).map(([name, text]) => [join(folder, name), text])));
  return folder;
}

test('each note waits in the inbox, scrubbed, and nothing reaches git', () => {
  const workspace = sandbox();
  withNotes(workspace, { ...NOTES, 'broken.md': Buffer.from('Caf\xe9', 'latin1') });

  const report = importTwice(workspace, ['claude-memory']);

  expect(report.records.map(({ type, title, place }) => [type, title, place])).toEqual([
    ['discovery', 'Deploys', 'inbox'],
    ['discovery', 'Totals', 'inbox'],
    ['preference', 'Tests: use a real database', 'inbox'],
  ]);
  expect(skippedFor(report, 'UTF-8')).toEqual(['broken.md']);
  const deploys = workspace.read(report.records[0].path);
  expect(deploys).toContain('It takes a minute.');
  expect(deploys).not.toContain(TOKEN);
  expect(workspace.git('status', '--porcelain')).toBe('');

  workspace.json(['memory', 'review', '--accept', report.records[2].id]);
  workspace.json(['memory', 'review', '--reject', report.records[0].id]);
  workspace.json(['import', 'claude-memory']);
  expect(
    recordsOf(workspace)
      .map(({ title, place }) => `${place} ${title}`)
      .sort(),
  ).toEqual(['inbox Totals', 'shared Tests: use a real database']);
});

test("the notes of another project whose folder has the same name are not this one's", () => {
  const workspace = sandbox({ name: 'shop-api' });
  withNotes(workspace);
  new ClaudeTranscript(workspace, { cwd: workspace.path('../shop/api') }).user('Add a route').says('Done.').save();
  expect(workspace.mixai(['import', 'claude-memory']).stderr).toContain('no notes on this project');
});

test("the user's settings can move the notes, and a repository's cannot", () => {
  const workspace = sandbox();
  const setting = JSON.stringify({ autoMemoryDirectory: '~/notes' });
  workspace.write({ [join(workspace.home, 'notes/a.md')]: 'Prices are in cents.\n', '.claude/settings.json': setting });
  expect(workspace.mixai(['import', 'claude-memory']).status).toBe(2);
  workspace.write({ [join(workspace.home, '.claude/settings.json')]: setting });
  expect(workspace.json(['import', 'claude-memory']).records).toMatchObject([{ title: 'Prices are in cents.' }]);
});

test('check reads the notes when they are named, and neither edits them nor quotes them in a baseline', () => {
  const workspace = sandbox({ files: { 'src/totals.js': 'export const total = (items) => items.length;\n' } });
  const index = NOTES['MEMORY.md'].replace(TOKEN, 'a request');
  const folder = withNotes(workspace, { ...NOTES, 'MEMORY.md': index });
  expect(workspace.json(['check', folder])).toMatchObject({ filesChecked: 2, issues: [] });
  expect(workspace.json(['check', join(folder, 'MEMORY.md')])).toMatchObject({ filesChecked: 1, issues: [] });
  workspace.git('mv', 'src/totals.js', 'src/sums.js');
  workspace.commit('Rename');

  const report = JSON.parse(workspace.mixai(['check', folder, '--fix', '--json']).stdout);

  expect(report.issues).toMatchObject([
    { text: 'src/totals.js', fixable: false, file: expect.stringMatching(/MEMORY\.md$/) },
  ]);
  expect(report.issues[0].message).toContain('src/sums.js');
  expect(workspace.read(join(folder, 'MEMORY.md'))).toBe(index);
  expect(workspace.json(['check', join(folder, 'MEMORY.md'), '--update-baseline']).accepted).toBe(0);
  workspace.write({ [join(workspace.home, 'diary.md')]: 'See `src/totals.js`.\n' });
  for (const name of [join(workspace.home, 'diary.md'), '..'])
    expect(workspace.mixai(['check', name]).stderr).toContain('outside the project');
});
