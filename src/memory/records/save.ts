import { rmSync } from 'node:fs';
import { type Project, storePath, withLock } from '../../project/index.ts';
import { anchorsFor, warnOfUnknownSymbols } from '../anchors/cite.ts';
import type { Catalog } from '../catalog/catalog.ts';
import { withCatalog, withWatchedCatalog } from '../catalog/open.ts';
import { selectRecord } from '../catalog/select.ts';
import type { Relation } from '../graph/types.ts';
import { findSimilar } from '../search/similar.ts';
import type { Summary } from '../store/document.ts';
import { shownPath } from '../store/scan.ts';
import { type Draft, type NewRecord, toDraft } from './draft.ts';
import { supersededIds } from './edit.ts';
import { cleanFiles } from './fields.ts';
import { linkToEntities } from './links.ts';
import { findMentions, type Mentions } from './mentions.ts';
import type { Listing } from './read.ts';
import { readTombstones } from './tombstones.ts';
import { matchType, RECORD_TYPES } from './types.ts';
import { writeDraft } from './write.ts';

export interface SavedRecord {
  id: string;
  path: string;
  type: string;
  title: string;
  /** Nothing was written: the other fields describe the record that has this text. */
  duplicate: boolean;
  /** That record has been superseded by this one. */
  supersededBy?: string;
  /** That record was forgotten. `path` is its tombstone. */
  forgotten?: true;
}

export interface EnrichedRecord extends SavedRecord {
  /** Near matches, which are kept. */
  similar: Listing[];
  mentions: Mentions;
  /** The relations from the record to known entities. */
  links: Relation[];
}

/** Saying a thing again on purpose is no duplicate when it replaces something, or shares what was only here. */
function repeats(draft: Draft, twin: Summary): boolean {
  if (twin.place === 'inbox' && draft.place !== 'inbox') return false;
  if (draft.place === 'personal' && twin.place !== 'personal') return false;
  if (draft.source) return true;
  const isAsVisible = twin.place === 'shared' || twin.place === draft.place || draft.place === 'inbox';
  const replacesNoMore = draft.supersedes.every((id) => twin.supersedes.includes(id));
  return isAsVisible && replacesNoMore && twin.fingerprints[0] === draft.fingerprint;
}

/** A capture needs no review once the same words have been saved on purpose. */
function removeCaptured(project: Project, twins: Summary[], saved: Summary): void {
  for (const { place, file, fingerprints } of saved.place === 'inbox' ? [] : twins) {
    if (place === 'inbox' && fingerprints[0] === saved.fingerprints[0])
      rmSync(storePath(project, file), { force: true });
  }
}

function saveDrafts(project: Project, catalog: Catalog, drafts: Draft[], dryRun: boolean): SavedRecord[] {
  const tombstones = readTombstones(project);
  const twins = new Map<string, Summary[]>(drafts.map(({ fingerprint }) => [fingerprint, []]));
  const remember = (summary: Summary): void => {
    for (const print of summary.fingerprints) twins.get(print)?.push(summary);
  };
  for (const { summary } of catalog.records()) remember(summary);
  for (const draft of drafts) {
    draft.supersedes = supersededIds(project, catalog, draft.supersedes);
  }
  return drafts.map((draft): SavedRecord => {
    const same = (twins.get(draft.fingerprint) ?? []).filter((twin) => repeats(draft, twin));
    const twin = same.find((summary) => catalog.isCurrent(summary)) ?? same[0];
    const tombstone = !twin && draft.source && tombstones.get(draft.fingerprint);
    if (tombstone) {
      const { fingerprint: id, type, shownTitle: title } = draft;
      return { id, path: shownPath(project, tombstone), type, title, duplicate: true, forgotten: true };
    }
    const summary = twin ?? writeDraft(project, draft, dryRun);
    if (!twin) remember(summary);
    if (!twin && !dryRun) removeCaptured(project, twins.get(draft.fingerprint) ?? [], summary);
    const { id, file, type, title } = summary;
    const supersededBy = catalog.supersededBy(summary);
    return { id, path: shownPath(project, file), type, title, duplicate: Boolean(twin), supersededBy };
  });
}

/** Only processes that save the same text have to wait for each other. */
const lockFor = (draft: Draft | undefined): string => `save-${draft?.fingerprint}`;

/** Saves many records, and answers in their order. All are checked before the first is written. */
export async function saveRecords(
  project: Project,
  inputs: NewRecord[],
  { dryRun = false } = {},
): Promise<SavedRecord[]> {
  const now = project.host.now().getTime();
  const drafts = inputs.map((input, index) => toDraft(project, input, new Date(now - inputs.length + index + 1)));
  const save = (): SavedRecord[] =>
    withCatalog(project, (catalog) => saveDrafts(project, catalog, drafts, dryRun), { withTranscripts: false });
  return dryRun || drafts.length === 0 ? save() : withLock(project, lockFor(drafts[0]), save);
}

/** What replaces a decision is a decision, and not a note that would expire. */
function typeReplaced(project: Project, { supersedes = [] }: NewRecord): string | undefined {
  const [selector] = [supersedes].flat();
  if (selector === undefined) return undefined;
  const typeOf = (catalog: Catalog): string => selectRecord(project, catalog, selector).summary.type;
  return matchType(withCatalog(project, typeOf, { withTranscripts: false }), RECORD_TYPES);
}

/** Saves one record, links it to the entities that it names, and says which records nearly say the same. */
export async function saveRecord(project: Project, input: NewRecord): Promise<EnrichedRecord> {
  const draft = toDraft(project, { ...input, type: input.type ?? typeReplaced(project, input) }, project.host.now());
  const words = [draft.title, draft.text].filter(Boolean).join('\n');
  const text = [words, ...draft.facts].join('\n');
  const files = cleanFiles(project, draft.files);
  const isPersonal = draft.place === 'personal';
  draft.anchors = isPersonal ? [] : await anchorsFor(project, { text, files });
  warnOfUnknownSymbols(project, files, draft.anchors);
  const save = (): Promise<Omit<EnrichedRecord, 'links'>> =>
    withWatchedCatalog(project, (catalog) => {
      const near = findSimilar(project, catalog, words);
      const saved = saveDrafts(project, catalog, [draft], false)[0] as SavedRecord;
      const similar = near.filter(({ id }) => id !== saved.id && !draft.supersedes.includes(id));
      return { ...saved, similar, mentions: findMentions(text) };
    });
  // A lock would start private state in whatever folder a personal record is saved from.
  const record = await (isPersonal ? save() : withLock(project, lockFor(draft), save));
  // The graph is committed, so it must not name a record that is not.
  // A repeat is linked too: the first save may have been cut short before its links.
  const isLinked = !isPersonal && !record.forgotten && !record.path.startsWith(`${shownPath(project, 'local')}/`);
  return {
    ...record,
    links: isLinked ? await linkToEntities(project, { ...record, text, files: draft.files ?? [] }) : [],
  };
}

export function renderSaved({ id, path, duplicate, supersededBy, similar, links }: EnrichedRecord): string {
  if (supersededBy) {
    return `Already saved as ${path}, which ${supersededBy} supersedes. To go back to it, supersede that one.`;
  }
  if (duplicate) return `Already saved as ${path}`;
  const near = similar.map((other) => `Similar to ${other.id}: ${other.title}`);
  const advice = similar[0] ? [`If it replaces that, run: mixai memory edit ${id} --supersedes ${similar[0].id}`] : [];
  return [
    `Saved ${path}`,
    ...links.map(({ relationType, to }) => `Linked: ${relationType} ${to}`),
    ...near,
    ...advice,
  ].join('\n');
}
