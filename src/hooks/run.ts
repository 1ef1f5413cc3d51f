import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import {
  type HookEvent,
  type HookReply,
  RELAY_VARIABLE,
  readHookEvent,
  requireAgent,
  takeNoteRequest,
} from '../agents/index.ts';
import { locateProject, openProject } from '../project/index.ts';
import { NewerFormatError } from '../settings/index.ts';
import { logHookProblem } from '../upkeep/index.ts';
import { errorMessage, type Host, oneLine, processHost, stripControls } from '../util/index.ts';
import { handleHook } from './handle.ts';
import { readPayload } from './input.ts';

const complaints = new Set<string>();

/** Writes a warning to stderr. Agents may show it to the user, and it may quote any file. */
function complain(message: string): void {
  if (complaints.size === 0) process.stderr.on('error', () => {});
  if (!complaints.has(message)) process.stderr.write(`mixai hook: ${oneLine(stripControls(message))}\n`);
  complaints.add(message);
}

/** Unknown flags are ignored, since a teammate's newer release may have registered the hook. */
function parseArguments(args: string[]): { words: string[]; cwd?: string } {
  const spread = args.flatMap((arg) => (arg.startsWith('--cwd=') ? ['--cwd', arg.slice('--cwd='.length)] : arg));
  const flagAt = spread.indexOf('--cwd');
  const rest = flagAt < 0 ? spread : spread.toSpliced(flagAt, 2);
  return { words: rest.filter((arg) => !arg.startsWith('-')), cwd: flagAt < 0 ? undefined : spread[flagAt + 1] };
}

/** Passes on a relay's request that the agent write down where it is. */
function withNoteRequest({ env }: Host, { hook, session }: HookEvent, reply: HookReply): HookReply {
  const folder = hook.takesContext && env[RELAY_VARIABLE];
  const request = folder && takeNoteRequest(folder, session);
  return request ? { ...reply, context: [request, reply.context].filter(Boolean).join('\n\n') } : reply;
}

async function replyTo(host: Host, event: HookEvent): Promise<HookReply> {
  try {
    const project = openProject(host);
    const reply = withNoteRequest(host, event, event.isMidTurn ? {} : await handleHook(project, event));
    if (!event.hook.contextExpires) return reply;
    return (await import('./replay.ts')).withEarlierContext(project, event, reply);
  } catch (error) {
    // Commands tell the user to update. A hook would do so at every step, and must not write to that store.
    if (!(error instanceof NewerFormatError)) logHookProblem(locateProject(host), event, error);
    return {};
  }
}

/**
 * Answers one event, given the arguments after `mixai hook`. It never fails: any other exit code steers an agent.
 * `beforeTurn` is called for any event but a tool's, which does too little to gain from it.
 */
export async function runHook(args: string[], beforeTurn: () => void): Promise<void> {
  try {
    const { words, cwd } = parseArguments(args);
    const [agent = '', name] = words;
    const host = processHost(complain);
    const addressee = requireAgent(agent);
    const payload = await readPayload();
    if (!payload) return complain("Expected the agent's JSON payload on stdin.");
    const event = await readHookEvent(host, addressee, payload, name);
    if (!event) return;
    if (event.hook.kind !== 'tool') beforeTurn();
    const folder = resolve(host.cwd, cwd ?? (event.cwd && existsSync(event.cwd) ? event.cwd : '.'));
    const reply = host.env.MIXAI_HOOKS === 'off' ? {} : await replyTo({ ...host, cwd: folder }, event);
    const answer = event.hooks.answer(reply, event.hook);
    if (answer) process.stdout.on('error', () => {}).write(`${JSON.stringify(answer)}\n`);
  } catch (error) {
    complain(errorMessage(error));
  }
}
