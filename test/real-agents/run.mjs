// Installs the pinned agents, then runs their tests with loopback as the only network. Arguments go to vitest.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { dirname, join } from 'node:path';
import { withoutNetwork } from '../support/network.mjs';
import { CHECKOUT } from '../support/workspace.mjs';
import { installNode24, RELEASES, releaseFolder } from './releases.mjs';

async function run([program, ...args], options) {
  const [status] = await once(spawn(program, args, { stdio: 'inherit', ...options }), 'exit').catch(() => []);
  return status ?? 1;
}

async function install(name) {
  const { spec, installScript } = RELEASES[name];
  const folder = releaseFolder(name);
  if (existsSync(join(folder, 'installed'))) return;
  console.log(`Installing ${spec}`);
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, 'package.json'), '{"private":true}\n');
  const flags = ['--prefix', folder, '--ignore-scripts', '--no-audit', '--no-fund', '--no-package-lock'];
  if ((await run(['npm', 'install', ...flags, spec])) !== 0) throw new Error(`${spec} did not install.`);
  if (installScript) {
    const script = join(folder, 'node_modules', installScript);
    const env = { HOME: folder, PATH: `${dirname(process.execPath)}:/usr/bin:/bin` };
    if ((await run(withoutNetwork([process.execPath, script]), { cwd: dirname(script), env })) !== 0)
      throw new Error(`${spec} did not install.`);
  }
  writeFileSync(join(folder, 'installed'), '');
}

await Promise.all([installNode24(), ...Object.keys(RELEASES).map(install)]);
const vitest = [process.execPath, join(CHECKOUT, 'node_modules/vitest/vitest.mjs'), 'run', '--project', 'agents'];
// The agents often sleep before a retry, and a further worker uses that time.
const env = { VITEST_MAX_WORKERS: String(availableParallelism() + 1), ...process.env };
process.exitCode = await run(withoutNetwork([...vitest, ...process.argv.slice(2)]), { cwd: CHECKOUT, env });
