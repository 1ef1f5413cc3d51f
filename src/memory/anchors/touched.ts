import {
  type Anchor,
  anchorsAt,
  CodeView,
  type Drift,
  judgeAnchor,
  parseAnchor,
  placeOf,
  toDrift,
} from '../../code/index.ts';
import { gitList } from '../../git/index.ts';
import { parseFrontMatter } from '../../markdown/index.ts';
import { isStoreCommitted, type Project } from '../../project/index.ts';
import { withRecords } from '../catalog/open.ts';
import { type Listing, toListing } from '../records/read.ts';
import { isHistory } from '../records/types.ts';
import { citedIn } from './drift.ts';

export interface TouchedRecord extends Listing {
  drift: Drift[];
}

/** The anchor as it would have been made at that commit, so that this branch is not blamed for older drift. */
async function anchoredAt(base: CodeView, anchor: Anchor): Promise<Anchor[]> {
  const verdict = await judgeAnchor(base, anchor);
  if (verdict?.status === 'gone') return [];
  return anchorsAt(base, verdict?.now ? parseAnchor(verdict.now) : anchor);
}

/** The current records, older than the commit, whose code has moved, changed or gone since it. */
export async function recordsTouchedSince(project: Project, commit: string): Promise<TouchedRecord[]> {
  const [base, view] = [new CodeView(project, { commit }), new CodeView(project, { readOnly: true })];
  const changed =
    gitList(project, ['diff-index', '-z', '--name-only', '--relative', '--no-renames', commit, '--']) ?? [];
  const touched = new Set(
    changed.flatMap((path) => path.split('/').map((_, depth, parts) => parts.slice(0, depth + 1).join('/'))),
  );
  const records = withRecords(project, (catalog) =>
    catalog
      .records()
      .filter(({ summary }) => catalog.holdsForTeam(summary) && !isHistory(summary.type) && summary.files.length > 0)
      .map(({ summary }) => ({ listing: toListing(project, catalog, summary), anchors: summary.anchors ?? [] })),
  );
  // The records are read as they were, since this branch may have mended or confirmed their anchors.
  const texts = isStoreCommitted(project)
    ? base.history.contents.texts(records.map(({ listing }) => `${commit}:./${listing.path}`))
    : undefined;
  const found: TouchedRecord[] = [];
  for (const [index, { listing, anchors }] of records.entries()) {
    const { data } = parseFrontMatter(texts?.[index] ?? '');
    const written = texts ? citedIn(data) : anchors;
    const drift = new Map<string, Drift>();
    for (const cited of written.map(parseAnchor)) {
      const staysAsItWas = !touched.has(cited.path) && !view.lacks(cited.path);
      for (const anchor of staysAsItWas ? [] : await anchoredAt(base, cited)) {
        const verdict = touched.has(anchor.path) && (await judgeAnchor(view, anchor));
        if (verdict) drift.set(placeOf(anchor), toDrift(verdict));
      }
    }
    if (drift.size > 0) found.push({ ...listing, drift: [...drift.values()] });
  }
  return found;
}
