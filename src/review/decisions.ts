import type { Drift } from '../code/index.ts';
import { isUnder } from '../drift/index.ts';
import { parseFrontMatter, splitSections, textField } from '../markdown/index.ts';
import { isDurable, isRetired, listRecords, type MemoryRecord, recordsTouchedSince } from '../memory/index.ts';
import { openHistory, type Project, projectPath } from '../project/index.ts';
import { pick } from '../util/index.ts';
import type { Branch } from './branch.ts';

export type Decision = Pick<MemoryRecord, 'id' | 'path' | 'type' | 'title'>;

export interface DecisionChanges {
  added: Decision[];
  /** The base's decisions that no longer hold: `by` replaces one, or its own `status` withdraws it. */
  superseded: (Decision & { by?: Decision; status?: string })[];
  /** The decisions whose file the branch deletes. */
  deleted: { path: string; title: string }[];
  /** Older records of any type whose anchored code the branch moved, changed or removed. */
  touched: (Decision & { drift: Drift[] })[];
}

const toDecision = (record: Decision): Decision => pick(record, 'id', 'path', 'type', 'title');

export async function compareDecisions(
  project: Project,
  branch: Branch,
  handoffIds: string[],
): Promise<DecisionChanges> {
  const records = listRecords(project).filter(({ place }) => place === 'shared');
  const byId = new Map(records.map((record) => [record.id, record]));
  const statuses = new Map(branch.changes.map(({ path, status }) => [path, status]));
  const atBase = (path: string): ReturnType<typeof parseFrontMatter> =>
    parseFrontMatter(openHistory(project).contents.texts([`${branch.base.commit}:./${path}`])[0] ?? '');
  // Of a store that is kept out of git, only the records that came from a handoff can be placed on a branch.
  const isNew = ({ path, source }: MemoryRecord): boolean =>
    statuses.get(path) === 'added' || (!branch.storeTracked.has(path) && handoffIds.includes(source ?? ''));

  const superseded = records
    .filter((record) => isDurable(record.type) && !isNew(record))
    .flatMap((record): DecisionChanges['superseded'] => {
      const successor = byId.get(record.supersededBy ?? '');
      if (successor) return isNew(successor) ? [{ ...toDecision(record), by: toDecision(successor) }] : [];
      const isWithdrawn = statuses.get(record.path) === 'modified' && isRetired(record.status);
      if (!isWithdrawn || isRetired(textField(atBase(record.path).data, 'status'))) return [];
      return [{ ...toDecision(record), status: record.status }];
    });
  const newIds = new Set(records.filter(isNew).map(({ id }) => id));
  const touched = (await recordsTouchedSince(project, branch.base.commit)).filter(({ id }) => !newIds.has(id));
  const folder = `${projectPath(project, project.store)}/decisions`;
  return {
    added: records
      .filter((record) => isDurable(record.type) && isNew(record) && !record.supersededBy)
      .reverse()
      .map(toDecision),
    superseded,
    touched: touched.map((record) => ({ ...toDecision(record), drift: record.drift })),
    deleted: branch.changes
      .filter(({ path, status }) => status === 'deleted' && isUnder(folder, path) && /\.md$/i.test(path))
      .map(({ path }) => ({ path, title: splitSections(atBase(path).body)[0]?.heading || path })),
  };
}
