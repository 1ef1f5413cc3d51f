import { listJournals, type Project, removeJournal } from '../../project/index.ts';
import { isForgotten, withoutForgottenTurns } from '../forgotten.ts';
import { type ConversationKey, fileNameOf, ROLLING_FOLDER, readRollingFile, rewriteRolling } from './journal.ts';

/** Takes conversations that are marked as forgotten out of the hooks' logs: their own, and those that repeat them. */
export function forgetInRolling(project: Project, keys: ConversationKey[]): void {
  for (const key of keys) removeJournal(project, `${ROLLING_FOLDER}/${fileNameOf(key)}`);
  for (const { name } of listJournals(project, ROLLING_FOLDER)) {
    const checkpoint = readRollingFile(project, name);
    const steps = withoutForgottenTurns(project, checkpoint.agent, checkpoint.steps);
    const cut = checkpoint.steps.length - steps.length;
    const inheritsOne = checkpoint.inheritedFrom?.some((key) => isForgotten(project, key));
    if (cut === 0 && !inheritsOne) continue;
    const trimmed = { ...checkpoint, steps, readSteps: Math.max(0, checkpoint.readSteps - cut) };
    // A log that holds only what it inherited does not yet say whose it is.
    if (!checkpoint.session) removeJournal(project, `${ROLLING_FOLDER}/${name}`);
    else
      rewriteRolling(project, inheritsOne ? { ...trimmed, inherited: undefined, inheritedFrom: undefined } : trimmed);
  }
}
