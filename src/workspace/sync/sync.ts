import { AGENTS, type Agent } from '../../agents/index.ts';
import {
  applyUndoablePlan,
  type Change,
  describePlan,
  diffPlan,
  type Plan,
  undoLastPlan,
  undoUnfinishedPlan,
} from '../../edits/index.ts';
import { type Project, storeFileOf } from '../../project/index.ts';
import { redact } from '../../secrets/index.ts';
import { UserError } from '../../util/index.ts';
import { chooseCopies, reportNotCopied, type Selection, type Wanted } from './choose.ts';
import { type Conflict, describeItem, nounOf, type Spot, spotId } from './item.ts';
import type { CopyRecord, Keeping } from './records.ts';
import { mainFileOf } from './skills.ts';
import { covers, isUsers, type Survey, survey } from './survey.ts';

const HISTORY = 'workspace';

export interface SyncOptions extends Partial<Selection> {
  /** Also read and write the MCP servers in the user's own files. */
  global?: boolean;
  /** The plan is to be applied, so a sync that was cut short is taken back first. */
  toApply?: boolean;
}

export interface SyncResult {
  changes: Change[];
  conflicts: Conflict[];
  warnings: string[];
}

export interface PlannedSync {
  edits: Plan;
  result: SyncResult;
}

const located = ({ path, entry }: Spot): CopyRecord['copy'] => (entry === undefined ? { path } : { path, entry });

function editedConflict({ records }: Survey, record: CopyRecord, what: string): Conflict {
  const file = records.shownFileOf(record);
  const message = `${spotId(record.copy)} is a copy that was edited, so it was not ${what}. Move the edit to ${record.source.path} and delete the copy${file ? `, or delete ${file} to keep it as your own` : ''}.`;
  return { type: 'edited', kind: record.kind, paths: [record.copy.path, record.source.path], message };
}

function removeCopy(found: Survey, record: CopyRecord): Conflict[] {
  const spot = found.copies.find((copy) => spotId(copy.spot) === spotId(record.copy))?.spot;
  if (spot && spot.digest() !== record.digest) return [editedConflict(found, record, 'deleted')];
  spot?.clear();
  found.records.delete(record);
  return [];
}

function keepingOf({ site }: Survey, { source, reader, copy }: Wanted): Keeping {
  if (reader.isUser) return 'user';
  return site.visibility.ignoredAmong([mainFileOf(source), ...copy.files]).length > 0 ? 'local' : 'shared';
}

function writeCopy(found: Survey, wanted: Wanted, taken: Set<string>): Conflict[] {
  const { site, records } = found;
  const { source, reader, copy } = wanted;
  const record = records.of(copy.spot);
  const present = copy.spot.digest();
  const belongsToOther = taken.has(spotId(copy.spot)) || (record && !mayReplace(found, record, wanted));
  if (belongsToOther || (!record && present !== undefined)) {
    if (present === copy.digest) return [];
    const message = `${spotId(copy.spot)} holds something other than the ${describeItem(source)}. Rename one to have both.`;
    return [{ type: 'name', kind: source.kind, paths: [copy.spot.path, source.spot.path], message }];
  }
  taken.add(spotId(copy.spot));
  if (record && present !== undefined && present !== record.digest && present !== copy.digest) {
    return [editedConflict(found, record, 'overwritten')];
  }
  copy.write();
  const project = reader.isUser && !isUsers(source) ? site.project.root : undefined;
  const { kind, name, spot } = source;
  const made = {
    kind,
    name,
    source: located(spot),
    copy: located(copy.spot),
    agent: reader.agent.id,
    digest: copy.digest,
    project,
  };
  records.set(made, keepingOf(found, wanted));
  // Said when a copy is written, and not again at each sync.
  if (present !== copy.digest) {
    for (const note of copy.notes) site.noteFor(reader, `The ${nounOf(kind)} "${name}"`, note);
  }
  return [];
}

/** A copy passes to another source only when its own is gone, or says the same. */
function mayReplace({ site, sources }: Survey, record: CopyRecord, { source }: Wanted): boolean {
  if ((record.project ?? site.project.root) !== site.project.root) return false;
  const own = sources.find(({ spot }) => spotId(spot) === spotId(record.source));
  if (own) return covers(source, own);
  return !site.isUnreadable(record.source.path);
}

function targetsOf({ records }: Survey, to: Agent[] | undefined): Agent[] {
  const targets = to ?? AGENTS.filter(({ id }) => records.all().some(({ agent }) => agent === id));
  if (targets.length > 0) return targets;
  throw new UserError('Nothing has been synced here yet.', 'Name the agents to sync to: --to cursor,codex.');
}

function warnOfUserFiles({ site, sources }: Survey, to: Agent[], global: boolean): void {
  if (global || !sources.some(({ kind }) => kind === 'server')) return;
  for (const { agent, layout } of site.readers) {
    const reason = to.includes(agent) && layout.mcp.needsUserFile;
    if (reason)
      site.warnings.add(
        `${reason} Add --global to write to ${site.realName(layout.mcp.user(site.project.host).path)}.`,
      );
  }
}

/** What a sync would do. Without `to`, it is for the agents that have copies already. */
export async function planSync(
  project: Project,
  { global = false, toApply, ...options }: SyncOptions,
): Promise<PlannedSync> {
  if (toApply) undoUnfinishedPlan(project, HISTORY, { global });
  const found = await survey(project, global);
  const { site } = found;
  const selection = { ...options, to: targetsOf(found, options.to) };
  const { wanted, obsolete, selected } = chooseCopies(found, selection);
  // One call to git, instead of one for each copy.
  site.visibility.ignoredAmong(wanted.flatMap(({ reader, copy }) => (reader.isUser ? [] : copy.files)));
  const conflicts = found.disagreements.flatMap(({ items, conflict }) =>
    items.some((item) => selected.includes(item)) ? conflict : [],
  );
  for (const record of obsolete)
    conflicts.push(...(site.attempt(record.copy.path, () => removeCopy(found, record)) ?? []));
  const taken = new Set<string>();
  for (const each of wanted) {
    try {
      conflicts.push(...writeCopy(found, each, taken));
    } catch (error) {
      reportNotCopied(found, each.source, each.reader, error);
    }
  }
  warnOfUserFiles({ ...found, sources: selected }, selection.to, global);
  const edits = site.draft.plan();
  const distinct = [...new Map(conflicts.map((conflict) => [conflict.message, conflict])).values()];
  return {
    edits,
    result: {
      changes: describePlan(project, edits),
      conflicts: distinct.map((conflict) => ({ ...conflict, message: redact(conflict.message) })),
      warnings: site.allWarnings().map(redact),
    },
  };
}

export function applySync(project: Project, { edits }: PlannedSync): void {
  applyUndoablePlan(project, HISTORY, edits);
}

/** The edits to agents' files. The lines around them may hold a secret. */
export async function diffSync(project: Project, { edits }: PlannedSync): Promise<string> {
  return redact(
    await diffPlan(
      project,
      edits.filter(({ path }) => storeFileOf(project, path) === undefined),
    ),
  );
}

/** Takes back the last sync that has not been taken back. */
export function undoSync(project: Project, options: { global?: boolean; dryRun?: boolean } = {}): PlannedSync {
  const edits = undoLastPlan(project, HISTORY, options);
  const warnings = edits ? [] : ['There is no sync to undo on this machine.'];
  return { edits: edits ?? [], result: { changes: describePlan(project, edits ?? []), conflicts: [], warnings } };
}
