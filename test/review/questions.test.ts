import { expect, test } from 'vitest';
import { sandbox } from '../support/sandbox.ts';

const fn = (name, body) => `export function ${name}(order) {\n  ${body}\n}\n`;

test('review asks about a line whose code was rewritten, and sync puts the question to an agent', () => {
  const workspace = sandbox();
  const lines = [
    '`retryPayment` tries three times, and then gives up.',
    '`formatTotal` always rounds down to whole cents.',
    'See `retryPayment`.',
  ];
  const page = (last) => `${[...lines, last].join('\n\n')}\n`;
  workspace.write({
    'AGENTS.md': page('`sendReceipt` mails the buyer at once, every time.'),
    'src/pay.js': fn('retryPayment', 'for (let attempt = 0; attempt < 3; attempt++) charge(order.card, order.total);'),
    'src/total.js': fn('formatTotal', 'return Math.floor(order.total);'),
    'src/mail.js': fn('sendReceipt', 'mail(order.buyer);'),
  });
  workspace.commit('Start');
  const queued = 'return backgroundQueue.schedule({ exponentialBackoff: true, unlimited: true, payload: order });';
  workspace.write({
    'AGENTS.md': page('`sendReceipt` puts the mail in a queue for later.'),
    'src/pay.js': fn('retryPayment', queued),
    'src/total.js': fn('formatTotal', 'return Math.floor(\n    order.total,\n  );'),
    'src/mail.js': fn('sendReceipt', queued),
  });
  workspace.commit('Queue the work');

  const review = workspace.json(['review', '--since', 'HEAD~1']);
  expect(review.drift).toMatchObject({ issues: [], questions: [{ file: 'AGENTS.md', line: 1 }] });
  expect(review.needsAttention).toBe(false);
  expect(workspace.mixai(['review', '--since', 'HEAD~1']).stdout).toMatch(/AGENTS.md:1.*retryPayment in src\/pay.js/);
  const { prompts, passed } = workspace.json(['sync', '--since', 'HEAD~1', '--no-launch']);
  expect(prompts).toMatchObject([{ file: 'AGENTS.md', prompt: expect.stringContaining('tries three times') }]);
  expect(passed).toBe(true);
});
