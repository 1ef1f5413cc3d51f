import { bareName, CodeView, guessDefinition, parseAnchor } from '../../code/index.ts';
import type { Project } from '../../project/index.ts';
import { memoize } from '../../util/index.ts';
import type { Catalog } from '../catalog/catalog.ts';
import { locatorOf } from './locate.ts';
import { byScore, type Match, type Prior, worthOf } from './match.ts';
import type { Query } from './query.ts';

/** The weight of a word in the cited code, relative to a word in the record itself. */
const CODE_WEIGHT = 0.4;
const MAX_MATCHES = 30;
const MAX_SYMBOLS = 2;
const DEFINITION_CHARS = 1500;
const COMMENT_CHARS = 500;
const COMMENT_ABOVE = /(?:^[ \t]*(?:\/[/*]|[#*@]|--).*\n)+(?![\s\S])/m;

/** The start of a cited definition, with the comment above it. */
function definitionOf(view: CodeView, cited: string): string {
  const { path, symbol } = parseAnchor(cited);
  const code = (symbol && view.read(path)) || '';
  const definition = symbol && guessDefinition(code, bareName(symbol));
  if (!definition) return '';
  const start = code.indexOf(definition);
  const [comment = ''] = COMMENT_ABOVE.exec(code.slice(Math.max(0, start - COMMENT_CHARS), start)) ?? [];
  return comment + definition.slice(0, DEFINITION_CHARS);
}

/** Boosts records whose cited code has query words that they lack. The code is read now, so it is never stale. */
export function withCitedCode(
  project: Project,
  catalog: Catalog,
  query: Query,
  prior: Prior,
  matches: Match[],
): Match[] {
  const view = new CodeView(project);
  const locate = locatorOf(query.keys());
  const postingsOf = memoize((term: string) => catalog.postings(term));
  const lifted = matches.map((match, rank) => {
    const { entry, passage, score, bm25 } = match;
    if (rank >= MAX_MATCHES || entry.summary.kind !== 'record') return match;
    const symbols = entry.summary.files.filter((cited) => cited.includes('#')).slice(0, MAX_SYMBOLS);
    const found = locate(symbols.map((cited) => definitionOf(view, cited)).join('\n'));
    const gain = [...new Set(found.map(({ term }) => term))]
      .map(postingsOf)
      .filter(({ passages }) => !passages.includes(entry.firstPassage + passage))
      .reduce((sum, postings) => sum + CODE_WEIGHT * (query.get(postings.term) ?? 0) * worthOf(postings, catalog), 0);
    return { ...match, score: score + gain * prior(entry.summary), bm25: bm25 + gain };
  });
  return lifted.sort(byScore);
}
