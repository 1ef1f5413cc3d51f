import { cpSync, existsSync, lstatSync, readdirSync, readFileSync, readlinkSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { CHECKOUT, CLI } from '../support/workspace.mjs';

/** FAULTS=all tries every case where the suite tries a seeded few. That takes minutes. */
export const IS_THOROUGH = process.env.FAULTS === 'all';

/** Runs the CLI on a disk that fails as `fault` says: see faulty-disk.cjs. */
export function onFaultyDisk(workspace, fault, args, options = {}) {
  const preload = join(CHECKOUT, 'test/support/faulty-disk.cjs');
  const env = { FAULT: fault, FAULT_LOG: join(workspace.base, 'calls') };
  return workspace.run(process.execPath, ['--require', preload, CLI, ...args], { ...options, env });
}

const withoutGit = (name) => (name === '.git' ? '.git/mixai' : name);

/** Every file and link under a folder, with its content. Links are not followed, and of `.git` only mixai's folder is taken. */
export function snapshot(folder, prefix = '') {
  const files = {};
  for (const name of readdirSync(folder).map(withoutGit)) {
    const path = join(folder, name);
    const stats = name !== '.git/mixai' || existsSync(path) ? lstatSync(path) : undefined;
    if (!stats) continue;
    if (stats.isDirectory()) Object.assign(files, snapshot(path, `${prefix}${name}/`));
    else files[prefix + name] = stats.isSymbolicLink() ? `-> ${readlinkSync(path)}` : readFileSync(path, 'utf8');
  }
  return files;
}

export const only = (files, isWanted) => Object.fromEntries(Object.entries(files).filter(([path]) => isWanted(path)));

/** Returns a function that puts the project back as it is now. */
export function savepoint(workspace, name = 'savepoint') {
  const copy = join(workspace.base, name);
  const filter = (path) => !/\/\.git\/(?!mixai)/.test(path);
  const options = { filter, recursive: true, verbatimSymlinks: true };
  cpSync(workspace.root, copy, options);
  return () => {
    for (const path of readdirSync(workspace.root).map(withoutGit))
      if (path !== '.git/mixai' || workspace.exists(path)) rmSync(workspace.path(path), { recursive: true });
    cpSync(copy, workspace.root, options);
  };
}

/** The arguments and options that send one event of Claude Code's to the hook. */
export function hookCall(workspace, name, fields = {}) {
  const payload = { session_id: 'one', cwd: workspace.root, hook_event_name: name, ...fields };
  return [['hook', 'claude'], { input: JSON.stringify(payload) }];
}
