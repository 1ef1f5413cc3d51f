// The fixture is a run of the real Kilo 7.7.7 with a mock model, cut down to the columns that are read.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { requireAgent } from '../../src/agents/index.ts';
import { createDatabase } from '../support/database.ts';
import { projectOf, sandbox } from '../support/sandbox.ts';
import { exported, listOn } from '../support/stores.ts';
import { CHECKOUT } from '../support/workspace.mjs';

test("its database is read as Kilo's, and not as OpenCode's", async () => {
  const workspace = sandbox();
  const dump = readFileSync(join(CHECKOUT, 'test/fixtures/kilo/run.sql'), 'utf8');
  const path = join(workspace.home, '.local/share/kilo/kilo.db');
  createDatabase(path, dump.replaceAll('/home/dev/demo-shop', workspace.root));
  const result = exported(workspace);
  expect(result).toMatchObject({
    from: 'kilo',
    userTurns: ['Add discount codes to the cart. Never touch src/legacy.js.'],
    filesTouched: ['src/discount.js'],
    endedBy: 'completed',
  });
  expect(result.handoff).toContain('**Failed** (exit 1): `node --test');
  expect(await listOn(workspace, 'opencode')).toEqual([]);
  expect(await listOn(workspace, 'kilo', { env: { XDG_DATA_HOME: workspace.root, KILO_DB: path } })).toHaveLength(1);
});

test('the relay knows that it asks before commands, unless its settings allow them', async () => {
  const workspace = sandbox({ git: false });
  const { permissions } = await requireAgent('kilo').relay();
  const now = () => permissions(projectOf(workspace).host, workspace.root, []);
  expect(now()).toEqual({ freedom: 'edits', denied: [] });
  workspace.write({ '.kilo/kilo.json': '{"permission": {"bash": {"*": "allow", "rm *": "deny"}}}' });
  expect(now()).toMatchObject({ freedom: 'anything', denied: [{ kind: 'command', pattern: 'rm *' }] });
});
