import { BranchHistory } from '../../git/index.ts';
import { topicTerms } from '../../memory/index.ts';
import type { Project } from '../../project/index.ts';
import { joinParagraphs, lazy, only, UserError } from '../../util/index.ts';
import { otherProjects, type WorkScope } from '../known-projects.ts';
import { matchTasks } from '../read.ts';
import { renderSummary } from '../render.ts';
import {
  type Candidate,
  handoffCandidates,
  latestStates,
  taskCandidates,
  type WorkListing,
  worktreeCandidates,
} from './candidates.ts';
import { type Ranked, rankByWords } from './rank.ts';
import { type Resumption, resumptionOf } from './resume.ts';

export type Continuation =
  ({ found: true } & WorkListing & Resumption) | { found: false; reason: string; candidates: WorkListing[] };

/** Words that ask to continue, without naming the work. */
const ASKING = new RegExp(
  [
    String.raw`\b(?:continu(?:e|ing)|resum(?:e|ing)|carry on|go on|keep going|pick(?:ing)? (?:it |this )?up|take over|finish(?: up)?|(?:get|go) back to)\b`,
    String.raw`\b(?:left off|stopped|started|work(?:ing|ed)?|doing|please|let'?s|ok(?:ay)?|mixai|again|now)\b`,
    String.raw`\b(?:last|latest|previous|earlier|current|recent|unfinished|yesterday(?:'s)?|today(?:'s)?)(?: (?:session|conversation|chat|time|night|week))?\b`,
    String.raw`\b(?:task|feature|handoff|thing|stuff)s?\b`,
    '继续|接着|任务|功能',
  ].join('|'),
  'gi',
);
/** The choice is ambiguous when the runner-up has this share of the best score. */
const AMBIGUOUS_SHARE = 0.8;
/** A match that covers less of the request than this loses to a better match in another project. */
const GOOD_COVERAGE = 0.5;
/** A match that covers less of the request than this is only offered, not chosen. */
const ENOUGH_COVERAGE = 0.3;
const FINISHED_WEIGHT = 0.6;
const RECENT_ELSEWHERE = 50;
const MAX_CANDIDATES = 8;

const isOpen = ({ listing }: Candidate): boolean => listing.status !== 'completed';

/** Merged work is given only to someone who names its id. */
const isUnmerged = ({ isMerged }: Candidate): boolean => !isMerged();

/** One candidate that is certain, or several to choose from and why. */
type Choice = Candidate | { reason: string; among: Candidate[] };

function byId(candidates: Candidate[], selector: string): Choice | undefined {
  const among = matchTasks(candidates, selector, ({ listing }) => listing.id);
  return among.length > 1 ? { reason: `"${selector}" fits several.`, among } : among[0];
}

