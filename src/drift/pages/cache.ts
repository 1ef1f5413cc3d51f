import { type ParsedMarkdown, parseBlocks, type Unparsed } from '../../markdown/index.ts';
import { appendJournal, journalBytes, type Project, readJournal, rewriteJournal } from '../../project/index.ts';
import { lazy, MEBIBYTE, memoize, shortHash } from '../../util/index.ts';

/** Raise the number whenever `parseBlocks` would give another result for the same text. */
const JOURNAL = 'cache/pages-1.jsonl';
/** The pages that a check did not use are dropped once they take more than this. */
const MAX_UNUSED_BYTES = MEBIBYTE;

const checksumOf = (parsed: unknown): string => shortHash(JSON.stringify(parsed ?? null), 8);

/** Keeps remark's result for each page by the hash of its text, since parsing is slow. It stores offsets, not text. */
export class PageCache {
  private readonly stored = lazy(() => {
    const whole = readJournal(this.project, JOURNAL).filter(({ parsed, checksum }) => checksum === checksumOf(parsed));
    return new Map(whole.map(({ hash, parsed }) => [hash, parsed as ParsedMarkdown]));
  });
  private readonly used = new Map<string, ParsedMarkdown>();

  constructor(private readonly project: Project) {}

  private readonly hashOf = memoize((text: string) => shortHash(text, 32));

  get(text: string): ParsedMarkdown | undefined {
    const hash = this.hashOf(text);
    const parsed = this.used.get(hash) ?? this.stored().get(hash);
    if (parsed) this.used.set(hash, parsed);
    return parsed;
  }

  keep(text: string, parsed: ParsedMarkdown | Unparsed): ParsedMarkdown | Unparsed {
    if ('blocks' in parsed) this.used.set(this.hashOf(text), parsed);
    return parsed;
  }

  readonly parse: typeof parseBlocks = (text, bodyStart) =>
    this.get(text) ?? this.keep(text, parseBlocks(text, bodyStart));

  save(): void {
    const used = [...this.used].map(([hash, parsed]) => ({ hash, parsed, checksum: checksumOf(parsed) }));
    const fresh = used.filter(({ hash }) => !this.stored().has(hash));
    if (fresh.length === 0) return;
    const isBloated = journalBytes(this.project, JOURNAL) > JSON.stringify(used).length + MAX_UNUSED_BYTES;
    if (isBloated) rewriteJournal(this.project, JOURNAL, used);
    else appendJournal(this.project, JOURNAL, fresh);
  }
}
