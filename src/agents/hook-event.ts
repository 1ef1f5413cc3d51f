import { withoutPrivateDeep } from '../secrets/index.ts';
import type { Host } from '../util/index.ts';
import type { Agent } from './agent.ts';
import type { HookPayload, Hooks, WantedHook } from './hooks.ts';
import { asString, type Json } from './reading/json.ts';
import { AGENTS } from './registry.ts';

export interface HookEvent extends HookPayload {
  /** The agent that sent the event. */
  agent: Agent;
  /** The agent under whose name the hook was registered. */
  channel: string;
  session: string;
  hooks: Hooks;
  hook: WantedHook;
}

/** Every agent passes this much context whole. Past it Claude Code gives only a preview, and Codex cuts the middle. */
export const MAX_CONTEXT_BYTES = 10_000;

const lettersOf = (name: string): string => name.toLowerCase().replace(/[^a-z]/g, '');

/** A payload as an event of the agent that really sent it. Undefined when it is none that mixai wants. */
export async function readHookEvent(
  host: Host,
  addressee: Agent,
  payload: Json,
  givenName?: string,
): Promise<HookEvent | undefined> {
  const agent = AGENTS.find(({ sentHook }) => sentHook?.(payload, host.env)) ?? addressee;
  const hooks = await agent.hooks?.();
  if (!hooks) return undefined;
  const stated = asString(payload.hook_event_name ?? payload.hookEventName) ?? givenName;
  const wanted = lettersOf(hooks.nameOf?.(payload, stated) ?? stated ?? '');
  const hook =
    hooks.events.find(({ name }) => lettersOf(name) === wanted) ??
    hooks.events.find(({ kind }) => lettersOf(kind) === wanted);
  const said = hook && withoutPrivateDeep(hooks.parse(payload, hook, host));
  return said && { ...said, session: said.session || 'unnamed', agent, channel: addressee.id, hooks, hook };
}
