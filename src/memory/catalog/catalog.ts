import { foldCase, memoize, rememberRecent, shortHash } from '../../util/index.ts';
import { isRetired } from '../records/types.ts';
import type { Summary } from '../store/document.ts';
import type { Source } from '../store/scan.ts';
import type { Row, Segment } from './segment.ts';
import type { Postings } from './text-index.ts';

/** A file, or a slice of a transcript, as it is now. */
export class Entry {
  constructor(
    readonly source: Source,
    private readonly segment: Segment,
    private readonly rowIndex: number,
    /** The catalog's number for the entry's first passage. */
    readonly firstPassage: number,
  ) {}

  get row(): Row {
    return this.segment.rows[this.rowIndex] as Row;
  }

  get summary(): Summary {
    return this.segment.summaryOf(this.rowIndex);
  }
}

/** A segment, and for each of its rows the source that it still describes, if any. */
export interface LiveSegment {
  segment: Segment;
  sources: (Source | undefined)[];
}

interface PlacedSegment {
  segment: Segment;
  firstPassage: number;
}

export const compareText = (a: string, b: string): number => (a < b ? -1 : a > b ? 1 : 0);

/** Sorts oldest first. Files saved within one second go by name. */
export function byDate(a: Summary, b: Summary): number {
  return compareText(a.date ?? '', b.date ?? '') || compareText(a.file, b.file);
}

/** True for a record that its author keeps out of git. */
export const isKeptPrivate = ({ place }: Summary): boolean => place === 'local' || place === 'personal';

/** The alias for a private record in a shared file, since the record's id holds words of its title. */
export const aliasOf = (id: string): string => `private-${shortHash(foldCase(id), 8)}`;

/** A snapshot of the store. Its answers do not depend on how the files are divided into segments. */
export class Catalog {
  readonly entries: Entry[] = [];
  /** The files that could not be read. */
  readonly damaged: { file: string; problem: string }[] = [];
  /** The files that are not valid Unicode. What could be read of them is indexed. */
  readonly partlyRead: string[] = [];
  /** The number of distinct terms in each passage, by the passage's number. */
  readonly lengths: number[] = [];
  passageCount = 0;
  readonly averageLength: number;

  /** The entry of each passage, by its number; undefined where the file has changed since. */
  private readonly owners: (Entry | undefined)[] = [];
  private totalLength = 0;
  private readonly segments: PlacedSegment[] = [];
  private readonly successors = new Map<string, Summary>();
  private readonly supersededForTeam = new Set<string>();

  constructor(segments: LiveSegment[]) {
    for (const { segment, sources } of segments) {
      this.segments.push({ segment, firstPassage: this.owners.length });
      segment.rows.forEach((row, index) => {
        const source = sources[index];
        if (source && row.problem) this.damaged.push({ file: row.file, problem: row.problem });
        if (source && row.hasLostBytes) this.partlyRead.push(row.file);
        this.addRow(
          row,
          source && row.lengths.length > 0 ? new Entry(source, segment, index, this.owners.length) : undefined,
        );
      });
    }
    this.breakCycles();
    this.averageLength = this.totalLength / this.passageCount || 1;
  }

  private addRow({ lengths, supersedes }: Row, entry: Entry | undefined): void {
    if (entry) this.entries.push(entry);
    if (entry) this.passageCount += lengths.length;
    if (entry && supersedes) for (const id of supersedes) this.addSuccessor(id, entry.summary);
    lengths.forEach((length) => {
      this.owners.push(entry);
      this.lengths.push(length);
      if (entry) this.totalLength += length;
    });
  }

  private addSuccessor(written: string, successor: Summary): void {
    // People also write a file name or a path.
    const id = written.replace(/^.*[/\\]|\.md$/gi, '');
    if (!isKeptPrivate(successor)) this.supersededForTeam.add(id);
    const rival = this.successors.get(id);
    if (id !== successor.id && (!rival || byDate(rival, successor) < 0)) this.successors.set(id, successor);
  }

