import { expect, test } from 'vitest';
import { sandbox } from '../support/sandbox.ts';
import { importTwice, skippedFor } from './support.ts';

const BANK = {
  'src/cart.js': 'export const cart = [];\n',
  'memory-bank/flow.png': 'A picture',
  'memory-bank/projectbrief.md': '# Project brief\r\n\r\nA shop for heliotrope seeds.\r\n',
  'memory-bank/systemPatterns.md':
    '# System patterns\n\nSee [the cart](../src/cart.js), [the brief](projectbrief.md#project-brief) and ![flow](flow.png).\n',
  'memory-bank/features/refunds.md':
    '# Refunds\n\nThey undo [the cart](../../src/cart.js); see [why](../projectbrief.md).\n',
  'memory-bank/progress.md': '\n',
};

test('a memory bank becomes pages that are searched and routed to, and whose links still hold', () => {
  const workspace = sandbox({ files: BANK });
  expect(workspace.mixai(['setup', '--dry-run']).stderr).toContain('import memory-bank');

  const report = importTwice(workspace, ['memory-bank']);

  const pages = ['features/refunds.md', 'projectbrief.md', 'systemPatterns.md'];
  expect(report.changes.map(({ path }) => path)).toEqual(pages.map((name) => `.mixai/context/memory-bank/${name}`));
  expect(skippedFor(report, 'no text')).toEqual(['progress.md']);
  expect(workspace.read('.mixai/context/memory-bank/systemPatterns.md')).toContain(
    '[the cart](../../../src/cart.js), [the brief](projectbrief.md#project-brief) and ![flow](../../../memory-bank/flow.png)',
  );
  expect(workspace.json(['check'])).toMatchObject({ filesChecked: 3, issues: [] });
  expect(workspace.mixai(['memory', 'search', 'heliotrope']).stdout).toContain('projectbrief');
  expect(workspace.mixai(['route', 'change the architecture']).stdout).toContain('systemPatterns.md');
});

test('a page that was edited here is kept, and a project without a bank is told so', () => {
  const workspace = sandbox({ files: BANK });
  workspace.json(['import', 'memory-bank', 'memory-bank']);
  workspace.write({ '.mixai/context/memory-bank/projectbrief.md': '# Brief\n\nBulbs too.\n' });
  expect(skippedFor(workspace.json(['import', 'memory-bank']), 'another version')).toEqual(['projectbrief.md']);
  expect(workspace.read('.mixai/context/memory-bank/projectbrief.md')).toContain('Bulbs too.');
  expect(workspace.mixai(['import', 'memory-bank', 'src']).stderr).toContain('Found no memory bank');
});
