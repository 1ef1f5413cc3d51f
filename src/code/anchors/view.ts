import { hash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { type History, type HistoryOptions, readSourceIfAny } from '../../git/index.ts';
import { openHistory, type Project, readJournal, rewriteJournal } from '../../project/index.ts';
import { memoize, resolveInside, unlessFailed } from '../../util/index.ts';
import { languageOf } from '../languages.ts';
import type { AnchoredSymbol } from './anchor.ts';

/** The cache keeps the symbol table of a file's current text, and of a few past versions. */
const TABLES_KEPT = { now: 1, past: 8 };
type Slot = keyof typeof TABLES_KEPT;

/** Raise this whenever the same text would give other symbols. */
const TABLE_VERSION = 4;

const journalOf = (path: string, slot: Slot): string =>
  `cache/anchors/symbols/${hash('sha1', `${slot} ${path}`)}.jsonl`;
const keyOf = (path: string, text: string): string => hash('sha1', `${TABLE_VERSION} ${path} ${text}`);

/** The code at one moment. Make a new one for each question: it reads a file once. */
export class CodeView {
  readonly history: History;
  /** The paths that were looked for in the working tree. */
  readonly visited = new Set<string>();
  private readonly tables = memoize((_path: string) => new Map<string, Promise<AnchoredSymbol[]>>());

  constructor(
    readonly project: Project,
    readonly options: HistoryOptions = {},
  ) {
    this.history = openHistory(project, options);
  }

  /** Whether a file or folder exists. The result is undefined for a path that leads outside the project. */
  readonly holds = memoize((path: string): boolean | undefined => {
    const { commit } = this.options;
    if (commit) return this.history.contents.objects([`${commit}:./${path}`])[0] !== undefined;
    this.visited.add(path);
    const real = unlessFailed(() => resolveInside(this.project.root, path));
    return real ? existsSync(real) : undefined;
  });

  lacks(path: string): boolean {
    return this.holds(path) === false;
  }

  /** A file's text. It is undefined for a file that is missing, binary or too large. */
  readonly read = memoize((path: string): string | undefined => {
    const { commit } = this.options;
    if (commit) return this.history.contents.texts([`${commit}:./${path}`])[0];
    return this.holds(path) ? readSourceIfAny(this.project, path) : undefined;
  });

  readonly symbols = memoize((path: string): Promise<AnchoredSymbol[]> => {
    return this.symbolsIn(path, this.read(path), this.options.commit ? 'past' : 'now');
  });

  /** What one version of a file defines. */
  symbolsIn(path: string, text: string | undefined, slot: Slot = 'past'): Promise<AnchoredSymbol[]> {
    if (text === undefined || !languageOf(path, text)?.outline) return Promise.resolve([]);
    const versions = this.tables(path);
    const table = versions.get(text) ?? this.loadTable(path, text, slot);
    versions.set(text, table);
    return table;
  }

  /** True when the file's symbols need a parser, which takes too long to load in a hook. */
  needsParser(path: string): boolean {
    const text = this.read(path);
    return text !== undefined && Boolean(languageOf(path, text)?.outline) && !this.cachedTable(path, text);
  }

  private cachedTable(path: string, text: string): AnchoredSymbol[] | undefined {
    const key = keyOf(path, text);
    const tableIn = (slot: Slot): unknown =>
      readJournal(this.project, journalOf(path, slot)).find((entry) => entry.key === key)?.symbols;
    const symbols = tableIn('now') ?? tableIn('past');
    return Array.isArray(symbols) ? symbols : undefined;
  }

  private async loadTable(path: string, text: string, slot: Slot): Promise<AnchoredSymbol[]> {
    const cached = this.cachedTable(path, text);
    if (cached) return cached;
    const symbols = await (await import('./symbols.ts')).hashSymbols(path, text);
    const journal = journalOf(path, slot);
    const tables = [{ key: keyOf(path, text), symbols }, ...readJournal(this.project, journal)];
    if (!this.options.readOnly) rewriteJournal(this.project, journal, tables.slice(0, TABLES_KEPT[slot]));
    return symbols;
  }
}