/** A whole id anywhere in the request, or a request that is only an id's random end. */
function idIn(request: string, candidates: Candidate[]): Candidate | undefined {
  const words = request.split(/[\s"'`,.;:()/\\]+/).filter(Boolean);
  return candidates.find(
    ({ listing: { id } }) =>
      /^\d{4}-/.test(id) && (words.includes(id) || (words.length === 1 && id.endsWith(`-${words[0]}`))),
  );
}

/** An open task hides a conversation on the same branch and subject, since the agent needs its id to update it. */
function withoutTaskWork(candidates: Candidate[]): Candidate[] {
  const tasks = candidates.filter((candidate) => candidate.task && isOpen(candidate));
  const isOnTask = ({ listing, words }: Candidate, task: WorkListing): boolean =>
    task.branch === listing.branch &&
    (rankByWords([words], task.title, (own) => own)[0]?.coverage ?? 0) >= GOOD_COVERAGE;
  return candidates.filter((one) => !one.conversation || !tasks.some(({ listing }) => isOnTask(one, listing)));
}

function rank(candidates: Candidate[], subject: string): Ranked<Candidate>[] {
  return rankByWords(candidates, subject, ({ words }) => words)
    .map((match) => ({ ...match, score: match.score * (isOpen(match.item) ? 1 : FINISHED_WEIGHT) }))
    .sort((a, b) => b.score - a.score);
}

function byWords(subject: string, here: Candidate[], elsewhere: () => Candidate[]): Choice {
  const local = rank(here, subject);
  const coverage = local[0]?.coverage ?? 0;
  const remote = coverage === 1 ? [] : rank(elsewhere(), subject);
  const matches = coverage < GOOD_COVERAGE && (remote[0]?.coverage ?? 0) > coverage ? remote : local;
  const [best] = matches;
  if (!best) return { reason: 'No task or handoff has those words.', among: [...here, ...elsewhere()].filter(isOpen) };
  const close = matches.filter(({ score }) => score >= best.score * AMBIGUOUS_SHARE).map(({ item }) => item);
  const rivals = matches === local ? remote.filter((match) => match.coverage === 1 && isOpen(match.item)) : [];
  if (rivals.length > 0) {
    const among = [...close, ...rivals.map(({ item }) => item)];
    return { reason: 'Work here has some of those words, and work in another project has all.', among };
  }
  if (close.length > 1) return { reason: 'Several fit those words equally well.', among: close };
  if (best.coverage >= ENOUGH_COVERAGE) return best.item;
  return { reason: 'Nothing fits those words well.', among: matches.map(({ item }) => item) };
}

/** With no query, this takes the branch's latest work, else the only open piece. It never leaves a project unasked. */
function byPlace(project: Project | undefined, here: Candidate[], elsewhere: () => Candidate[]): Choice {
  const history = project && new BranchHistory(project);
  const open = (project ? here : elsewhere()).filter(isOpen);
  const onBranch = here.filter(({ listing, task }) =>
    (task?.timeline ?? [{ branch: listing.branch, date: listing.updatedAt }]).some(({ branch, date }) =>
      history?.isHere({ branch, date: new Date(date) }),
    ),
  );
  const chosen = onBranch.find(isOpen) ?? only(open);
  if (chosen) return chosen;
  if (open.length > 0) return { reason: 'Several pieces of work are open.', among: open };
  return { reason: 'There is no open task and no handoff here.', among: elsewhere().filter(isOpen) };
}

/** Finds the work that a request means: by id, then in this project, then among recent tasks of other projects. */
export async function continueWork(
  where: WorkScope,
  { id, request = '', apply }: { id?: string; request?: string; apply?: boolean },
): Promise<Continuation> {
  const { project } = where;
  const own = project ? [...taskCandidates(project), ...(await handoffCandidates(project))] : [];
  const everywhereElse = lazy(() =>
    latestStates([...(project ? worktreeCandidates(project) : []), ...otherProjects(where).flatMap(taskCandidates)]),
  );
  const elsewhere = (): Candidate[] => everywhereElse().filter(isUnmerged).slice(0, RECENT_ELSEWHERE);
  const subject = request.replace(ASKING, ' ');
  const hasSubject = topicTerms(subject).length > 0;

  const named = id ? (byId(own, id) ?? byId(everywhereElse(), id)) : undefined;
  if (id && !named && !hasSubject) {
    throw new UserError(`No task or handoff has the id "${id}".`, 'Say in words what to continue, or list the tasks.');
  }
  if (id && !named) where.host.warn(`No task or handoff has the id "${id}", so the words were used.`);
  const here = withoutTaskWork(latestStates(own).filter(isUnmerged));
  const choice =
    named ??
    idIn(request, own) ??
    (/\d{4}-\d\d-\d\d-/.test(request) ? idIn(request, everywhereElse()) : undefined) ??
    (hasSubject ? byWords(subject, here, elsewhere) : byPlace(project, here, elsewhere));

  const listed = (candidate: Candidate): WorkListing => ({
    ...candidate.listing,
    merged: candidate.isMerged() || undefined,
    project: candidate.project === project ? undefined : candidate.project.root,
  });
  if ('listing' in choice) {
    if (apply && choice.project !== project)
      throw new UserError(`That work belongs to the project in ${choice.project.root}.`, 'Use --apply there.');
    return { found: true, ...listed(choice), ...(await resumptionOf(choice, apply)) };
  }
  return { found: false, reason: choice.reason, candidates: choice.among.slice(0, MAX_CANDIDATES).map(listed) };
}

export function renderContinuation(result: Continuation): string {
  if (result.found) {
    const place = result.project && `This work belongs to the project in ${result.project}. Do it there.`;
    const merged = result.merged && `This work is finished: its branch was merged. Its instructions no longer bind.`;
    return joinParagraphs([place, merged, result.resume_prompt]);
  }
  if (result.candidates.length === 0) return result.reason;
  return [`${result.reason} Choose one by its id:`, ...result.candidates.map(renderSummary)].join('\n');
}
