import { setImmediate } from 'node:timers/promises';
import { ParserThread } from '../../markdown/index.ts';
import { memoize } from '../../util/index.ts';
import type { Repo } from '../repo/repo.ts';
import { MAX_PAGE_BYTES, openPage, ownText, type Page, type PageSource, parsePage, withClaims } from './page.ts';

/** This much text takes about as long to parse as a thread takes to start. */
const MIN_CHARS_FOR_THREAD = 16_000;

/** Reads the pages' claims. If much of their text is new, remark runs on another core while this one does the rest. */
export async function parsePages(repo: Repo, sources: PageSource[]): Promise<Page[]> {
  const { pageCache, snapshot } = repo;
  const texts = snapshot.read(
    sources.map(({ path }) => path),
    MAX_PAGE_BYTES,
  );
  const unparsed = texts.filter(
    (text, index) => typeof text === 'string' && sources[index]?.kind !== 'note' && !pageCache.get(ownText(text)),
  );
  if (unparsed.join('').length < MIN_CHARS_FOR_THREAD) {
    const pages: Page[] = [];
    for (const [index, source] of sources.entries()) {
      // Git works meanwhile only if the event loop gets to close its input and take its output.
      await setImmediate();
      pages.push(parsePage(source, texts[index] ?? '', pageCache.parse));
    }
    return pages;
  }
  const thread = new ParserThread();
  const pageAt = memoize(async (index: number): Promise<Page> => {
    const [page, body] = openPage(sources[index] as PageSource, texts[index] ?? '');
    if (!body) return page;
    return withClaims(page, body, pageCache.get(body[0]) ?? pageCache.keep(body[0], await thread.parse(...body)));
  });
  const indexes = [...sources.keys()];
  const lengthAt = (index: number): number => `${texts[index]}`.length;
  try {
    // The short pages go first, so that their claims are read while the long ones are parsed.
    for (const index of indexes.toSorted((a, b) => lengthAt(a) - lengthAt(b))) void pageAt(index);
    return await whileWaiting(Promise.all(indexes.map(pageAt)), repo.prepare());
  } finally {
    thread.close();
  }
}

/** Takes one step in each turn of the event loop, until the result is there. */
async function whileWaiting<T>(result: Promise<T>, steps: Iterator<unknown>): Promise<T> {
  const turn = (): Promise<T | undefined> => Promise.race([result, setImmediate(undefined)]);
  while ((await turn()) === undefined && !steps.next().done);
  return result;
}
