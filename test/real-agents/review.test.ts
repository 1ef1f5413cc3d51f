import { expect, test } from 'vitest';
import { conversation, inboxOf, shop } from '../hooks/support.ts';
import { CLI } from '../support/workspace.mjs';
import { openTerminal } from './terminal.ts';

test('memory review asks about each proposal, and what was decided before Ctrl-C stands', async () => {
  const workspace = shop();
  const chat = conversation(workspace);
  for (const rule of ['Always round prices down.', 'Never log card numbers.', 'Always sort imports by name.'])
    await chat.prompt(rule);
  const terminal = openTerminal(workspace, [process.execPath, CLI, 'memory', 'review']);
  await terminal.waitFor('Proposal 1 of 3');
  terminal.press('Down', 'Down', 'Down', 'Enter');
  await terminal.waitFor('In your words');
  terminal.press('BSpace', ', to the cent.', 'Enter');
  await terminal.waitFor('Decide later');
  terminal.press('Down', 'Enter');
  await terminal.waitFor('Proposal 2 of 3');
  terminal.press('Up', 'Up', 'Enter');
  await terminal.waitFor('Proposal 3 of 3');
  terminal.press('C-c');
  await terminal.waitFor('[exit 130]');
  expect(workspace.list('.mixai/decisions')).toEqual([expect.stringContaining('always-round-prices-down-to-the-cent')]);
  expect(inboxOf(workspace)).toMatchObject([{ title: 'Always sort imports by name' }]);
});
