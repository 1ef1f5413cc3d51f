import type { Agent } from '../../agents/index.ts';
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
import { chooseCopies, reportNotCopied, type Selection, type WantedCopy } from './choose.ts';
import { type Conflict, type Copy, describeItem, type LeftBehind, nounOf, type Target, targetId } from './item.ts';
import { type CopyRecord, isEdited, type RecordScope } from './records.ts';
import { mainFileOf } from './skills.ts';
import { covers, isUsers, type Survey, survey } from './survey.ts';
import { isCurrent } from './targets.ts';

const HISTORY = 'workspace';

export interface SyncOptions extends Partial<Selection> {
  /** Also read and write the MCP servers in the user's own files. */
  global?: boolean;
  /** True when the plan will be applied, so that an interrupted sync is undone first. */
  toApply?: boolean;
}

export interface SyncResult {
  changes: Change[];
  conflicts: Conflict[];
  leftBehind: LeftBehind[];
  warnings: string[];
}

export interface PlannedSync {
  edits: Plan;
  result: SyncResult;
  /** The copies that may be behind their sources, and that the plan cannot bring up to date. */
  stale?: string[];
}

const located = ({ path, entry }: Target): CopyRecord['copy'] => (entry === undefined ? { path } : { path, entry });

function editedConflict({ records }: Survey, record: CopyRecord, what: string): Conflict {
  const file = records.shownFileOf(record);
  const message = `${targetId(record.copy)} is a copy that was edited, so it was not ${what}. Move the edit to ${record.source.path} and delete the copy${file ? `, or delete ${file} to keep it as your own` : ''}.`;
  return { type: 'edited', kind: record.kind, paths: [record.copy.path, record.source.path], message };
}

function removeCopy(found: Survey, record: CopyRecord): Conflict[] {
  const target = found.copies.find((copy) => targetId(copy.target) === targetId(record.copy))?.target;
  if (target && isEdited(target, record)) return [editedConflict(found, record, 'deleted')];
  target?.clear();
  found.records.delete(record);
  return [];
}

function scopeOf({ agentFiles }: Survey, { source, reader, copy }: WantedCopy): RecordScope {
  if (reader.isUser) return 'user';
  return agentFiles.visibility.ignoredAmong([mainFileOf(source), ...copy.files]).length > 0 ? 'local' : 'shared';
}

/** True when the source still says what it said when the copy was written. */
const isAsRecorded = ({ digest, looseDigest }: CopyRecord, copy: Copy): boolean =>
  digest === copy.hash || (looseDigest !== undefined && looseDigest === copy.looseHash?.());

function writeCopy(found: Survey, wanted: WantedCopy, taken: Set<string>, toApply = false): Conflict[] {
  const { agentFiles, records } = found;
  const { source, reader, copy } = wanted;
  const record = records.of(copy.target);
  const present = copy.target.hash();
  const wasCurrent = isCurrent(copy);
  const belongsToOther = taken.has(targetId(copy.target)) || (record && !mayReplace(found, record, wanted));
  if (belongsToOther || (!record && present !== undefined)) {
    if (wasCurrent) return [];
    const message = `${targetId(copy.target)} holds something other than the ${describeItem(source)}. Rename one to have both.`;
    return [{ type: 'name', kind: source.kind, paths: [copy.target.path, source.target.path], message }];
  }
  taken.add(targetId(copy.target));
  if (record && !wasCurrent && isEdited(copy.target, record)) return [editedConflict(found, record, 'overwritten')];
  copy.write();
  // A record with no loose digest gains one once its copy is formatted, which is no reason to fail a check.
  const isKept = record && wasCurrent && isAsRecorded(record, copy) && !(toApply && isEdited(copy.target, record));
  const project = reader.isUser && !isUsers(source) ? agentFiles.project.root : undefined;
  const { kind, name, target } = source;
  const made = {
    kind,
    name,
    source: located(target),
    copy: located(copy.target),
    agent: reader.agent.id,
    digest: isKept ? record.digest : copy.hash,
    looseDigest: isKept ? record.looseDigest : copy.looseHash?.(),
    project,
    named: wanted.named,
  };
  records.set(made, scopeOf(found, wanted));
  // Notes are shown when a copy is written, and not again at each sync.
  if (!wasCurrent) {
    for (const note of copy.notes) agentFiles.noteFor(reader, `The ${nounOf(kind)} "${name}"`, note);
  }
  return [];
}

