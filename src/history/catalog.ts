import { statSync } from 'node:fs';
import { basename } from 'node:path';
import { AGENTS, type Agent, type AgentNote, listAgentNotes, mayHaveRun } from '../agents/index.ts';
import {
  forgottenKeys,
  KEPT_FOLDER,
  KEPT_FORMAT,
  type KeptConversation,
  type KeptHeader,
  keyOf,
} from '../handoff/index.ts';
import { parseAgentFrontMatter, textField } from '../markdown/index.ts';
import {
  askCatalog,
  CacheFolder,
  type Catalog,
  type Collection,
  type Entry,
  INDEX_VERSION,
  type IndexedSource,
  purgeSegments,
  type Source,
  type Summary,
  stampOf,
} from '../memory/index.ts';
import { type Project, projectFolders, projectPath } from '../project/index.ts';
import { scrub, withoutPrivate } from '../secrets/index.ts';
import { clip, joinParagraphs, problemOf, readText, stripControls, unique } from '../util/index.ts';
import { KeptCopies } from './copies.ts';
import { type Passage, passagesOf } from './passages.ts';

/** Raise this whenever the same copies would give other passages or summaries. */
const PASSAGES_VERSION = 3;
const NAME_CHARS = 40;
const OPENING_CHARS = 400;
const MAX_NOTE_MEBIBYTES = 1;
/** The importance that the store gives to anything that is not a record. */
const IMPORTANCE = 5;

export const NOTE_TYPE = 'agent-note';

/** What the index knows of a conversation or a note. `files` are the paths that it edited. */
export interface PastSummary extends Summary, Pick<KeptHeader, 'session' | 'transcript' | 'overLimit'> {
  /** The first passage of the last turn, if the agent had not finished that turn. */
  openTurn?: number;
}

export const summaryOf = (entry: Entry): PastSummary => entry.summary as PastSummary;

/** The name that a conversation or a note was given. Undefined where its title is only its first prompt. */
export function nameOf({ header: { title }, steps }: KeptConversation): string | undefined {
  const start = title.trim().replace(/…$/, '').slice(0, NAME_CHARS);
  const isPrompt =
    title.includes('[mixai ') || steps.some((step) => step.kind === 'user' && step.text.trim().startsWith(start));
  return isPrompt ? undefined : title || undefined;
}

/** What a conversation is about: its name, and how each request opens. A note has only its own opening. */
function topicOf(kept: KeptConversation, passages: Passage[]): string {
  const requests = passages.filter(({ role, step }, index) => role === 'user' && step !== passages[index - 1]?.step);
  const openings = (kept.header.session ? requests : passages.slice(0, 1)).map(({ text }) => clip(text, OPENING_CHARS));
  return [nameOf(kept) ?? '', ...openings].join('\n');
}

/** A note reads as a conversation of one message. It is never copied, so a note that the agent deletes is gone. */
function readNote(project: Project, { agent, path }: AgentNote, changedAt: number): KeptConversation {
  const saved = readText(path, { maxMebibytes: MAX_NOTE_MEBIBYTES }) ?? '';
  const { data, body } = parseAgentFrontMatter(scrub(project, stripControls(withoutPrivate(saved))));
  const title = textField(data, 'name') ?? /^#+ +(.+)/m.exec(body)?.[1] ?? scrub(project, basename(path, '.md'));
  const text = joinParagraphs([textField(data, 'description'), body]);
  const [updatedAt, transcript] = [new Date(changedAt).toISOString(), { path, stamp: '' }];
  const header = { format: KEPT_FORMAT, agent, session: '', title, cwd: project.root, updatedAt, transcript };
  return { header, steps: [{ kind: 'assistant', text }] };
}

/** A project's kept conversations and its agents' notes, with their index, which all worktrees share. */
export class Past {
  readonly copies: KeptCopies;
  readonly forgotten: Set<string>;
  /** The agents that may have run on this machine. */
  readonly agents: Agent[];
  /** The `performance.now()` after which no more is read or indexed. */
  deadline = Infinity;
  private readonly notes = new Map<string, { note: AgentNote; source: Source }>();

