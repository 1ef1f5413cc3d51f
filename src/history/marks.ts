import type { KeptConversation, KeptStep } from '../handoff/index.ts';
import { listStoreFolder, type Project, readStoreFile, writeLocalFile } from '../project/index.ts';
import { lazy, shortHash } from '../util/index.ts';

/** A file here marks a conversation as forgotten. Unlike the copies, it survives turning history off. */
const FOLDER = 'forgotten-conversations';
const HASH_CHARS = 12;

/** A fork repeats its origin's steps with their times. A step with no time could come from any conversation. */
const hashOf = (step: KeptStep | undefined): string => (step?.at ? shortHash(JSON.stringify(step), HASH_CHARS) : '');

export function forgottenKeys(project: Project): Set<string> {
  return new Set(listStoreFolder(project, `local/${FOLDER}`).map(({ name }) => name));
}

const hashesIn = (project: Project, key: string): string[] =>
  readStoreFile(project, `local/${FOLDER}/${key}`)?.split('\n') ?? [];

/** The marker file holds a hash of each step, by which a fork is recognised. */
export function markForgotten(project: Project, key: string, steps: KeptStep[]): void {
  const hashes = new Set([...hashesIn(project, key), ...steps.map(hashOf)].filter(Boolean));
  writeLocalFile(project, `${FOLDER}/${key}`, [...hashes].join('\n'));
}

/** Takes the steps of forgotten conversations out of a fork. Undefined for a conversation that is no such fork. */
export function forkTrimmer(project: Project): (kept: KeptConversation) => KeptConversation | undefined {
  const hashes = lazy(
    () => new Set([...forgottenKeys(project)].flatMap((key) => hashesIn(project, key)).filter(Boolean)),
  );
  return ({ header, steps }) => {
    const isForgotten = (step: KeptStep | undefined): boolean => hashes().size > 0 && hashes().has(hashOf(step));
    if (!isForgotten(steps[0])) return undefined;
    return { header: { ...header, title: '', isTrimmed: true }, steps: steps.filter((step) => !isForgotten(step)) };
  };
}
