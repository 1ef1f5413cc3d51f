export interface Commit {
  id: string;
  /** When it was committed, in milliseconds. */
  time: number;
  /** When it was first written, in milliseconds. A rebase keeps that. */
  authoredAt: number;
  subject: string;
}

/** One file's change. Without a commit, it is still uncommitted. */
export interface FileChange {
  commit?: Commit;
  path: string;
  /** The ids of its content. `before` is missing for a new file, `after` for one deleted or not yet staged. */
  before?: string;
  after?: string;
  deleted: boolean;
}

// Git's own rename detection is off, since it stops at the first object that a partial clone lacks.
export const PLAIN_DIFF = ['--no-renames', '--relative', '--no-ext-diff', '--no-textconv', '--ignore-submodules'];
export const RAW_DIFF = ['--raw', '-z', '--no-abbrev', ...PLAIN_DIFF];
export const COMMIT_FORMAT = '--format=%x01%H %ct %at %s';

/** An uncommitted change is later than every commit. */
export const timeOf = ({ commit }: { commit?: Commit }): number => commit?.time ?? Number.POSITIVE_INFINITY;

/** Reads a line in `COMMIT_FORMAT`, without its first byte. */
export function parseCommit(header: string): Commit {
  const [id = '', committed, authored, ...words] = header.split(' ');
  return { id, time: Number(committed) * 1000, authoredAt: Number(authored) * 1000, subject: words.join(' ') };
}

/** Reads the output of a command run with `RAW_DIFF`. */
export function parseChanges(output: Buffer | string): FileChange[] {
  const changes: FileChange[] = [];
  const fields = output.toString().split('\0');
  const known = (id = ''): string | undefined => (/^0*$/.test(id) ? undefined : id);
  let commit: Commit | undefined;
  for (let index = 0; index < fields.length; index++) {
    const field = fields[index]?.trimStart() ?? '';
    if (field.startsWith('\x01')) commit = parseCommit(field.slice(1));
    if (!field.startsWith(':')) continue;
    const [, , before, after, status] = field.split(' ');
    const path = fields[++index] ?? '';
    changes.push({ commit, path, before: known(before), after: known(after), deleted: status === 'D' });
  }
  return changes;
}
