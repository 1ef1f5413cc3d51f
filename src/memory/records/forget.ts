import {
  applyUndoablePlan,
  type Change,
  describePlan,
  type Plan,
  planBytes,
  planText,
  undoLastPlan,
} from '../../edits/index.ts';
import { updateFrontMatter } from '../../markdown/index.ts';
import { type Project, storePath } from '../../project/index.ts';
import { UserError, unique } from '../../util/index.ts';
import type { Catalog } from '../catalog/catalog.ts';
import { withCatalog } from '../catalog/open.ts';
import { selectRecord } from '../catalog/select.ts';
import type { Summary } from '../store/document.ts';
import { TOMBSTONES } from '../store/layout.ts';
import { linkFilesOf } from './links.ts';
import { type Listing, toListing } from './read.ts';

const HISTORY = 'forget';
const TOMBSTONE_TEXT = 'A record with this fingerprint was forgotten. Delete this file to let mixai derive it again.\n';

/** A teammate's `reindex` could derive a shared record from its checkpoint again, so its tombstone is shared too. */
function tombstonesFor({ fingerprints, source, place }: Summary): string[] {
  const folder = source && (place === 'shared' || place === 'archive') ? TOMBSTONES : `local/${TOMBSTONES}`;
  return fingerprints.filter((name) => /^[0-9a-f]{16}$/.test(name)).map((name) => `${folder}/${name}`);
}

/** A forgotten record's successor inherits its `supersedes`, or an older record would become current again. */
function planInheritance(project: Project, catalog: Catalog, chosen: Summary[]): Plan {
  const forgotten = new Map(chosen.map((summary) => [summary.id, summary]));
  return catalog.records().flatMap(({ summary }) => {
    if (forgotten.has(summary.id)) return [];
    const inherited = new Set(summary.supersedes);
    for (const id of inherited) {
      const between = forgotten.get(id);
      // An id holds words of a title, so a personal record's stay out of a shared file.
      if (!between || (['local', 'personal'].includes(between.place) && summary.place === 'shared')) continue;
      for (const older of between.supersedes) if (older !== summary.id) inherited.add(older);
    }
    if (inherited.size === new Set(summary.supersedes).size) return [];
    const supersedes = [...inherited].filter((id) => !forgotten.has(id));
    const path = storePath(project, summary.file);
    return planText(project, path, (text) => text && updateFrontMatter(text, { supersedes }));
  });
}

export interface ForgetPlan {
  records: Listing[];
  plan: Plan;
}

/** What forgetting these records would do, so that a person can be asked first. */
export function planForgetting(project: Project, selectors: string[]): ForgetPlan {
  return withCatalog(project, (catalog) => {
    const chosen = unique(selectors.map((selector) => selectRecord(project, catalog, selector).summary));
    const ids = chosen.map(({ id }) => id);
    const isArchivedCopy = ({ id, place }: Summary): boolean => place === 'archive' && ids.includes(id);
    const copies = catalog.records().flatMap(({ summary }) => (isArchivedCopy(summary) ? summary : []));
    const edit = (file: string, bytes?: Buffer): Plan => planBytes(project, storePath(project, file), bytes);
    const plan = [
      ...unique(chosen.flatMap(tombstonesFor)).flatMap((file) => edit(file, Buffer.from(TOMBSTONE_TEXT))),
      ...unique([...chosen, ...copies]).flatMap(({ file }) => edit(file)),
      ...planInheritance(project, catalog, chosen),
      ...linkFilesOf(project, ids).flatMap((file) => edit(file)),
    ];
    return { records: chosen.map((summary) => toListing(project, catalog, summary)), plan };
  });
}

export function forgetRecords(
  project: Project,
  { records, plan }: ForgetPlan,
): { forgotten: Listing[]; changes: Change[] } {
  applyUndoablePlan(project, HISTORY, plan);
  return { forgotten: records, changes: describePlan(project, plan) };
}

/** Restores, byte for byte, what the last `forgetRecords` removed. Each further call undoes an earlier one. */
export function undoForgetting(project: Project): { restored: string[]; changes: Change[] } {
  const plan = undoLastPlan(project, HISTORY);
  if (!plan)
    throw new UserError('Nothing has been forgotten on this machine.', 'A committed record is still in git history.');
  const changes = describePlan(project, plan);
  return { restored: changes.flatMap(({ path, action }) => (action === 'create' ? path : [])), changes };
}
