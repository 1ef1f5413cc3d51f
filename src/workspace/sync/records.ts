import { join, posix } from 'node:path';
import * as z from 'zod';
import { AGENTS, type Agent } from '../../agents/index.ts';
import { shownPath } from '../../edits/index.ts';
import { storePath } from '../../project/index.ts';
import { isInside, listFolder, UserError } from '../../util/index.ts';
import { canonicalJson } from '../editing/syntax.ts';
import { type AgentFiles, userRecordsFile } from './agent-files.ts';
import { isEntry, KINDS, portableName, type Target, targetId } from './item.ts';
import { contentHash } from './targets.ts';

const FOLDER = 'synced';
const LOCAL_NOTE = 'synced';

const targetSchema = z.object({ path: z.string(), entry: z.string().optional() });
const recordSchema = z.object({
  kind: z.enum(KINDS),
  name: z.string(),
  source: targetSchema,
  copy: targetSchema,
  /** The agent for which the copy was made. */
  agent: z.string(),
  /** The hash of the copy as it was written. */
  digest: z.string(),
  /** The hash of what it said, which a formatter does not change. */
  looseDigest: z.string().optional(),
  /** For a copy in a file of the user's: the root of the project that holds its source, if one does. */
  project: z.string().optional(),
  /** The source's kind or decision when the user named it, if the copy would otherwise have been left behind. */
  named: z.string().optional(),
});
const recordsSchema = z.record(z.string(), recordSchema);

/** Marks a target as a copy. Its path is never opened directly: it counts only for a target that an agent loads. */
export type CopyRecord = z.infer<typeof recordSchema>;

/**
 * `shared` records are committed, one file for each copy, so that branches merge and a fresh clone can check them.
 * A record is `local` when git ignores its source or its copy, and `user` when the copy is in the home folder.
 */
export type RecordScope = 'shared' | 'local' | 'user';

/** True when someone changed what a copy says. */
export function isEdited(target: Target, { digest, looseDigest }: CopyRecord): boolean {
  return (target.hash() ?? digest) !== digest && (looseDigest === undefined || target.looseHash?.() !== looseDigest);
}

export class Records {
  private readonly byCopy = new Map<string, { record: CopyRecord; scope: RecordScope }>();

  constructor(private readonly agentFiles: AgentFiles) {
    const { project, draft, readers } = agentFiles;
    for (const { name } of listFolder(storePath(project, FOLDER)).filter((entry) => /\.jsonl?$/.test(entry.name))) {
      const path = join(project.store, FOLDER, name);
      this.add(
        (this.read(path, z.array(recordSchema), true) ?? []).filter((record) => this.fileOf(record) === path),
        'shared',
      );
    }
    this.add(Object.values(draft.note(LOCAL_NOTE, recordsSchema) ?? {}), 'local');
    if (readers.some(({ isUser }) => isUser)) {
      this.add(Object.values(this.read(userRecordsFile(project), recordsSchema) ?? {}), 'user');
    }
  }

  all(): CopyRecord[] {
    return [...this.byCopy.values()].map(({ record }) => record);
  }

  /** The agents that have copies. */
  agents(): Agent[] {
    return AGENTS.filter(({ id }) => this.all().some(({ agent }) => agent === id));
  }

  of(copy: CopyRecord['copy']): CopyRecord | undefined {
    return this.byCopy.get(targetId(copy))?.record;
  }

  isUsers({ copy }: CopyRecord): boolean {
    return this.byCopy.get(targetId(copy))?.scope === 'user';
  }

  /** The file to delete to turn a copy into a source. Only a shared record has a file of its own. */
  shownFileOf(record: CopyRecord): string | undefined {
    const isShared = this.byCopy.get(targetId(record.copy))?.scope === 'shared';
    const part = isEntry(record) ? 'its line of ' : '';
    return isShared ? part + shownPath(this.agentFiles.project, this.fileOf(record)) : undefined;
  }

  set(record: CopyRecord, scope: RecordScope): void {
    const known = this.byCopy.get(targetId(record.copy));
    if (canonicalJson(known) === canonicalJson({ record, scope })) return;
    this.delete(record);
    this.byCopy.set(targetId(record.copy), { record, scope });
    if (scope === 'shared') this.saveShared(record);
    else this.saveAll(scope);
  }

  delete(record: CopyRecord): void {
    const scope = this.byCopy.get(targetId(record.copy))?.scope;
    this.byCopy.delete(targetId(record.copy));
    if (scope === 'shared') this.saveShared(record);
    else if (scope) this.saveAll(scope);
  }

  /** The entries of one list share a file, a line each. They are sorted, so that two branches' additions mostly merge. */
  private saveShared(record: CopyRecord): void {
    const lines = [...this.byCopy.values()]
      .filter(
        ({ record: other, scope }) =>
          scope === 'shared' && other.copy.path === record.copy.path && isEntry(other) === isEntry(record),
      )
      .flatMap(({ record: other }) => {
        if (isEntry(other)) return JSON.stringify(other);
        return other.copy.entry === record.copy.entry ? JSON.stringify(other, null, 2) : [];
      });
    this.agentFiles.draft.setOwnText(
      this.fileOf(record),
      lines.length > 0 ? `${lines.sort().join('\n')}\n` : undefined,
    );
  }

  private saveAll(scope: 'local' | 'user'): void {
    const { draft, project } = this.agentFiles;
    const kept = [...this.byCopy].filter(([, known]) => known.scope === scope);
    const records = Object.fromEntries(kept.map(([id, { record }]) => [id, record]));
    if (scope === 'local') draft.setNote(LOCAL_NOTE, records);
    else draft.setText(userRecordsFile(project), kept.length > 0 ? `${JSON.stringify(records, null, 2)}\n` : undefined);
  }

  /** Only the user's own records can name a file outside the project. */
  private add(records: CopyRecord[], scope: RecordScope): void {
    const { root } = this.agentFiles.project;
    const isInProject = (path: string): boolean => !/^(?:~|\/|\w:)/.test(path) && isInside(root, join(root, path));
    for (const record of records) {
      if (scope === 'user' || [record.copy, record.source].every(({ path }) => isInProject(path))) {
        this.byCopy.set(targetId(record.copy), { record, scope });
      }
    }
  }

  private fileOf({ kind, copy }: CopyRecord): string {
    const fileFor = (label: string, id: string): string =>
      join(this.agentFiles.project.store, FOLDER, `${portableName(label)}-${contentHash(id).slice(0, 8)}`);
    if (isEntry({ kind })) return `${fileFor(copy.path, copy.path)}.jsonl`;
    return `${fileFor(copy.entry ?? posix.basename(copy.path).replace(/\..*/, ''), targetId(copy))}.json`;
  }

  /** Without its record a copy would look like a source, so a damaged record stops the sync. */
  private read<T>(path: string, schema: z.ZodType<T>, isList = false): T | undefined {
    const text = this.agentFiles.draft.text(path);
    try {
      if (text === undefined) return undefined;
      const values = (path.endsWith('.jsonl') ? (text.match(/^.*\S.*$/gm) ?? []) : [text]).map((part) =>
        JSON.parse(part),
      );
      return schema.parse(isList ? values : values[0]);
    } catch {
      throw new UserError(
        `${shownPath(this.agentFiles.project, path)} is damaged.`,
        'If a merge left both sides in it, keep the side that you kept of the copy. Otherwise delete it.',
      );
    }
  }
}
