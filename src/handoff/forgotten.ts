import type { ConversationEvent } from '../agents/index.ts';
import { listStoreFolder, type Project, readStoreFile, writeLocalFile } from '../project/index.ts';
import { lazy, shortHash } from '../util/index.ts';
import type { KeptConversation, KeptStep } from './kept.ts';
import type { ConversationKey } from './rolling/journal.ts';

/** A file here marks a conversation as forgotten. Unlike the copies, it survives turning history off. */
const FOLDER = 'forgotten-conversations';
const HASH_CHARS = 12;
const KEY_CHARS = 10;

/** The id of a conversation or a note in search results. Agents' own ids are long, and some start alike. */
export const keyOf = (agent: string, name: string): string => `${agent}-${shortHash(name, KEY_CHARS)}`;

/** A fork repeats its origin's steps with their times. A step with no time could come from any conversation. */
const hashOf = (step: KeptStep | undefined): string => (step?.at ? shortHash(JSON.stringify(step), HASH_CHARS) : '');

export function forgottenKeys(project: Project): Set<string> {
  return new Set(listStoreFolder(project, `local/${FOLDER}`).map(({ name }) => name));
}

export function isForgotten(project: Project, { agent, session }: ConversationKey): boolean {
  const keys = forgottenKeys(project);
  // Every hook asks, and a hash would load node:crypto.
  return keys.size > 0 && keys.has(keyOf(agent, session));
}

const marksIn = (project: Project, key: string): string[] =>
  readStoreFile(project, `local/${FOLDER}/${key}`)?.split('\n') ?? [];

/** The hooks' log shortens steps in its own way, so there a turn is known by the time of its prompt. */
const promptTimeOf = (step: ConversationEvent): string => (step.kind === 'user' && step.at) || '';

/** The marker file holds a hash of each step and the time of each prompt, by which a fork is recognised. */
export function markForgotten(project: Project, key: string, steps: KeptStep[]): void {
  const marks = new Set([...marksIn(project, key), ...steps.map(hashOf), ...steps.map(promptTimeOf)].filter(Boolean));
  writeLocalFile(project, `${FOLDER}/${key}`, [...marks].join('\n'));
}

/** Takes the steps of forgotten conversations out of a fork. Undefined for a conversation that is no such fork. */
export function forkTrimmer(project: Project): (kept: KeptConversation) => KeptConversation | undefined {
  const hashes = lazy(
    () => new Set([...forgottenKeys(project)].flatMap((key) => marksIn(project, key)).filter(Boolean)),
  );
  return ({ header, steps }) => {
    const isMarked = (step: KeptStep | undefined): boolean => hashes().size > 0 && hashes().has(hashOf(step));
    if (!isMarked(steps[0])) return undefined;
    return { header: { ...header, title: '', isTrimmed: true }, steps: steps.filter((step) => !isMarked(step)) };
  };
}

/** The steps without the opening turns that a fork has from a forgotten conversation of the same agent. */
export function withoutForgottenTurns(
  project: Project,
  agent: string,
  steps: ConversationEvent[],
): ConversationEvent[] {
  const keys = [...forgottenKeys(project)].filter((key) => key.startsWith(`${agent}-`));
  const marks = new Set(keys.flatMap((key) => marksIn(project, key)).filter(Boolean));
  const last = steps.findLastIndex((step) => marks.has(promptTimeOf(step)));
  if (last < 0) return steps;
  const own = steps.findIndex((step, index) => index > last && step.kind === 'user');
  return own < 0 ? [] : steps.slice(own);
}
