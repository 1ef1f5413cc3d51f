import { test } from 'vitest';
import * as memory from '../../src/memory/index.ts';
import { UserError } from '../../src/util/index.ts';
import { expectSameAsOfficialServer } from '../support/official-graph.ts';
import { projectOf, sandbox } from '../support/sandbox.ts';

const OPERATIONS = new Map(Object.entries(memory));

function toolsOf(project) {
  return async ({ name, arguments: input }) => {
    const operation = OPERATIONS.get(name.replace(/_(.)/, (_, letter) => letter.toUpperCase()));
    try {
      return { structuredContent: await operation(project, input) };
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      return { isError: true, content: [{ type: 'text', text: error.problem }] };
    }
  };
}

test('random calls give what the official server gives', async () => {
  await expectSameAsOfficialServer(toolsOf(projectOf(sandbox({ git: false }))), { seed: 1 });
});

test('the order holds when the clock stands still or runs backwards', async () => {
  let calls = 0;
  const now = () => new Date(Date.UTC(2026, 0, 1) - (calls++ % 3) * 1000);
  await expectSameAsOfficialServer(toolsOf(projectOf(sandbox({ git: false }), { now })), { seed: 3, calls: 100 });
});