  /** A merge or a hand edit can leave records that supersede each other. The newest of such a cycle stays current. */
  private breakCycles(): void {
    const visited = new Set<string>();
    for (const start of this.successors.values()) {
      const path: Summary[] = [];
      let next: Summary | undefined = start;
      for (; next && !visited.has(next.id); next = this.successors.get(next.id)) {
        visited.add(next.id);
        path.push(next);
      }
      const cycleStart = path.findIndex(({ id }) => id === next?.id);
      const newest = cycleStart < 0 ? undefined : path.slice(cycleStart).sort(byDate).at(-1);
      if (newest) this.successors.delete(newest.id);
    }
  }

  supersededBy(summary: Summary): string | undefined {
    if (summary.kind !== 'record') return undefined;
    const successor = this.successors.get(summary.id);
    return (successor ?? (isKeptPrivate(summary) ? this.successors.get(aliasOf(summary.id)) : undefined))?.id;
  }

  /** False for a record that another supersedes, or whose own `status` withdraws it. */
  isCurrent(summary: Summary): boolean {
    if (summary.kind !== 'record') return true;
    return !this.supersededBy(summary) && !isRetired(summary.status);
  }

  /** True for a shared record that is current in every clone, whatever a private one says here. */
  holdsForTeam(summary: Summary): boolean {
    if (summary.place !== 'shared' || isRetired(summary.status)) return false;
    return this.isCurrent(summary) || !this.supersededForTeam.has(summary.id);
  }

  /** Another worktree's records can be found and read, but are not this checkout's. */
  records(): Entry[] {
    return this.entries.filter(({ summary }) => summary.kind === 'record' && summary.place !== 'worktree');
  }

  ownerOf(passage: number): Entry | undefined {
    return this.owners[passage];
  }

  /** The term's postings in all segments, without the passages of files that have changed since. Callers share them. */
  readonly postings = rememberRecent((term): Postings => this.postingsIn(this.segments, term));

  /** Looks up the passages that have a term, in the files whose paths match. A segment without any is not read. */
  holdersAmong(files: RegExp): (term: string) => number[] {
    const wanted = new Uint8Array(this.lengths.length);
    for (const { row, firstPassage } of this.entries)
      if (files.test(row.file)) wanted.fill(1, firstPassage, firstPassage + row.lengths.length);
    const segments = this.segments.filter(({ segment }) => segment.rows.some(({ file }) => files.test(file)));
    return memoize((term: string) => this.postingsIn(segments, term, wanted).passages);
  }

  private postingsIn(segments: PlacedSegment[], term: string, keeps: ArrayLike<unknown> = this.owners): Postings {
    const parts = segments.map(({ segment, firstPassage }) => ({ own: segment.postings(term), firstPassage }));
    const size = parts.reduce((sum, { own }) => sum + own[0].length, 0);
    // The arrays are preallocated, since growing them would leave several times their size as garbage.
    const [passages, counts] = [new Array<number>(size), new Array<number>(size)];
    let end = 0;
    for (const { own, firstPassage } of parts) {
      own[0].forEach((passage, index) => {
        if (!keeps[firstPassage + passage]) return;
        passages[end] = firstPassage + passage;
        counts[end++] = own[1][index] ?? 0;
      });
    }
    [passages.length, counts.length] = [end, end];
    return { term, passages, counts };
  }

  /** True when some passage has the term. It stops at the first segment that does. */
  hasTerm(term: string): boolean {
    return this.segments.some(({ segment, firstPassage }) =>
      segment.postings(term)[0].some((own) => this.owners[firstPassage + own]),
    );
  }

  /** Every term, with repeats, and perhaps some that no longer occur. */
  *vocabulary(): Generator<string> {
    for (const { segment } of this.segments) yield* segment.vocabulary();
  }
}
