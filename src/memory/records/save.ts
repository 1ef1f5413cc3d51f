import { CodeView, parseAnchor } from '../../code/index.ts';
import { type Project, storePath, withLock } from '../../project/index.ts';
import { removeFile } from '../../util/index.ts';
import { anchorsFor, warnOfUnknownSymbols } from '../anchors/cite.ts';
import { quotesFrom } from '../anchors/quotes.ts';
import { aliasOf, type Catalog } from '../catalog/catalog.ts';
import { withRecords, withWatchedCatalog } from '../catalog/open.ts';
import { selectRecord } from '../catalog/select.ts';
import { nearestTo, type Rival, rivalsOf } from '../conflicts/marks.ts';
import type { Relation } from '../graph/types.ts';
import type { Rule } from '../rules/rule.ts';
import { warnOfIdleRule } from '../rules/standing.ts';
import { findSimilar } from '../search/similar.ts';
import { parseDocument, type Summary } from '../store/document.ts';
import { shownPath } from '../store/scan.ts';
import { type Draft, formatDraft, type NewRecord, toDraft, writeDraft } from './draft.ts';
import { editRecord, supersededIds } from './edit.ts';
import { cleanFiles } from './fields.ts';
import { linkToEntities } from './links.ts';
import { findMentions, type Mentions } from './mentions.ts';
import type { Listing } from './read.ts';
import { readTombstones } from './tombstones.ts';
import { matchType, RECORD_TYPES } from './types.ts';

export interface SavedRecord {
  id: string;
  path: string;
  type: string;
  title: string;
  /** True when nothing was written. The other fields then describe the existing record with this text. */
  duplicate: boolean;
  /** The id of the record that supersedes the existing one. */
  supersededBy?: string;
  /** True when the existing record was forgotten. `path` is then its tombstone. */
  forgotten?: true;
}

export interface EnrichedRecord extends SavedRecord {
  /** Near matches, which are kept. */
  similar: Listing[];
  /** The live records that it contradicts. */
  conflicts: Rival[];
  /** The other live records that are most nearly about the same thing. */
  nearest: { id: string; title: string }[];
  /** True when the record already existed, and only gained `supersedes` or a rule. */
  amended?: true;
  mentions: Mentions;
  /** The relations from the record to known entities. */
  links: Relation[];
}

/** A repeated text is no duplicate when it supersedes something, or shares a record that was private. */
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
    if (place === 'inbox' && fingerprints[0] === saved.fingerprints[0]) removeFile(storePath(project, file));
  }
}

function saveDrafts(project: Project, catalog: Catalog, drafts: Draft[], dryRun: boolean): SavedRecord[] {
  const tombstones = readTombstones(project);
  const twins = new Map<string, Summary[]>(drafts.map(({ fingerprint }) => [fingerprint, []]));
  const remember = (summary: Summary): void => {
    for (const print of summary.fingerprints) twins.get(print)?.push(summary);
  };
  for (const { summary } of catalog.records()) remember(summary);
  for (const draft of drafts) draft.supersedes = supersededIds(project, catalog, draft.supersedes, draft.place);
  return drafts.map((draft): SavedRecord => {
    const same = (twins.get(draft.fingerprint) ?? []).filter((twin) => repeats(draft, twin));
    const twin = same.find((summary) => catalog.isCurrent(summary)) ?? same[0];
    const tombstone = !twin && draft.source && tombstones.get(draft.fingerprint);
    if (tombstone) {
      const { fingerprint: id, type, shownTitle: title } = draft;
      return { id, path: shownPath(project, tombstone), type, title, duplicate: true, forgotten: true };
    }
    const summary = twin ?? parseDocument(...writeDraft(project, draft, dryRun)).summary;
    if (!twin) remember(summary);
    if (!twin && !dryRun) removeCaptured(project, twins.get(draft.fingerprint) ?? [], summary);
    const { id, file, type, title } = summary;
    const supersededBy = catalog.supersededBy(summary);
    return { id, path: shownPath(project, file), type, title, duplicate: Boolean(twin), supersededBy };
  });
}

