import { listCommits } from '../git/index.ts';
import { type CarriedWork, parseCarriedWork } from '../handoff/index.ts';
import {
  type HandoffSection,
  handoffSections,
  handoffsNewestFirst,
  isOfThisBranch,
  type StoredHandoff,
  wholeHandoff,
} from '../memory/index.ts';
import type { Project } from '../project/index.ts';
import { pick, unlessSkipped } from '../util/index.ts';
import { branchNamedBy } from './base.ts';
import type { Branch } from './branch.ts';

/** A handoff with its parsed sections. */
export interface ParsedHandoff {
  handoff: StoredHandoff;
  /** The handoff's whole text, with nothing left out for the budget. */
  text: string;
  sections: Record<HandoffSection, string>;
  /** Undefined for a handwritten one without the usual headings. */
  work?: CarriedWork;
}

export interface BranchHandoffs {
  /** Oldest first, as are the others. */
  all: ParsedHandoff[];
  /** The handoffs that no later one continues. Each is the latest of one line of work. */
  latest: ParsedHandoff[];
  /** The base's handoffs that these continue, and whose lists of files they have inherited. */
  inherited: ParsedHandoff[];
}

/** True when `later` was handed `earlier`, or is a newer checkpoint of the same conversation or task. */
function continues(later: StoredHandoff, earlier: StoredHandoff): boolean {
  const shares = (key: 'session' | 'task'): boolean => later[key] !== undefined && later[key] === earlier[key];
  return later.parent === earlier.id || (later.date > earlier.date && (shares('session') || shares('task')));
}

function readBack(project: Project, handoff: StoredHandoff): ParsedHandoff {
  const whole = unlessSkipped(project.host, `the FULL.md of ${handoff.path}`, () => wholeHandoff(project, handoff));
  const text = whole ?? handoff.body;
  return { handoff, text, sections: handoffSections(text), work: parseCarriedWork(text) };
}

/**
 * A committed handoff is the branch's if the base lacks it, whatever the branch was called when it was written.
 * One that git does not track stays in the folder through every checkout, so its front matter must say.
 */
function ownershipTest(project: Project, branch: Branch): (handoff: StoredHandoff) => boolean {
  const baseBranch = branchNamedBy(project, branch.base.ref) ?? branch.name;
  const baseTime = listCommits(project, ['-1', branch.base.commit, '--'])?.[0]?.time ?? 0;
  const changed = new Set(branch.changes.map(({ path }) => path));
  const isHere = isOfThisBranch(project);
  return (handoff) => {
    if (branch.storeAtBase.has(handoff.path)) return false;
    if (branch.storeTracked.has(handoff.path)) return true;
    const listsChange = (): boolean => (parseCarriedWork(handoff.body)?.files ?? []).some((path) => changed.has(path));
    if (handoff.branch !== baseBranch) return handoff.branch === branch.name || (isHere(handoff) && listsChange());
    if (handoff.date.getTime() < baseTime) return false;
    // Work often starts on the base, and gets its branch afterwards.
    return branch.name === baseBranch || listsChange();
  };
}

/** The shared handoffs and, with `withPrivate`, the private ones. Only a private original knows its copy's parent. */
function storedHandoffs(project: Project, withPrivate: boolean): StoredHandoff[] {
  const asShared = (one: StoredHandoff): StoredHandoff =>
    one.sharedCopy ? { ...one.sharedCopy, ...pick(one, 'data', 'by', 'session', 'task', 'parent') } : one;
  return [...handoffsNewestFirst(project, withPrivate ? undefined : 'shared')].map(asShared).reverse();
}

export function readHandoffs(project: Project, branch: Branch, withPrivate: boolean): BranchHandoffs {
  const stored = storedHandoffs(project, withPrivate);
  const own = stored.filter(ownershipTest(project, branch));
  const all = own.map((handoff) => readBack(project, handoff));
  const inherited = stored.filter(
    (earlier) => branch.storeAtBase.has(earlier.path) && own.some((later) => continues(later, earlier)),
  );
  return {
    all,
    latest: all.filter(({ handoff }) => !own.some((later) => later !== handoff && continues(later, handoff))),
    inherited: inherited.map((handoff) => readBack(project, handoff)),
  };
}
