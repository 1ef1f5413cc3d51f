import { resolve } from 'node:path';
import { applyPlan, planText } from '../../edits/index.ts';
import { updateFrontMatter } from '../../markdown/index.ts';
import type { Project } from '../../project/index.ts';
import { unique } from '../../util/index.ts';
import { cleanLine } from '../records/fields.ts';
import { listRecords, type MemoryRecord } from '../records/read.ts';
import { type SavedRecord, saveRecords } from '../records/save.ts';
import type { IncomingRecord, Skip } from './importer.ts';

export interface ImportedRecord {
  /** `revised`: its text or status changed in the source since the last import. `known`: memory has its text. */
  action: 'added' | 'revised' | 'known';
  /** A dry run gives neither for a record that it would write. */
  id?: string;
  path?: string;
  type: string;
  title: string;
  /** Only `shared` is meant for git. */
  place: string;
  source: string;
}

/** Groups to save in turn, so that a record has an id before its successor names it. */
function inSaveOrder(records: IncomingRecord[]): IncomingRecord[][] {
  const waves: IncomingRecord[][] = [];
  for (let waiting = records; waiting.length > 0; ) {
    const unsaved = new Set(waiting.map(({ key }) => key));
    const ready = new Set(waiting.filter(({ replaces = [] }) => !replaces.some((key) => unsaved.has(key))));
    // When records supersede each other in a cycle, the first is saved alone.
    if (ready.size === 0) ready.add(waiting[0] as IncomingRecord);
    waves.push([...ready]);
    waiting = waiting.filter((record) => !ready.has(record));
  }
  return waves;
}

/** Saves what is new. A record whose text changed in its source supersedes its earlier import. */
export async function saveIncoming(
  project: Project,
  name: string,
  records: IncomingRecord[],
  { dryRun, skip }: { dryRun: boolean; skip: Skip },
): Promise<ImportedRecord[]> {
  if (records.length === 0) return [];
  const existing = listRecords(project);
  const byId = new Map(existing.map((record) => [record.id, record]));
  const lastImport = new Map(
    existing.toReversed().flatMap((record) => (isLastImport(record, byId) ? [[record.source, record]] : [])),
  );
  const ids = new Map<string, string>();
  const results = new Map<IncomingRecord, ImportedRecord>();
  const sourceOf = ({ key }: IncomingRecord): string => cleanLine(project, `${name}:${key}`) ?? name;

  const report = (record: IncomingRecord, { id, path, type, title, duplicate }: SavedRecord): ImportedRecord => {
    const source = sourceOf(record);
    const earlier = lastImport.get(source);
    const exists = duplicate ? byId.has(id) : !dryRun;
    if (exists) ids.set(record.key, id);
    if (earlier && earlier.id !== id && byId.get(id)?.source === source) {
      skip(title, 'changed back to a text that a later import superseded; supersede that one to follow');
    }
    if (earlier?.place === 'inbox' && !duplicate)
      skip(earlier.id, 'an earlier version, which still waits in the inbox; reject it with "mixai memory review"');
    const restated = duplicate && earlier?.id === id && followStatus(project, earlier, record.status, dryRun);
    const action = restated ? 'revised' : duplicate ? 'known' : earlier ? 'revised' : 'added';
    const place = byId.get(id)?.place ?? record.place ?? 'shared';
    return { action, ...(exists || !dryRun ? { id, path } : {}), type, title, place, source };
  };

  for (const wave of inSaveOrder(records)) {
    const inputs = wave.map((record) => {
      const source = sourceOf(record);
      const earlier = lastImport.get(source);
      const predecessors = [
        earlier?.place === 'inbox' ? undefined : earlier?.id,
        ...(record.replaces ?? []).map((key) => ids.get(key)),
      ];
      return { ...record, source, supersedes: unique(predecessors).filter((id) => id !== undefined) };
    });
    const saved = await saveRecords(project, inputs, { dryRun });
    for (const [index, record] of wave.entries()) results.set(record, report(record, saved[index] as SavedRecord));
  }
  return records.flatMap((record) => results.get(record) ?? []);
}

function isLastImport({ source, supersededBy }: MemoryRecord, byId: Map<string, MemoryRecord>): boolean {
  return source !== undefined && byId.get(supersededBy ?? '')?.source !== source;
}

/** A record that its source has since withdrawn must not stay current here. Returns whether its status changes. */
function followStatus(project: Project, record: MemoryRecord, status: string | undefined, dryRun: boolean): boolean {
  if (status === undefined || status === record.status) return false;
  const update = (text?: string): string | undefined => text && updateFrontMatter(text, { status });
  const plan = planText(project, resolve(project.root, record.path), update);
  if (!dryRun) applyPlan(project, plan);
  return true;
}
