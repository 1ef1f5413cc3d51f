import { allHandoffs, describeEnding, listSessions } from '../handoff/index.ts';
import { dateField, textField } from '../markdown/index.ts';
import { isMergedHandoff, type StoredHandoff, wholeHandoff } from '../memory/index.ts';
import { Merges, type Project } from '../project/index.ts';
import { withoutPrivate, withoutPrivateDeep } from '../secrets/index.ts';
import { readTasks, type Task as StoredTask } from '../tasks/index.ts';
import { groupBy, pick, unlessRefused } from '../util/index.ts';
import { limitOf, type Omissions } from './limits.ts';
import type { Handoff, Task, View } from './model.ts';

/** Whether a branch was merged can take several calls of git, so older branches are not asked about. */
const BRANCHES_ASKED = 20;

function toHandoff(project: Project, handoff: StoredHandoff, omissions: Omissions): Handoff {
  const { date, by, isPrivate, sharedCopy, data } = handoff;
  const endedBy = textField(data, 'ended_by');
  const body = withoutPrivate(unlessRefused(() => wholeHandoff(project, handoff)) ?? handoff.body);
  return {
    ...pick(handoff, 'id', 'branch', 'isFork', 'by', 'session'),
    commit: textField(data, 'commit'),
    sharedId: sharedCopy?.id,
    title: withoutPrivate(handoff.title),
    body: omissions.text(body.replace(/^\s*# .*\n/, '')),
    date: date.toISOString(),
    ending: by === 'user' ? undefined : describeEnding(endedBy),
    hitLimit: endedBy === 'usage_limit',
    resetsAt: dateField(data, 'resets_at')?.toISOString(),
    isPrivate: isPrivate && !sharedCopy,
  };
}

function toTask(task: StoredTask): Task {
  return withoutPrivateDeep({
    ...pick(task, 'id', 'title', 'status', 'goal', 'by', 'branch', 'updatedAt'),
    ...pick(task, 'currentStep', 'nextSteps', 'notes', 'decisions'),
    isPrivate: task.private === true,
    timeline: task.timeline.map(({ date, by, text, status }) => ({ date, by, text, status })),
  });
}

export function gatherWork(project: Project, omissions: Omissions): Pick<View, 'handoffs' | 'branches' | 'tasks'> {
  const handoffs = omissions.keep('handoffs', allHandoffs(project));
  const merges = new Merges(project);
  const branches = [...groupBy(handoffs, ({ branch }) => branch ?? '')].map(([name, [latest]], index) => ({
    name,
    isMerged: latest !== undefined && index < BRANCHES_ASKED && isMergedHandoff(merges, latest),
  }));
  const open = readTasks(project).filter(({ status }) => status !== 'completed');
  return {
    handoffs: handoffs.map((handoff) => toHandoff(project, handoff, omissions)),
    branches,
    tasks: omissions.keep('tasks', open).map(toTask),
  };
}

export async function gatherConversations(project: Project, omissions: Omissions): Promise<View['conversations']> {
  const { sessions, total } = await listSessions(project, { limit: limitOf('conversations') });
  return omissions
    .keep('conversations', sessions, total)
    .map(({ agent, id, title, updatedAt, branch }) => ({ agent, id, title, updatedAt, branch }));
}
