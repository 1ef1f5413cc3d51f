import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { type Host, renderTemplate } from '../../util/index.ts';
import type { Conversation } from '../conversation.ts';
import type { Permission } from '../permissions/permission.ts';
import { hasFlag } from '../reading/flags.ts';
import { asDate, asObject, asString, type Json, readObject } from '../reading/json.ts';
import { type AgentReport, type Permissions, RESUME_FILE, type RelayLaunch, type RelayRequest } from '../relay.ts';
import { configsOf, inlineConfig, majorOf, packagedVersion } from './config.ts';
import { failureOf } from './errors.ts';
import { readRules } from './guards.ts';
import { storeInUse } from './store.ts';
import { OPENCODE, type Variant } from './variant.ts';

/**
 * OpenCode sleeps through a limit, and one database holds every session, so a plugin for this start tells of both.
 * Version 1 drops its prompt when it opens a session, so there the plugin sends that too.
 */
export function followByPlugin(variant: Variant, { host, folder, resume }: RelayRequest, isOld: boolean): RelayLaunch {
  const [config, key] = [inlineConfig(variant, host), isOld ? 'plugin' : 'plugins'];
  const sendsPrompt = isOld && resume?.prompt !== undefined;
  const plugins = [config[key] ?? [], pathToFileURL(join(folder, 'plugin')).href].flat();
  return {
    env: { [`${variant.prefix}_CONFIG_CONTENT`]: JSON.stringify({ ...config, [key]: plugins }) },
    files: {
      'plugin/package.json': JSON.stringify({ name: 'mixai-relay', type: 'module', main: 'index.js' }),
      'plugin/index.js': renderTemplate('opencode-relay-plugin.js'),
      ...(sendsPrompt && { [RESUME_FILE]: JSON.stringify(resume) }),
    },
    sendsPrompt,
    look({ ids }): AgentReport | undefined {
      const path = ids.map((id) => join(folder, `${id}.json`)).find((one) => existsSync(one));
      const noted = path && readObject(path);
      if (!noted) return undefined;
      const [session, at, retryAt] = [asString(noted.session), asDate(noted.at), asDate(noted.retryAt)];
      const { reason, message, resetsAt = retryAt } = failureOf(asObject(noted.error), at?.getTime());
      const isLimit = at && reason === 'usage_limit';
      return { session, failure: isLimit ? { endedBy: reason, message, resetsAt, retryAt, at } : false };
    },
  };
}

export const conversationFlags = ['-c', '--continue', '-s', '--session', '--prompt'];

export async function prepare(request: RelayRequest): Promise<RelayLaunch> {
  const { args } = request;
  if (hasFlag(args, '--server')) return {};
  const isOld = majorOf(packagedVersion(request.program) ?? (await request.ask(['--version'])).output) === 1;
  return {
    // The background service would go on with the work when the limit resets, beside the next agent.
    args: isOld || hasFlag(args, '--standalone') ? args : [...args, '--standalone'],
    ...followByPlugin(OPENCODE, request, isOld),
  };
}

export const reopen = (session: string, args: string[]): string[] => [...args, '--session', session];

export const canResume = (host: Host, { path }: Conversation): boolean => path === storeInUse(OPENCODE, host);

export const permissions = (host: Host, cwd: string, args: string[]): Permissions =>
  permissionsIn(configsOf(OPENCODE, host, cwd), args);

/** The configuration that outranks the others comes first. */
export function permissionsIn(configs: Json[], args: string[]): Permissions {
  const rules = configs.toReversed().flatMap(readRules);
  const isFree = (kind: Permission['kind']): boolean => {
    const decision = rules.findLast((rule) => rule.kind === kind && rule.pattern === '*')?.decision;
    return decision !== 'deny' && (decision !== 'ask' || hasFlag(args, '--auto'));
  };
  return {
    freedom: isFree('command') ? 'anything' : isFree('edit') ? 'edits' : 'asks',
    denied: rules.filter(({ decision }) => decision === 'deny'),
  };
}
