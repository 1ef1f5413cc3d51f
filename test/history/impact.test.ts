import { expect, test } from 'vitest';
import { sandbox } from '../support/sandbox.ts';
import { ClaudeTranscript } from '../support/transcripts.mjs';

const LINES = [
  'export function total(items) {',
  '  const sum = items.reduce((all, item) => all + item.cents, 0);',
  '  return roundDown(sum * 1.2);',
  '}',
  "export const CURRENCY = 'EUR';",
  'export const MAX_ITEMS = 200;',
];
const text = (count) => `${LINES.slice(0, count).join('\n')}\n`;

/** Commits the file as it is a moment after the conversation's last row. */
function commitAfter(workspace, transcript, count, file = 'src/cart.js') {
  workspace.write({ [file]: text(count) });
  workspace.commit('Change the cart', new Date(Date.parse(transcript.rows.at(-1).timestamp) + 500).toISOString());
}

function pause(workspace) {
  for (let second = 0; second < 10; second++) new ClaudeTranscript(workspace).says('');
}

test('a line leads to the conversation that wrote it, and says when that is only likely', () => {
  const workspace = sandbox();
  const file_path = workspace.path('src/cart.js');
  const wrote = new ClaudeTranscript(workspace)
    .user('Add tax to the cart total')
    .says('Shall I round?')
    .user('yes')
    .says('Let me write the file:', 'tool_use')
    .tool('Write', { file_path, content: text(4) })
    .says('Done. I used roundDown because the tax office rejects half cents.')
    .save();
  commitAfter(workspace, wrote, 4);
  pause(workspace);
  const untold = new ClaudeTranscript(workspace).user('Price it in euros').edits('src/cart.js').says('Done.').save();
  commitAfter(workspace, untold, 5);
  pause(workspace);
  const repeated = new ClaudeTranscript(workspace)
    .user('Tidy the cart module')
    .tool('Write', { file_path, content: text(5) })
    .says('It was tidy already.')
    .save();
  commitAfter(workspace, repeated, 6);
  workspace.git('mv', 'src/cart.js', 'src/basket.js');
  workspace.commit('Rename');
  const matches = (target) =>
    workspace.json(['impact', target]).conversations.map(({ session, match }) => [session, match]);

  const [author, ...others] = workspace.json(['impact', 'src/basket.js:3:10']).conversations;
  expect(author).toMatchObject({
    agent: 'claude',
    session: wrote.id,
    match: 'wrote',
    request: 'Add tax to the cart total',
    explanation: 'I used roundDown because the tax office rejects half cents.',
  });
  expect(others.map(({ match }) => match)).toEqual(['file', 'file']);
  expect(workspace.mixai(['memory', 'show', author.id]).stdout).toContain('Edited src/cart.js');
  expect(matches('src/basket.js#total')[0]).toEqual([wrote.id, 'wrote']);
  expect(matches('src/basket.js:4')[0]).toEqual([wrote.id, 'likely']);
  expect(matches('src/basket.js:5')[0]).toEqual([untold.id, 'likely']);
  expect(workspace.mixai(['impact', 'src/basket.js:5']).stdout).toContain('likely wrote this code');
  // A person added the last line, in the same commit as the last conversation's edit.
  expect(matches('src/basket.js:6').map(([, match]) => match)).toEqual(['file', 'file', 'file']);
  expect(matches('src').map(([session]) => session)).toEqual([repeated.id, untold.id, wrote.id]);
  expect(workspace.mixai(['impact', 'src/basket.js:7']).stderr).toContain('has 6 lines');
  expect(workspace.git('status', '--porcelain')).toBe('');
});

test('a line that is not committed yet is traced by its text, also in a project without git', () => {
  for (const git of [true, false]) {
    const workspace = sandbox({ git });
    const content = text(4).replaceAll('  ', '\t');
    const input = { file_path: workspace.path('cart.js'), content };
    const { id } = new ClaudeTranscript(workspace).user('Add a total').tool('Write', input).says('Added.').save();
    workspace.write({ 'cart.js': text(4).replaceAll('\n', '\r\n') });
    expect(workspace.json(['impact', 'cart.js:2']).conversations).toMatchObject([{ session: id, match: 'wrote' }]);
  }
});
