import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { findRepository } from '../../git/index.ts';
import { unique } from '../../util/index.ts';
import { hasForeignHooks, jsonFilesIn, leavesProject, readSettings } from '../foreign-hooks.ts';
import type { HeadlessRequest } from '../headless.ts';
import { cannotBeHeld, isAtLeast, requireNoManagedHooks, systemFolder } from '../read-only.ts';
import { copilotHome } from './store.ts';

const PROJECT_SETTINGS = ['.github/copilot', '.claude'].flatMap((folder) =>
  ['settings.json', 'settings.local.json'].map((name) => join(folder, name)),
);

/** Older versions also run hooks from `config.json`, which may hold the login and so is never read. */
const IGNORES_CONFIG_HOOKS = '1.0.93';

function pluginFiles(folder: string): string[] {
  const names = existsSync(folder) ? readdirSync(folder, { recursive: true, encoding: 'utf8' }) : [];
  return names.flatMap((name) => (/(?:^|[\\/])(?:hooks|plugin)\.json$/.test(name) ? join(folder, name) : []));
}

/**
 * No flag or variable turns its hooks off for one run, and with `disableAllHooks` set they still ran.
 * A project's count whether or not the folder is trusted, because the file that says so may hold the login.
 */
export async function requireNoHooks(request: HeadlessRequest): Promise<void> {
  const { host, cwd, ask } = request;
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
  if (found) throw cannotBeHeld('Copilot CLI', `the hooks in ${found}`);

  // https://docs.github.com/en/copilot/reference/hooks-reference
  const system = systemFolder(host, { linux: '/etc/github-copilot', win32: 'GitHub/Copilot' });
  await requireNoManagedHooks(request, 'Copilot CLI', {
    files: [...jsonFilesIn(join(system, 'policy.d')), join(system, 'managed-settings.json')],
    registryKeys: ['HKLM\\Software\\Policies\\GitHub\\Copilot'],
  });
  const config = join(home, 'config.json');
  if (!existsSync(config) || isAtLeast((await ask(['--version'])).output, IGNORES_CONFIG_HOOKS)) return;
  const next = `Update it to ${IGNORES_CONFIG_HOOKS} or later, use another agent, or pass --write.`;
  throw cannotBeHeld(
    `Copilot CLI before ${IGNORES_CONFIG_HOOKS}`,
    `any hooks in ${config}, which mixai does not read`,
    next,
  );
}
