// Answers the calls of git-client.cjs with the Linux git, which takes and prints paths here as Git for Windows does.
import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync, renameSync, rmSync, watch, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { systemProgram } from '../support/workspace.mjs';

/** Git for Windows is installed with these. */
const DEFAULTS = ['core.autocrlf=true', 'core.symlinks=false', 'core.fileMode=false', 'core.ignoreCase=true'];
const WINDOWS_PATH = /(?<=^|=|^")([cd]):[\\/][^"\n\0]*/gim;

/** `drives` has the Linux folder of each drive letter. Returns the watcher, to close. */
export function serveGit(folder, drives, home) {
  const toLinux = (text) =>
    text.replace(WINDOWS_PATH, (path, letter) => drives[letter.toUpperCase()] + path.slice(2).replace(/\\+/g, '/'));
  const toWindows = (bytes) =>
    Object.entries(drives).reduce(
      (text, [letter, path]) => text.replaceAll(path, `${letter}:`),
      bytes.toString('latin1'),
    );

  function answer({ args, cwd, env, input }) {
    const own = Object.entries(env).filter(([name]) => /^(?:GIT_|LC_ALL$)/.test(name));
    const alternates = env.GIT_OBJECT_DIRECTORY && join(toLinux(env.GIT_OBJECT_DIRECTORY), 'info/alternates');
    if (alternates) writeFileSync(alternates, toLinux(readFileSync(alternates, 'utf8')));
    const bytes = Buffer.from(input, 'base64');
    const run = spawnSync(systemProgram('git'), [...DEFAULTS.flatMap((one) => ['-c', one]), ...args.map(toLinux)], {
      cwd: toLinux(cwd),
      env: { HOME: home, ...Object.fromEntries(own.map(([name, value]) => [name, toLinux(value)])) },
      input: args.includes('--stdin-paths') ? toLinux(bytes.toString()) : bytes,
      timeout: 30_000,
    });
    const encode = (output) => Buffer.from(toWindows(output), 'latin1').toString('base64');
    return { status: run.status, stdout: encode(run.stdout ?? ''), stderr: encode(run.stderr ?? String(run.error)) };
  }

  return watch(folder, () => {
    for (const name of readdirSync(folder).filter((one) => one.endsWith('.call'))) {
      const path = join(folder, name.replace('.call', ''));
      writeFileSync(path, JSON.stringify(answer(JSON.parse(readFileSync(`${path}.call`, 'utf8')))));
      rmSync(`${path}.call`);
      renameSync(path, `${path}.answer`);
    }
  });
}
