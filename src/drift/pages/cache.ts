import { type ParsedMarkdown, parseBlocks } from '../../markdown/index.ts';
import { appendJournal, journalBytes, type Project, readJournal, rewriteJournal } from '../../project/index.ts';
import { lazy, MEBIBYTE, shortHash } from '../../util/index.ts';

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

  readonly parse: typeof parseBlocks = (text, bodyStart) => {
    const hash = shortHash(text, 32);
    const parsed = this.used.get(hash) ?? this.stored().get(hash) ?? parseBlocks(text, bodyStart);
    if ('blocks' in parsed) this.used.set(hash, parsed);
    return parsed;
  };

  save(): void {
    const used = [...this.used].map(([hash, parsed]) => ({ hash, parsed, checksum: checksumOf(parsed) }));
    const fresh = used.filter(({ hash }) => !this.stored().has(hash));
    if (fresh.length === 0) return;
    const isBloated = journalBytes(this.project, JOURNAL) > JSON.stringify(used).length + MAX_UNUSED_BYTES;
    if (isBloated) rewriteJournal(this.project, JOURNAL, used);
    else appendJournal(this.project, JOURNAL, fresh);
  }
}
