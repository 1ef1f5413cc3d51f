// npm's `prepare` step: builds dist/, also inside the temporary clone of `npm install -g git+URL`.
import { execFileSync } from 'node:child_process';
import { existsSync, lstatSync, mkdirSync, realpathSync, unlinkSync } from 'node:fs';
import { join } from 'node:path';

// npm's inner install inherits global mode, so it skips the build tools.
function installBuildTools() {
  const flags = ['--global=false', '--location=project', '--prefix', '.', '--include=dev', '--ignore-scripts'];
  execFileSync(process.execPath, [process.env.npm_execpath, 'ci', ...flags], { stdio: ['ignore', 2, 2] });
}

// It also links the global package to the clone, which it then deletes. An empty folder lets npm unpack there instead.
function replaceLinkToTemporaryClone() {
  const { npm_config_global: isGlobal, npm_config_global_prefix: prefix, _PACOTE_NO_PREPARE_: fromGit } = process.env;
  if (isGlobal !== 'true' || !fromGit || !prefix) return;
  const installed = join(prefix, process.platform === 'win32' ? '' : 'lib', 'node_modules', 'mixai');
  if (!existsSync(installed) || !lstatSync(installed).isSymbolicLink()) return;
  if (realpathSync(installed) !== realpathSync('.')) return;
  unlinkSync(installed);
  mkdirSync(installed);
}

if (!existsSync('node_modules/esbuild') || !existsSync('node_modules/rolldown')) installBuildTools();
replaceLinkToTemporaryClone();
await import('./build.mjs');