/** Only processes that save the same text have to wait for each other. */
const lockFor = (draft: Draft | undefined): string => `save-${draft?.fingerprint}`;

/** Saves many records, and returns the results in the same order. All are checked before the first is written. */
export async function saveRecords(
  project: Project,
  inputs: NewRecord[],
  { dryRun = false } = {},
): Promise<SavedRecord[]> {
  const now = project.host.now().getTime();
  const drafts = inputs.map((input, index) => toDraft(project, input, new Date(now - inputs.length + index + 1)));
  const save = (): SavedRecord[] => withRecords(project, (catalog) => saveDrafts(project, catalog, drafts, dryRun));
  return dryRun || drafts.length === 0 ? save() : withLock(project, lockFor(drafts[0]), save);
}

/** A record that replaces a decision becomes a decision, and not a note that would expire. */
function typeReplaced(project: Project, { supersedes = [] }: NewRecord): string | undefined {
  const [selector] = [supersedes].flat();
  if (selector === undefined) return undefined;
  const typeOf = (catalog: Catalog): string => selectRecord(project, catalog, selector).summary.type;
  return matchType(withRecords(project, typeOf), RECORD_TYPES);
}

/** The records with exactly the draft's words, in the place where the draft would be saved. */
function copiesOf(catalog: Catalog, { fingerprint, place = 'shared' }: Draft): Summary[] {
  const summaries = catalog.records().map(({ summary }) => summary);
  return summaries.filter((summary) => summary.fingerprints[0] === fingerprint && summary.place === place);
}

/**
 * An agent that is shown a conflict saves the same words again, with `supersedes`. The existing record then gains that
 * field, or a rule, so that no second copy is created.
 */
async function amendDuplicate(project: Project, draft: Draft): Promise<boolean> {
  const { rule, place = 'shared', type, tags, files, importance } = draft;
  if (draft.source || place === 'inbox' || [...draft.supersedes, ...rule.applies, ...rule.forbid].length === 0)
    return false;
  const catalog = await withWatchedCatalog(project, (opened) => opened, { withTranscripts: false });
  const twin = copiesOf(catalog, draft).find((summary) => catalog.isCurrent(summary));
  if (!twin) return false;
  const supersedes = supersededIds(project, catalog, draft.supersedes, place);
  if (supersedes.includes(twin.id)) return false;
  const isKnown = (key: keyof Rule): boolean => rule[key].every((value) => twin.rule?.[key].includes(value));
  const hasRule = isKnown('applies') && isKnown('except') && isKnown('forbid');
  if (hasRule && supersedes.every((id) => twin.supersedes.includes(id))) return false;
  const uncited = files?.filter((file) => !twin.files.includes(file));
  await editRecord(project, twin.id, {
    ...rule,
    supersedes,
    tags,
    files: uncited,
    importance,
    type: twin.type === 'note' ? type : undefined,
  });
  return true;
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
  draft.quotes = quotesFrom(new CodeView(project), draft.anchors.map(parseAnchor), text);
  if (!isPersonal) await warnOfIdleRule(project, draft.rule);
  const amended = (await amendDuplicate(project, draft)) || undefined;
  const save = (): Promise<Omit<EnrichedRecord, 'links'>> =>
    withWatchedCatalog(project, (catalog) => {
      const near = findSimilar(project, catalog, words);
      // These read the index, which may have to be made again, so they come before the write.
      const [twin] = copiesOf(catalog, draft);
      const summary = twin ?? parseDocument(`${draft.folder}/new.md`, formatDraft(project, draft)).summary;
      const [rivals = [], neighbours] = [rivalsOf(project, catalog, summary), nearestTo(catalog, summary)];
      const saved = saveDrafts(project, catalog, [draft], false)[0] as SavedRecord;
      const isOther = ({ id }: { id: string }): boolean =>
        ![saved.id, ...draft.supersedes].some((own) => own === id || own === aliasOf(id));
      const conflicts = rivals.filter(isOther);
      const nearest = neighbours.filter(isOther).map(({ id, title }) => ({ id, title }));
      return { ...saved, amended, similar: near.filter(isOther), conflicts, nearest, mentions: findMentions(text) };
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
