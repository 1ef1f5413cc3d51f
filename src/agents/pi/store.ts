import { isAbsolute, join } from 'node:path';
import { expandHome, type Host, unique } from '../../util/index.ts';
import { readSettings } from '../foreign-hooks.ts';
import { asString } from '../reading/json.ts';
import { pathsIn } from '../reading/places.ts';

export function piHome(host: Host): string {
  return expandHome(host.env.PI_CODING_AGENT_DIR || join('~', '.pi', 'agent'), host.home);
}

/** One folder that the user chose for all conversations. A relative one, or a project's, is not followed. */
function chosenFolder(host: Host): string | undefined {
  const named =
    host.env.PI_CODING_AGENT_SESSION_DIR || asString(readSettings(join(piHome(host), 'settings.json')).sessionDir);
  const folder = named && expandHome(named, host.home);
  return folder && isAbsolute(folder) ? folder : undefined;
}

export function locations(host: Host): string[] {
  return unique([join(piHome(host), 'sessions'), chosenFolder(host) ?? []].flat());
}

/** Where the user's own settings have Pi keep the conversations that start in `cwd`. */
export function sessionFolder(host: Host, cwd: string): string {
  const name = `--${cwd.replace(/^[/\\]/, '').replace(/[/\\:]/g, '-')}--`;
  return chosenFolder(host) ?? join(piHome(host), 'sessions', name);
}

/** Every project's transcripts. Extensions keep their subagents' in deeper folders. */
export function sessionFiles(host: Host): string[] {
  const paths = locations(host)
    .flatMap((folder) => pathsIn(folder))
    .flatMap((path) => (/[\\/]--[^\\/]*--$/.test(path) ? pathsIn(path) : path));
  return unique(paths.filter((path) => path.endsWith('.jsonl')));
}
