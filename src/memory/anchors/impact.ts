import {
  type Anchor,
  bareName,
  CodeView,
  countWord,
  type Drift,
  judgeAnchor,
  parseAnchor,
  placeOf,
} from '../../code/index.ts';
import type { Project } from '../../project/index.ts';
import { clip, joinLines, oneLine, UserError, unique } from '../../util/index.ts';
import { byDate, type Catalog, type Entry } from '../catalog/catalog.ts';
import { withRecords } from '../catalog/open.ts';
import { projectFile } from '../records/fields.ts';
import { opensWithTitle, textOfRecord } from '../records/format.ts';
import { isFile } from '../records/mentions.ts';
import { type Listing, readEntry, toListing } from '../records/read.ts';
import { isHistory } from '../records/types.ts';
import { marksOf } from '../search/hit.ts';
import { parseQuery } from '../search/query.ts';
import type { MemoryDocument } from '../store/document.ts';
import { codeCitedBy, driftLine, withDrift } from './drift.ts';

export interface ImpactHit extends Listing {
  /** The cited file, folder or definition that links this record to the code. */
  cites: string;
  preview: string;
  drift?: Drift[];
}

export interface Impact {
  target: string;
  hits: ImpactHit[];
  omitted: number;
}

interface Match {
  entry: Entry;
  cites: string;
  /** It is 0 for the target itself, 1 for what encloses it or is inside it, and 2 for a looser mention. */
  distance: number;
}

const DEFAULT_LIMIT = 20;
const PREVIEW_CHARS = 200;

const endsInName = (whole: string, end: string): boolean => `.${whole}`.endsWith(`.${end}`);

function parseTarget(project: Project, view: CodeView, given: string): Partial<Anchor> {
  if (!given.trim()) throw new UserError('There is no code to look up.', 'Give a path, a name, or PATH#SYMBOL.');
  const place = parseAnchor(projectFile(project, given));
  if (view.holds(place.path) === undefined)
    throw new UserError(`${given} is outside the project.`, 'Name a file in it, or pass --cwd.');
  const isPath = place.symbol || place.path.includes('/') || isFile(place.path) || view.holds(place.path);
  return isPath ? place : { symbol: parseAnchor(`name.x#${given.trim()}`).symbol };
}

function distanceBetween({ path, symbol }: Partial<Anchor>, cited: Anchor): number | undefined {
  const isSameFile = !path || `/${path}`.endsWith(`/${cited.path}`) || `/${cited.path}`.endsWith(`/${path}`);
  if (!isSameFile)
    return path === '.' || `${cited.path}/`.startsWith(`${path}/`) || path.startsWith(`${cited.path}/`) ? 2 : undefined;
  if (!symbol) return 0;
  if (!cited.symbol) return path ? 2 : undefined;
  if (endsInName(cited.symbol, symbol) || endsInName(symbol, cited.symbol)) return 0;
  return `.${cited.symbol}`.includes(`.${symbol}.`) || symbol.startsWith(`${cited.symbol}.`) ? 1 : undefined;
}

function isCurrent(catalog: Catalog, { summary }: Entry): boolean {
  const { kind, place, type } = summary;
  if (kind !== 'record') return kind === 'page' && place === 'shared';
  return (place === 'shared' || place === 'local') && catalog.isCurrent(summary) && !isHistory(type);
}

/** The index narrows the files to open. It has the words of every cited path too. */
function entriesWith(catalog: Catalog, words: string): Entry[] {
  const lists = [...parseQuery(words).keys()]
    .map((term) => catalog.postings(term).passages)
    .filter(({ length }) => length > 0);
  const rarest = lists.sort((a, b) => a.length - b.length)[0] ?? [];
  return unique(rarest.flatMap((passage) => catalog.ownerOf(passage) ?? []));
}

/** A name such as `total` is also an English word, so it counts only where it is written as code. */
function namesInWords(document: MemoryDocument | undefined, name: string): boolean {
  const words = document ? textOfRecord(document) : '';
  if (/\p{Ll}\p{Lu}|_/u.test(name)) return countWord(words, name) > 0;
  return countWord(words, `${name}\``) + countWord(words, `${name}(`) > 0;
}

function nearest(entry: Entry, target: Partial<Anchor>, cited: Anchor[]): Match | undefined {
  const matches = cited.flatMap((anchor) => {
    const distance = distanceBetween(target, anchor);
    return distance === undefined ? [] : { entry, cites: placeOf(anchor), distance };
  });
  return matches.sort((a, b) => a.distance - b.distance)[0];
}

