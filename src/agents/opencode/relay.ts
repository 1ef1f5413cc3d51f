import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { type Host, isObject, readText, renderTemplate } from '../../util/index.ts';
import { asDate, asObject, asObjects, asString, parseObject, stringOf } from '../reading/json.ts';
import { denyRule, hasFlag, withoutFlags } from '../reading/permissions.ts';
import type { Permissions, RelayLaunch, RelayRequest, Sighting } from '../relay.ts';
import { configsOf, inlineConfig, majorOf, packagedVersion } from './config.ts';
import { failureOf } from './errors.ts';

/** OpenCode sleeps through a limit, and one database holds every session, so a plugin for this start tells of both. */
export function followByPlugin(folder: string): Required<Pick<RelayLaunch, 'files' | 'look'>> & { url: string } {
  return {
    url: pathToFileURL(join(folder, 'plugin')).href,
    files: {
      'plugin/package.json': JSON.stringify({ name: 'mixai-relay', type: 'module', main: 'index.js' }),
      'plugin/index.js': renderTemplate('opencode-relay-plugin.js'),
    },
    look({ ids }): Sighting | undefined {
      const path = ids.map((id) => join(folder, `${id}.json`)).find((one) => existsSync(one));
      const noted = path && parseObject(readText(path) ?? '');
      if (!noted) return undefined;
      const [session, at, retryAt] = [asString(noted.session), asDate(noted.at), asDate(noted.retryAt)];
      const { reason, message, resetsAt = retryAt } = failureOf(asObject(noted.error), at?.getTime());
      const isLimit = at && reason === 'usage_limit';
      return { session, failure: isLimit ? { endedBy: reason, message, resetsAt, retryAt, at } : false };
    },
  };
}

export async function prepare({
  host,
  program,
  args: given,
  isFirst,
  folder,
  ask,
}: RelayRequest): Promise<RelayLaunch> {
  const args = isFirst ? given : withoutFlags(given, '-c', '--continue', '-s', '--session', '--prompt');
  if (hasFlag(args, '--server')) return { args };
  const isOld = majorOf(packagedVersion(program) ?? (await ask(['--version'])).output) === 1;
  const { url, files, look } = followByPlugin(folder);
  const config = inlineConfig(host);
  const key = isOld ? 'plugin' : 'plugins';
  return {
    // The background service would go on with the work when the limit resets, beside the next agent.
    args: isOld || hasFlag(args, '--standalone') ? args : [...args, '--standalone'],
    env: { OPENCODE_CONFIG_CONTENT: JSON.stringify({ ...config, [key]: [config[key] ?? [], url].flat() }) },
    files,
    look,
  };
}

export const reopen = (session: string, args: string[]): string[] => [...args, '--session', session];

export function permissions(host: Host, cwd: string, args: string[]): Permissions {
  // Version 1 maps a tool to an effect, or to patterns with one each. Version 2 also takes a list.
  const rules = configsOf(host, cwd)
    .toReversed()
    .flatMap(({ permission, permissions: list }) => [
      ...Object.entries(isObject(permission) ? permission : { '*': permission }).flatMap(([action, value]) =>
        Object.entries(isObject(value) ? value : { '*': value }).map(([resource, effect]) => ({
          action,
          resource,
          effect,
        })),
      ),
      ...asObjects(list),
    ]);
  const isFree = (tool: RegExp): boolean => {
    const rule = rules.findLast(
      ({ action, resource, effect }) => effect && resource === '*' && tool.test(stringOf(action)),
    );
    return rule?.effect !== 'deny' && (rule?.effect !== 'ask' || hasFlag(args, '--auto'));
  };
  return {
    freedom: isFree(/^(?:\*|bash|shell)$/) ? 'anything' : isFree(/^(?:\*|edit)$/) ? 'edits' : 'asks',
    denied: rules.flatMap(({ action, resource, effect }) =>
      effect === 'deny' ? denyRule(stringOf(action), resource === '*' ? '' : stringOf(resource)) : [],
    ),
  };
}