/** A copy passes to another source only when its own is gone, or says the same. */
function mayReplace({ agentFiles, sources }: Survey, record: CopyRecord, { source }: WantedCopy): boolean {
  if ((record.project ?? agentFiles.project.root) !== agentFiles.project.root) return false;
  const own = sources.find(({ target }) => targetId(target) === targetId(record.source));
  if (own) return covers(source, own);
  return !agentFiles.isUnreadable(record.source.path);
}

function targetsOf({ records }: Survey, to: Agent[] | undefined): Agent[] {
  const targets = to ?? records.agents();
  if (targets.length > 0) return targets;
  throw new UserError('Nothing has been synced here yet.', 'Name the agents to sync to: --to cursor,codex.');
}

function warnOfUserFiles({ agentFiles, sources }: Survey, to: Agent[], global: boolean): void {
  if (global || !sources.some(({ kind }) => kind === 'server')) return;
  for (const { agent, layout } of agentFiles.readers) {
    const reason = to.includes(agent) && layout.mcp.needsUserFile;
    if (reason)
      agentFiles.warnings.add(
        `${reason} Add --global to write to ${agentFiles.realName(layout.mcp.user(agentFiles.project.host).path)}.`,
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
  const { agentFiles } = found;
  const selection = { ...options, to: targetsOf(found, options.to) };
  const { wanted, obsolete, selected, blocked } = chooseCopies(found, selection);
  // One call to git answers for all copies.
  agentFiles.visibility.ignoredAmong(wanted.flatMap(({ reader, copy }) => (reader.isUser ? [] : copy.files)));
  const conflicts = found.disagreements.flatMap(({ items, conflict }) =>
    items.some((item) => selected.includes(item)) ? conflict : [],
  );
  for (const record of obsolete)
    conflicts.push(...(agentFiles.attempt(record.copy.path, () => removeCopy(found, record)) ?? []));
  const taken = new Set<string>();
  for (const each of wanted) {
    try {
      conflicts.push(...writeCopy(found, each, taken, toApply));
    } catch (error) {
      reportNotCopied(found, each.source, each.reader, error);
    }
  }
  const behind = wanted.flatMap(({ source, copy }) => {
    const record = found.records.of(copy.target);
    return record && targetId(record.source) === targetId(source.target) && !isAsRecorded(record, copy) ? record : [];
  });
  const left = obsolete.filter((record) => found.records.of(record.copy));
  warnOfUserFiles({ ...found, sources: selected }, selection.to, global);
  const edits = agentFiles.draft.plan();
  const distinct = [...new Map(conflicts.map((conflict) => [conflict.message, conflict])).values()];
  return {
    edits,
    stale: [...blocked, ...behind, ...left].map(({ copy }) => targetId(copy)),
    result: {
      changes: describePlan(project, edits),
      conflicts: distinct.map((conflict) => ({ ...conflict, message: redact(conflict.message) })),
      leftBehind: found.omissions.all(),
      warnings: agentFiles.allWarnings().map(redact),
    },
  };
}

export function applySync(project: Project, { edits }: PlannedSync): void {
  applyUndoablePlan(project, HISTORY, edits);
}

/** The edits to agents' files. The lines around them may hold a secret. */
export async function diffSync(project: Project, { edits }: PlannedSync): Promise<string> {
  const agentEdits = edits.filter(({ path }) => storeFileOf(project, path) === undefined);
  return redact(await diffPlan(project, agentEdits));
}

/** Takes back the last sync that has not been taken back. */
export function undoSync(project: Project, options: { global?: boolean; dryRun?: boolean } = {}): PlannedSync {
  const edits = undoLastPlan(project, HISTORY, options);
  const warnings = edits ? [] : ['There is no sync to undo on this machine.'];
  return {
    edits: edits ?? [],
    result: { changes: describePlan(project, edits ?? []), conflicts: [], leftBehind: [], warnings },
  };
}