/** The anchors that still name the old location of code that has moved to the target. */
async function movedHere(view: CodeView, target: Partial<Anchor>, entries: Entry[]): Promise<Match[]> {
  const isNamedIn = (path: string, symbol: string): boolean => countWord(view.read(path) ?? '', bareName(symbol)) > 0;
  const found = entries.map(async (entry) => {
    const anchors = (entry.summary.anchors ?? []).map(parseAnchor);
    const misplaced = anchors.filter(
      ({ path, symbol }) =>
        view.lacks(path) || (symbol && (!isNamedIn(path, symbol) || (target.path && isNamedIn(target.path, symbol)))),
    );
    const verdicts = await Promise.all(misplaced.map((anchor) => judgeAnchor(view, anchor)));
    const places = verdicts.flatMap((verdict) => (verdict?.now ? parseAnchor(verdict.now) : []));
    return nearest(entry, target, places) ?? [];
  });
  return (await Promise.all(found)).flat();
}

interface ImpactRequest {
  target: string;
  limit?: number;
  /** For a hook: only what cites this very file by its name, which the index finds at once. No file is parsed. */
  isQuick?: boolean;
}

/** The current records and pages that relate to a file, a folder or a definition: closest and most important first. */
export async function findImpact(
  project: Project,
  { limit = DEFAULT_LIMIT, isQuick, ...request }: ImpactRequest,
): Promise<Impact> {
  const view = new CodeView(project);
  const target = parseTarget(project, view, request.target);
  const name = target.symbol && bareName(target.symbol);
  const { catalog, current, naming } = withRecords(project, (opened) => {
    const onlyCurrent = (entries: Entry[]): Entry[] => entries.filter((entry) => isCurrent(opened, entry));
    const all = isQuick ? entriesWith(opened, target.path?.split('/').at(-1) ?? '') : opened.entries;
    return { catalog: opened, current: onlyCurrent(all), naming: name ? onlyCurrent(entriesWith(opened, name)) : [] };
  });
  const direct = current.flatMap((entry) => nearest(entry, target, entry.summary.files.map(parseAnchor)) ?? []);
  const named = naming
    .filter((entry) => namesInWords(readEntry(project, entry), name ?? ''))
    .map((entry) => ({ entry, cites: name ?? '', distance: 1 }));
  const all = isQuick
    ? direct.filter(({ distance }) => distance === 0)
    : [...direct, ...named, ...(await movedHere(view, target, current))];
  const best = new Map(all.sort((a, b) => b.distance - a.distance).map((match) => [match.entry, match]));
  const ranked = [...best.values()].sort(
    ({ distance, entry: { summary: a } }, { distance: other, entry: { summary: b } }) =>
      distance - other || b.importance - a.importance || byDate(b, a),
  );
  const answers = ranked.slice(0, limit).flatMap(({ entry, cites }): Parameters<typeof withDrift<ImpactHit>>[1] => {
    const document = readEntry(project, entry);
    if (!document) return [];
    const isPage = entry.summary.kind === 'page';
    const word = bareName(parseAnchor(cites).symbol ?? '') || (cites.split('/').at(-1) ?? '');
    const passage = isPage ? (document.body.split('\n').find((line) => line.includes(word)) ?? '') : undefined;
    const preview = clip(oneLine((passage ?? document.body).slice(0, 2 * PREVIEW_CHARS)), PREVIEW_CHARS);
    const code = codeCitedBy(document, passage);
    const anchors = code.anchors.filter(({ path, symbol }) => !(isQuick && symbol && view.needsParser(path)));
    const hit = { ...toListing(project, catalog, entry.summary), cites, preview };
    return [[hit, { ...code, anchors }]];
  });
  const shown = [target.path, target.symbol].filter(Boolean).join('#');
  return { target: shown, hits: await withDrift(project, answers), omitted: Math.max(0, ranked.length - limit) };
}

export function renderImpact({ target, hits, omitted }: Impact): string {
  if (hits.length === 0) return `Nothing in memory cites ${target}.`;
  const entries = hits.map((hit) => {
    const { id, path, type, title, preview, cites } = hit;
    const about = [type, ...marksOf(hit), cites !== target && `on ${cites}`].filter(Boolean).join(', ');
    const lines = [!opensWithTitle(preview, title) && title, preview, driftLine(hit.drift)];
    return [`${type === 'page' ? path : id}  (${about})`, ...lines.filter(Boolean)].join('\n  ');
  });
  return joinLines([...entries, omitted > 0 && `${omitted} more did not fit the limit.`]);
}
