// Fetches Windows' own Node, then runs the tests under Wine with loopback as the only network. Arguments go to vitest.
import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { withoutNetwork } from '../support/network.mjs';
import { CHECKOUT } from '../support/workspace.mjs';
import { NODE_FOLDER, NODE_VERSION } from './wine.mjs';

const run = ([program, ...args], options) =>
  spawnSync(program, args, { cwd: CHECKOUT, stdio: 'inherit', timeout: 600_000, ...options }).status ?? 1;

function fail(message) {
  console.error(message);
  process.exit(1);
}

if (run(['wine', '--version'], { stdio: 'ignore' }) !== 0)
  fail(
    'These tests need Wine on x86-64 Linux. On Debian: apt-get install --no-install-recommends wine wine64 iproute2',
  );
if (!existsSync(join(NODE_FOLDER, 'node.exe'))) {
  const source = ['--platform', 'win-64', '--channel', 'conda-forge', `nodejs=${NODE_VERSION}`];
  if (run(['micromamba', 'create', '--yes', '--quiet', '--prefix', NODE_FOLDER, ...source]) !== 0)
    fail(`These tests need Node for Windows. Install micromamba, or unpack Node's win-x64 zip into ${NODE_FOLDER}.`);
}
const vitest = [
  process.execPath,
  join(CHECKOUT, 'node_modules/vitest/vitest.mjs'),
  'run',
  '--project',
  'windows',
  '--maxConcurrency=3',
];
process.exitCode = run(withoutNetwork([...vitest, ...process.argv.slice(2)]));
