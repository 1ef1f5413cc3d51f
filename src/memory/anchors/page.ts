import { existsSync, statSync } from 'node:fs';
import { resolve } from 'node:path';
import {
  type Anchor,
  anchorsAt,
  CodeView,
  formatAnchor,
  judgeAnchor,
  parseAnchor,
  placeOf,
  withoutUnshared,
} from '../../code/index.ts';
import { applyPlan, planText } from '../../edits/index.ts';
import { listField, parseFrontMatter, updateFrontMatter } from '../../markdown/index.ts';
import { type Project, projectPath, resolveInProject, storeFileOf, storePath } from '../../project/index.ts';
import { readText, UserError, unique } from '../../util/index.ts';
import { withCatalog } from '../catalog/open.ts';
import { selectEntry } from '../catalog/select.ts';
import { projectFile } from '../records/fields.ts';
import { locate } from '../store/layout.ts';
import { anchorsFor } from './cite.ts';
import { quotesFrom } from './quotes.ts';

export interface AnchoredPage {
  path: string;
  /** All of the page's current anchors, as written. */
  anchors: string[];
  changes: { text: string; action: 'added' | 'confirmed' | 'moved' | 'removed'; now?: string }[];
}

type Change = AnchoredPage['changes'][number];

const MARKDOWN = /\.(?:mdc?|mdx|markdown)$/i;

/** A markdown file of the project or the store, or else whatever an id selects. */
function findPage(project: Project, given: string): string {
  const places = [resolve(project.host.cwd, given), resolve(project.store, given)];
  const file = places
    .map((place) => resolveInProject(project, place))
    .find((real) => real && existsSync(real) && statSync(real).isFile());
  const selected = (): string => withCatalog(project, (catalog) => selectEntry(catalog, given).summary.file);
  const real = file ?? storePath(project, selected());
  if (!MARKDOWN.test(real))
    throw new UserError(
      `${given} is not markdown.`,
      'Name the page first, then the code: mixai anchor PAGE PATH#SYMBOL',
    );
  const inStore = storeFileOf(project, real);
  if (inStore !== undefined && (inStore === 'HANDOFF.md' || /^(?:handoff|transcript)$/.test(locate(inStore).kind)))
    throw new UserError('A handoff is never edited.', 'Write a new one with "mixai export".');
  return real;
}

async function requireAnchors(view: CodeView, place: Anchor): Promise<Anchor[]> {
  const { path, symbol } = place;
  if (!view.holds(path)) throw new UserError(`${path} is not in this project.`, 'Check the path and its letter case.');
  const anchors = await anchorsAt(view, place);
  if (anchors.length === 0)
    throw new UserError(
      `Found no definition of ${symbol} in ${path}.`,
      `"mixai code outline ${path}" lists what it has.`,
    );
  if (withoutUnshared(view, anchors).length > 0) return anchors;
  throw new UserError(`${path} is ignored by git, or is memory itself.`, 'Anchor to code that is committed.');
}

/** The anchor for the same code as it is now, wherever that is. */
async function confirm(view: CodeView, old: Anchor): Promise<{ anchors: Anchor[]; change?: Change }> {
  const verdict = await judgeAnchor(view, old);
  const text = placeOf(old);
  if (verdict?.status === 'gone') return { anchors: [], change: { text, action: 'removed' } };
  const fresh = verdict || !old.hash ? await anchorsAt(view, verdict?.now ? parseAnchor(verdict.now) : old) : [];
  if (fresh.length === 0 || fresh.map(formatAnchor).join() === formatAnchor(old)) return { anchors: [old] };
  return { anchors: fresh, change: { text, action: verdict?.now ? 'moved' : 'confirmed', now: verdict?.now } };
}

/**
 * Anchors a page to this code. With none, it says that the page still holds: its anchors are taken afresh,
 * or, if it has none, made from what it cites.
 */
export async function anchorPage(
  project: Project,
  page: string,
  code: string[],
  { remove = false } = {},
): Promise<AnchoredPage> {
  const file = findPage(project, page);
  const path = projectPath(project, file);
  const { data, body, problem } = parseFrontMatter(readText(file) ?? '');
  if (problem) throw new UserError(`${path}, line ${problem.line}: ${problem.message}.`, 'Mend it in an editor first.');
  const view = new CodeView(project);
  const anchors = new Map(
    listField(data, 'anchors').map((written) => [placeOf(parseAnchor(written)), parseAnchor(written)]),
  );
  const changes: Change[] = [];
  const add = (anchor: Anchor): void => {
    const [text, old] = [placeOf(anchor), anchors.get(placeOf(anchor))];
    if (old && (old.hash === anchor.hash || (old.hash && !old.symbol))) return;
    changes.push({ text, action: old ? 'confirmed' : 'added' });
    anchors.set(text, anchor);
  };
  const places = code.map((given) => parseAnchor(projectFile(project, given)));
  if (remove) {
    for (const text of places.length > 0 ? places.map(placeOf) : [...anchors.keys()]) {
      if (!anchors.delete(text))
        throw new UserError(`${path} has no anchor ${text}.`, `It has: ${[...anchors.keys()].join(', ') || 'none'}.`);
      changes.push({ text, action: 'removed' });
    }
  } else if (places.length > 0) {
    for (const place of places) (await requireAnchors(view, place)).forEach(add);
  } else if (anchors.size === 0) {
    (await anchorsFor(project, { text: body, files: listField(data, 'files') })).map(parseAnchor).forEach(add);
  } else {
    const old = [...anchors.values()];
    anchors.clear();
    for (const { anchors: fresh, change } of await Promise.all(old.map((anchor) => confirm(view, anchor)))) {
      for (const anchor of fresh) anchors.set(placeOf(anchor), anchor);
      if (change) changes.push(change);
    }
  }
  const written = [...anchors.values()].map(formatAnchor);
  const quoted = listField(data, 'quotes');
  const words = [...listField(data, 'title'), body, ...listField(data, 'facts')].join('\n');
  const found = quotesFrom(view, [...anchors.values()], words);
  // Adding one anchor does not confirm what the page quotes from the others.
  const quotes = places.length > 0 && !remove ? unique([...quoted, ...found]) : found;
  for (const text of unique(quoted)) if (!quotes.includes(text)) changes.push({ text, action: 'removed' });
  for (const text of quotes) if (!quoted.includes(text)) changes.push({ text, action: 'added' });
  const update = (text = ''): string => updateFrontMatter(text, { anchors: written, quotes });
  if (changes.length > 0) applyPlan(project, planText(project, file, update));
  return { path, anchors: written, changes };
}

export function renderAnchoredPage({ path, anchors, changes }: AnchoredPage): string {
  const lines = changes.map(({ text, action, now }) => `  ${action} ${text}${now ? ` to ${now}` : ''}`);
  if (lines.length > 0) return [path, ...lines].join('\n');
  if (anchors.length > 0) return `The anchors of ${path} already match the code.`;
  return `${path} cites no code that could be found. Name some: mixai anchor ${path} PATH#SYMBOL`;
}
