import { rmSync } from 'node:fs';
import type { Agent, ImportedConversation, NativeConversation, NativeMessage } from '../../agents/index.ts';
import { localPath, type Project } from '../../project/index.ts';
import { redact, scrub } from '../../secrets/index.ts';
import { readMachineSettings } from '../../settings/index.ts';
import { clip, createFile, OWNER_ONLY, oneLine, renderTemplate, replaceFile, stripControls } from '../../util/index.ts';
import type { Checkpoint } from '../checkpoint.ts';
import { listConversations } from '../conversations.ts';
import type { LaunchPlan } from '../launch.ts';
import { findProgram, type Program, programVersion, runBriefly } from '../programs.ts';
import type { Replay } from './replay.ts';

export interface NativeOptions {
  target: Agent;
  checkpoint: Checkpoint;
  /** The first message, with the handoff. */
  opening: string;
  replay: Replay;
  extraArgs: string[];
}

export interface NativeLaunch {
  plan: LaunchPlan;
  /** Undefined when the agent names it only as it starts. */
  session?: string;
  /** The agent opens the conversation, but the user must type the next message. */
  waitsForUser: boolean;
  /** Undoes the launch of an agent that failed to start. Returns false, and changes nothing, if it began to work. */
  withdraw(): Promise<boolean>;
}

const IMPORT_TIMEOUT_MS = 30_000;
const MAX_ERROR_CHARS = 200;

/** Gives the target a new conversation of its own, and works out how to open it. Throws, with the reason, when in doubt. */
export async function resumeNatively(project: Project, options: NativeOptions): Promise<NativeLaunch> {
  const { host } = project;
  const { target, checkpoint, opening, replay, extraArgs } = options;
  const { workplace, result } = checkpoint;
  const native = await target.native?.();
  if (!native) throw new Error('it has no way to take in a conversation');
  if (replay.isEmpty) throw new Error('there is no conversation to give');
  const cwd = workplace.root;
  const program = findProgram(host, readMachineSettings(project), target);
  const now = host.now().getTime();
  const messages = replay.messages(opening).map(({ role, text }, index, all): NativeMessage => {
    // Half of a surrogate pair, which a cut can leave, makes a strict JSON parser refuse the whole line.
    return { role, text: scrub(workplace, text).toWellFormed(), at: new Date(now - all.length + index) };
  });
  const version = async (): Promise<string | undefined> => program.path && programVersion(host, program.path);
  const conversation = await native.describe({ host, cwd, title: result.title, messages, version });
  const planWith = (args: string[]): LaunchPlan => {
    const launch = { command: program.command, args };
    return { surface: 'interactive', cwd, programPath: program.path, launch, byHand: launch };
  };

  if (conversation.by === 'launch') {
    const args = conversation.args(saveForImport(project, result.id, conversation), extraArgs);
    const madeNone = async (): Promise<boolean> =>
      (await listConversations(project, [target])).every(
        ({ updatedAt }) => updatedAt.getTime() < now - messages.length,
      );
    return { plan: planWith(args), waitsForUser: true, withdraw: madeNone };
  }
  const session =
    conversation.by === 'store' ? store(conversation) : await runImport(project, checkpoint, program, conversation);
  const holdsOnlyOurs = async (): Promise<boolean> =>
    (await countUserMessages(project, target, session)) === messages.length / 2;
  const remove = (): void => {
    if (conversation.by === 'store') rmSync(conversation.path, { force: true });
  };
  if (!(await holdsOnlyOurs())) {
    remove();
    throw new Error('the new conversation did not read back as it was written');
  }
  const launch = (conversation.by === 'command' && conversation.launch) || target.launch;
  const prompt = renderTemplate('native-prompt.md').trim();
  const args = launch?.({ prompt, resume: { id: session, fork: false }, extraArgs }) ?? [];
  const withdraw = async (): Promise<boolean> => {
    const isUntouched = await holdsOnlyOurs();
    if (isUntouched) remove();
    return isUntouched;
  };
  return { plan: planWith(args), session, waitsForUser: false, withdraw };
}

function store({ path, content, id }: NativeConversation & { by: 'store' }): string {
  if (!createFile(path, content, OWNER_ONLY)) throw new Error(`${path} already exists`);
  return id;
}

function saveForImport(project: Project, handoff: string, file: { fileName: string; content: string }): string {
  const path = localPath(project, `handoffs/${handoff}/${file.fileName}`);
  replaceFile(path, file.content, OWNER_ONLY);
  return path;
}

async function runImport(
  project: Project,
  { result, workplace }: Checkpoint,
  program: Program,
  conversation: ImportedConversation,
): Promise<string> {
  if (!program.path) throw new Error(`its import needs "${program.command}", which is not on PATH`);
  const file = saveForImport(project, result.id, conversation);
  const { status, output } = await runBriefly(project.host, program.path, conversation.args(file), {
    cwd: conversation.runsInProject ? workplace.root : undefined,
    timeoutMs: IMPORT_TIMEOUT_MS,
  });
  rmSync(file, { force: true });
  const id = status === 0 ? conversation.readId(output) : undefined;
  if (id) return id;
  if (status === null) throw new Error('its import did not finish');
  const said = clip(oneLine(redact(stripControls(output))), MAX_ERROR_CHARS);
  throw new Error(`its import ${status === 0 ? 'named no conversation' : 'failed'}${said && ` ("${said}")`}`);
}

async function countUserMessages(project: Project, agent: Agent, id: string): Promise<number> {
  const conversation = (await listConversations(project, [agent])).find((listed) => listed.id === id);
  let count = 0;
  if (!conversation) return count;
  await (await agent.transcripts?.())?.read(project.host, conversation, ({ kind }) => {
    if (kind === 'user') count++;
  });
  return count;
}
