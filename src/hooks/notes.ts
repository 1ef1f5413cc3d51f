import { type ConversationKey, fileNameOf, ROLLING_FOLDER } from '../handoff/index.ts';
import { appendJournal, listJournals, type Project, readJournal, removeJournal } from '../project/index.ts';

const NOTES_FOLDER = 'hooks/conversations';
const KEPT_CONVERSATIONS = 50;

interface Note {
  /** Why a brief is due at the next event that can carry one, or false once it is not. */
  briefDue?: 'start' | 'resume' | 'compaction' | false;
  /** The ids of records and the keys of notices that the conversation was given. */
  told?: string[];
  isUpkeep?: boolean;
}

export const notesJournalOf = (key: ConversationKey): string => `${NOTES_FOLDER}/${fileNameOf(key)}`;

/** What mixai has given one conversation, and whether a brief is still due. */
export class ConversationNotes {
  briefDue: Note['briefDue'];
  isUpkeep = false;
  readonly given = new Set<string>();
  private readonly journal: string;

  constructor(
    private readonly project: Project,
    key: ConversationKey,
  ) {
    this.journal = notesJournalOf(key);
    for (const note of readJournal(project, this.journal)) this.apply(note);
  }

  add(note: Note): void {
    this.apply(note);
    appendJournal(this.project, this.journal, [note]);
  }

  private apply({ briefDue, told: given, isUpkeep }: Note): void {
    this.briefDue = briefDue ?? this.briefDue;
    this.isUpkeep ||= isUpkeep === true;
    if (Array.isArray(given)) for (const item of given) this.given.add(item);
  }
}

export function forgetOldConversations(project: Project): void {
  for (const folder of [NOTES_FOLDER, ROLLING_FOLDER]) {
    for (const { name } of listJournals(project, folder).slice(KEPT_CONVERSATIONS))
      removeJournal(project, `${folder}/${name}`);
  }
}
