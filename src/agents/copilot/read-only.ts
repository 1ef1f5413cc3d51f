import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { findRepository } from '../../git/index.ts';
import { type Host, listFolder, UserError, unique } from '../../util/index.ts';
import { hasForeignHooks, leavesProject, readSettings } from '../foreign-hooks.ts';
import { copilotHome } from './store.ts';

const PROJECT_SETTINGS = ['.github/copilot', '.claude'].flatMap((folder) =>
  ['settings.json', 'settings.local.json'].map((name) => join(folder, name)),
);

const jsonFilesIn = (folder: string): string[] =>
  listFolder(folder).flatMap(({ name }) => (/\.json$/i.test(name) ? join(folder, name) : []));

function pluginFiles(folder: string): string[] {
  const names = existsSync(folder) ? readdirSync(folder, { recursive: true, encoding: 'utf8' }) : [];
  return names.flatMap((name) => (/(?:^|[\\/])(?:hooks|plugin)\.json$/.test(name) ? join(folder, name) : []));
}

/**
 * No flag or variable turns its hooks off for one run, and with `disableAllHooks` set they still ran.
 * A project's count whether or not the folder is trusted, because the file that says so may hold the login.
 */
export function requireNoHooks(host: Host, cwd: string): void {
  const home = copilotHome(host);
  const root = findRepository(cwd)?.root ?? cwd;
  const inProject = unique([cwd, root]).flatMap((folder) => [
    ...PROJECT_SETTINGS.map((name) => join(folder, name)),
    ...jsonFilesIn(join(folder, '.github/hooks')),
  ]);
  const link = inProject.find((path) => leavesProject(root, path));
  const files = [
    join(home, 'settings.json'),
    ...jsonFilesIn(join(home, 'hooks')),
    ...pluginFiles(join(home, 'installed-plugins')),
    ...inProject,
  ];
  const found = link ?? files.find((path) => hasForeignHooks(readSettings(path)));
  if (!found) return;
  throw new UserError(
    `Copilot CLI cannot be held to read-only here: no flag keeps it from running the hooks in ${found}.`,
    'Use another agent, or pass --write.',
  );
}