  constructor(readonly project: Project) {
    this.copies = new KeptCopies(project);
    this.forgotten = forgottenKeys(project);
    this.agents = AGENTS.filter((agent) => mayHaveRun(project.host, agent));
  }

  async findNotes(): Promise<void> {
    for (const note of await listAgentNotes(this.project.host, projectFolders(this.project), this.agents)) {
      const [stats, file] = [statSync(note.path, { throwIfNoEntry: false }), keyOf(`${note.agent}-note`, note.path)];
      if (!stats) continue;
      const source = { file, slice: 0, bytes: stats.size, stamp: stampOf(stats), changedAt: stats.mtimeMs };
      this.notes.set(file, { note, source });
    }
  }

  sources(): Source[] {
    const notes = [...this.notes.values()].map(({ source }) => source);
    return [...notes, ...this.copies.list()].filter(({ file }) => !this.forgotten.has(file));
  }

  isNote(key: string): boolean {
    return this.notes.has(key);
  }

  /** The path of the copy or note with this key, as it is shown in output. */
  pathOf(key: string): string {
    const path = this.notes.get(key)?.note.path ?? this.copies.pathOf(key);
    return path === undefined ? '' : this.isNote(key) ? scrub(this.project, path) : projectPath(this.project, path);
  }

  read(key: string): KeptConversation | undefined {
    const found = this.notes.get(key);
    return found ? readNote(this.project, found.note, found.source.changedAt) : this.copies.read(key);
  }

  /** Indexes what has changed, then runs `question`. It may be called again, so it should have no side effects. */
  ask<T>(question: (catalog: Catalog) => T): T {
    return askCatalog(this.project.host, this.collection(), () => this.sources(), question);
  }

  /** Deletes these conversations from the index on disk now, rather than at its next rebuild. */
  purge(keys: string[]): void {
    if (keys.length > 0) purgeSegments(this.collection(), new Set(keys));
  }

  /** Removes the indexes that other releases of mixai or of Node made, which `purge` cannot read. */
  removeOtherIndexes(): void {
    this.copies.removeFoldersBut(this.collection().cache?.name);
  }

  private collection(): Collection {
    const { project, deadline } = this;
    return {
      key: `${project.privateFolder}/${KEPT_FOLDER}`,
      job: 'Indexing conversations',
      cache: new CacheFolder(project, `index-${INDEX_VERSION}.${PASSAGES_VERSION}`, KEPT_FOLDER),
      read: (source) => this.index(source),
      deadline,
    };
  }

  private index({ file, stamp }: Source): IndexedSource {
    const row = { file, stamp, lengths: [] };
    try {
      const kept = this.read(file);
      if (!kept) throw new Error('it is damaged');
      const { agent, session, updatedAt, transcript, overLimit } = kept.header;
      const passages = passagesOf(kept);
      const lastRequest = passages.findLast(({ role }) => role === 'user');
      const last = kept.steps.at(-1);
      const isOpen = lastRequest && (last?.kind !== 'stop' || last.endedBy === 'interrupted');
      const summary: PastSummary = {
        ...{ id: file, file, kind: 'transcript', place: 'local', folder: KEPT_FOLDER, title: '' },
        ...{ type: this.isNote(file) ? NOTE_TYPE : 'transcript', date: updatedAt, by: agent, importance: IMPORTANCE },
        ...{ tags: [], supersedes: [], fingerprints: [], files: unique(passages.flatMap(({ edited }) => edited)) },
        ...{ session, transcript, overLimit },
        openTurn: isOpen ? passages.findIndex(({ step }) => step === lastRequest.step) : undefined,
      };
      // Even a copy with no passages gets a topic, because its entry records that the transcript has been read.
      return { row, summary, texts: [...passages.map(({ text }) => text), topicOf(kept, passages)] };
    } catch (error) {
      return { row: { ...row, problem: problemOf(error) }, texts: [] };
    }
  }
}
