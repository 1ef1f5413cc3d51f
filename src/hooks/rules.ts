import { statSync } from 'node:fs';
import { join } from 'node:path';
import { type StandingRule, standingRules } from '../memory/index.ts';
import type { Project } from '../project/index.ts';
import type { ConversationNotes } from './notes.ts';

/** A stamp that changes when a record is added, removed or replaced. */
function stampOfRecords({ store, privateFolder }: Project): string {
  const folders = [store, privateFolder].flatMap((root) => [join(root, 'decisions'), join(root, 'notes')]);
  return folders.map((folder) => statSync(folder, { throwIfNoEntry: false })?.mtimeMs).join();
}

/** A project with no rules opens its catalog once, and not at each file that is read or edited again. */
function rulesFor(project: Project, notes: ConversationNotes, isFirstEdit: boolean): StandingRule[] {
  const stamp = stampOfRecords(project);
  if (!isFirstEdit && notes.latest('rules') === `none ${stamp}`) return [];
  const rules = standingRules(project);
  notes.keep('rules', rules.length > 0 ? 'some' : `none ${stamp}`);
  return rules;
}

/** What an agent should know of the rules, now that it has read or edited these files. Usually nothing. */
export async function rulesNotice(
  project: Project,
  notes: ConversationNotes,
  { read, edited }: { read: string[]; edited: string[] },
): Promise<string | undefined> {
  const rules = rulesFor(
    project,
    notes,
    edited.some((path) => !notes.given.has(`edit ${path}`)),
  );
  return rules.length > 0
    ? (await import('./breaches.ts')).tellRules(project, notes, rules, { read, edited })
    : undefined;
}
