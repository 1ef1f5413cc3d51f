import { setImmediate } from 'node:timers/promises';
import { ParserThread } from '../../markdown/index.ts';
import { memoize } from '../../util/index.ts';
import type { Repo } from '../repo/repo.ts';
import type { Unreadable } from '../repo/snapshot.ts';
import type { PageCache } from './cache.ts';
import { MAX_PAGE_BYTES, openPage, ownText, type Page, type PageSource, parsePage, withClaims } from './page.ts';

interface PageFile {
  source: PageSource;
  text: string | Unreadable;
}

/** This much text takes about as long to parse as a thread takes to start. */
const MIN_CHARS_FOR_THREAD = 16_000;

/** Reads the pages' claims. If much of their text is new, remark runs on another core while this one does the rest. */
export async function parsePages(repo: Repo, sources: PageSource[]): Promise<Page[]> {
  const { pageCache, snapshot } = repo;
  const texts = snapshot.read(
    sources.map(({ path }) => path),
    MAX_PAGE_BYTES,
  );
  const files = sources.map((source, index) => ({ source, text: texts[index] ?? '' }));
  const newChars = files.reduce(
    (sum, { source, text }) =>
      typeof text === 'string' && source.kind !== 'note' && !pageCache.get(ownText(text)) ? sum + text.length : sum,
    0,
  );
  const thread = newChars >= MIN_CHARS_FOR_THREAD ? new ParserThread() : undefined;
  try {
    if (sources.length > 0) repo.startWalks();
    return await (thread
      ? whileWaiting(parseIn(thread, files, pageCache), repo.prepare())
      : parseHere(files, pageCache));
  } finally {
    thread?.close();
  }
}

async function parseHere(files: PageFile[], cache: PageCache): Promise<Page[]> {
  const pages: Page[] = [];
  for (const { source, text } of files) {
    // Git works meanwhile only if the event loop gets to close its input and take its output.
    await setImmediate();
    pages.push(parsePage(source, text, cache.parse));
  }
  return pages;
}

function parseIn(thread: ParserThread, files: PageFile[], cache: PageCache): Promise<Page[]> {
  const pageOf = memoize(async ({ source, text }: PageFile): Promise<Page> => {
    const [page, body] = openPage(source, text);
    return body ? withClaims(page, body, cache.get(body[0]) ?? cache.keep(body[0], await thread.parse(...body))) : page;
  });
  // The short pages go first, so that their claims are read while the long ones are parsed.
  for (const file of files.toSorted((a, b) => `${a.text}`.length - `${b.text}`.length)) void pageOf(file);
  return Promise.all(files.map(pageOf));
}

/** Takes one step in each turn of the event loop, until the result is there. */
async function whileWaiting<T>(result: Promise<T>, steps: Iterator<unknown>): Promise<T> {
  const turn = (): Promise<T | undefined> => Promise.race([result, setImmediate(undefined)]);
  while ((await turn()) === undefined && !steps.next().done);
  return result;
}
