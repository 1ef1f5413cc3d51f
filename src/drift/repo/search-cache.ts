import { buildStamp } from '../../git/index.ts';
import { type Project, readJournal, rewriteJournal } from '../../project/index.ts';
import { lazy, shortHash } from '../../util/index.ts';
import type { Snapshot } from './snapshot.ts';

const JOURNAL = 'cache/search.jsonl';
const MAX_ANSWERS = 20_000;

/** Runs are numbered from 1. An answer holds for each file that has not changed since the run that gave it. */
interface SearchAnswer {
  run: number;
  paths: string[];
}

interface Stored {
  run: number;
  files: [path: string, changedIn: number, stamp?: string][];
  /** `files` are indexes in the list above. */
  answers: [hash: string, run: number, files: number[]][];
}

/** Keeps which files each search of the working tree found, so that the next check reads only those that changed. */
export class SearchCache {
  private readonly fresh = new Map<string, SearchAnswer>();
  private hasNews = false;

  constructor(
    private readonly project: Project,
    private readonly snapshot: Snapshot,
  ) {}

  private readonly stored = lazy(() => {
    const [{ checksum, json } = {}] = this.snapshot.stampOf ? readJournal(this.project, JOURNAL) : [];
    const isWhole = typeof json === 'string' && checksum === this.checksumOf(json);
    const { run, files, answers }: Stored = isWhole ? JSON.parse(json) : { run: 0, files: [], answers: [] };
    const changedIn = new Map<string, number>();
    // A file that git has come to ignore is still on the disk.
    const listed = new Set(files.length > 0 ? this.snapshot.files : []);
    for (const [path, last, stamp] of files)
      if (stamp && listed.has(path) && stamp === this.snapshot.stampOf?.(path)) changedIn.set(path, last);
    const pathsAt = (indexes: number[]): string[] => indexes.map((index) => files[index]?.[0] ?? '');
    return {
      run: run + 1,
      changedIn,
      answers: new Map(answers.map(([hash, run, indexes]) => [hash, { run, paths: pathsAt(indexes) }])),
    };
  });

  /** The run that first saw the file as it is now. For a file that is new, changed or gone, it is this one. */
  changedIn(path: string): number {
    const { changedIn, run } = this.stored();
    return changedIn.get(path) ?? run;
  }

  isNew(path: string): boolean {
    return !this.stored().changedIn.has(path);
  }

  /** What was last found for a question, and how to keep what is found now. A new question has the answer of run 0. */
  recall(question: unknown[]): SearchAnswer & { keep(paths: string[]): void } {
    const { answers, run } = this.stored();
    const hash = shortHash(JSON.stringify(question), 16);
    const known = this.fresh.get(hash) ?? answers.get(hash) ?? { run: 0, paths: [] };
    this.hasNews ||= known.run === 0;
    return { run: known.run, paths: known.paths, keep: (paths) => this.fresh.set(hash, { run, paths }) };
  }

  save(): void {
    const { stampOf, files } = this.snapshot;
    if (!stampOf || this.fresh.size === 0) return;
    const { answers, changedIn, run } = this.stored();
    if (!this.hasNews && files.every((path) => changedIn.has(path))) return;
    const indexes = new Map(files.map((path, index) => [path, index]));
    const unused = [...answers].filter(([hash]) => !this.fresh.has(hash));
    const json = JSON.stringify({
      run,
      files: files.map((path) => [path, this.changedIn(path), stampOf(path)]),
      answers: [...this.fresh, ...unused]
        .slice(0, Math.max(MAX_ANSWERS, this.fresh.size))
        .map(([hash, { run, paths }]) => [hash, run, paths.map((path) => indexes.get(path) ?? -1)]),
    } satisfies Stored);
    rewriteJournal(this.project, JOURNAL, [{ checksum: this.checksumOf(json), json }]);
  }

  private checksumOf(json: string): string {
    return shortHash(`${buildStamp()} ${this.project.store} ${json}`, 16);
  }
}
