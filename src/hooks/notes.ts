import { type ConversationKey, fileNameOf, ROLLING_FOLDER } from '../handoff/index.ts';
import { appendJournal, listJournals, type Project, readJournal, removeJournal } from '../project/index.ts';

const NOTES_FOLDER = 'hooks/conversations';
const KEPT_CONVERSATIONS = 50;

interface Note {
  /** Why a brief is due at the next event that can carry one, or false once it is not. */
  briefDue?: 'start' | 'resume' | 'compaction' | false;
  /** The ids of records and the keys of notices that the conversation was given. */
  told?: string[];
  /** Values by name. A later one takes the place of an earlier. */
  kept?: Record<string, string>;
  isUpkeep?: boolean;
  hasEnded?: boolean;
  /** Distinguishes this note from an equal one that another process wrote. */
  nonce?: number;
}

export const notesJournalOf = (key: ConversationKey): string => `${NOTES_FOLDER}/${fileNameOf(key)}`;

/** What mixai has given one conversation, and whether a brief is still due. */
export class ConversationNotes {
  briefDue: Note['briefDue'];
  isUpkeep = false;
  hasEnded = false;
  readonly given = new Set<string>();
  private readonly kept = new Map<string, string>();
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

  /** Notes that the brief is given. False when another hook gave it first: Copilot CLI runs two events at once. */
  claimBrief(told: string[]): boolean {
    const nonce = Math.random();
    this.add({ briefDue: false, told, nonce });
    const notes: Note[] = readJournal(this.project, this.journal).filter((note) => 'briefDue' in note);
    return notes[notes.findIndex((note) => note.nonce === nonce) - 1]?.briefDue !== false;
  }

  latest(name: string): string {
    return this.kept.get(name) ?? '';
  }

  keep(name: string, value: string): void {
    if (this.latest(name) !== value) this.add({ kept: { [name]: value } });
  }

  private apply({ briefDue, told: given, kept, isUpkeep, hasEnded }: Note): void {
    for (const [name, value] of Object.entries(kept ?? {})) this.kept.set(name, String(value));
    this.hasEnded = hasEnded ?? this.hasEnded;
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
