import { createHash } from 'node:crypto';
import type { EndedBy, Todo } from '../agents/index.ts';
import { CHARS_PER_TOKEN, estimateTokens, recordSaving } from '../ledger/index.ts';
import {
  anchorsFor,
  checkRecords,
  compactWhenDue,
  handoffsNewestFirst,
  recallForBrief,
  type StoredHandoff,
  saveStatements,
} from '../memory/index.ts';
import { type Project, StoreFileWriter, withLock, workplaceOf } from '../project/index.ts';
import { scrubDeep, withoutPrivate } from '../secrets/index.ts';
import { pick } from '../util/index.ts';
import { renderHandoff } from './document/render.ts';
import { isStandingFailure } from './extract/check.ts';
import { type GatherContext, gatherWork, type WorkSource } from './gather.ts';
import { recordLine } from './record-line.ts';
import { type WorkState, withObjective } from './state.ts';
import { type Attachments, attachmentsOf, storeCheckpoint } from './storage.ts';
import { lastCodeCommit, readGitState } from './workplace/git-state.ts';
import { makePatch } from './workplace/patch.ts';
import { LEFT_OUT } from './workplace/patch-file.ts';

export interface CheckpointOptions {
  /** True when the caller will share the handoff next. */
  share?: boolean;
  /** A note for the next agent. */
  note?: string;
  /** An objective to use instead of the one found in the conversation. */
  objective?: string;
  /** Leave the branch's latest checkpoint as it is. */
  fork?: boolean;
  listen?: GatherContext['listen'];
}

/** The result of `export`. */
export interface Exported extends Attachments {
  id: string;
  path: string;
  title: string;
  from: string;
  session?: string;
  /** The task that the handoff was made from, if it was not made from a conversation. */
  task?: string;
  objective: string;
  userTurns: string[];
  filesTouched: string[];
  openTodos: Todo[];
  failingChecks: string[];
  /** The reason why no conversation could be read, if none could. */
  unread?: string;
  endedBy: EndedBy;
  resetsAt?: string;
  /** The estimated tokens of the HANDOFF.md. */
  tokens: number;
  /** False when nothing was new, and the existing checkpoint stands. */
  created: boolean;
  /** The records that this export added. */
  records: { id: string; path: string; type: string; title: string }[];
}

export interface Checkpoint {
  result: Exported;
  handoff: StoredHandoff;
  /** The project in the worktree where the work is. */
  workplace: Project;
}

const RECALLED_RECORDS = 12;

/** Every anchor costs the next agent a dozen tokens. */
const ANCHORED_FILES = 10;

function anchorWork(workplace: Project, work: WorkState): Promise<string[]> {
  const words = [
    work.objective,
    ...work.todos.map(({ text }) => text),
    ...work.statements.decisions.map(({ text }) => text),
    ...work.instructions,
  ];
  return anchorsFor(workplace, {
    text: words.join('\n'),
    files: work.files.slice(0, ANCHORED_FILES),
    inFilesOnly: true,
  });
}

/** Writes a checkpoint of a source's work, unless the latest one says the same. */
export async function createCheckpoint(
  project: Project,
  source: WorkSource,
  options: CheckpointOptions = {},
): Promise<Checkpoint> {
  const workplace = workplaceOf(project, source.cwd);
  const git = readGitState(workplace, source.branch);
  const isFirst = handoffsNewestFirst(project, 'local').next().done;
  const transcript = new StoreFileWriter({ ...project, root: workplace.root });
  try {
    const [note, given] = [options.note, options.objective].map((text) => text && withoutPrivate(text));
    const asides = [given ?? [], note ?? []].flat();
    const gathered = await gatherWork(source, { project, workplace, git, transcript, asides, listen: options.listen });
    const patch = git && makePatch(project, workplace, git);
    if (source.unread) gathered.work.files = git?.uncommitted.map(({ path }) => path) ?? [];
    const stated = given || (source.unread && !gathered.work.objective ? note : undefined);
    const objective = stated ?? gathered.work.objective;
    const recalled =
      source.unread &&
      (await recallForBrief(project, { objective, maxChars: project.settings.brief.maxChars, sharedOnly: true }));
    const memory = recalled
      ? [...recalled.standing.slice(0, RECALLED_RECORDS), ...recalled.relevant, ...recalled.others]
      : [];
    const found = {
      unread: source.unread,
      memory: (await checkRecords(project, memory)).map(recordLine),
      work: stated ? withObjective(gathered.work, stated) : gathered.work,
      agentName: source.name,
      note,
      git,
      leftOutOfPatch: patch?.leftOut ?? [],
    };
    const facts = scrubDeep(workplace, found, transcript.secrets());
    const { work } = facts;
    const fingerprint = createHash('sha256')
      .update(JSON.stringify([source.by, source.session, transcript.length, work.objective, facts.note, git?.branch]))
      .update(JSON.stringify([work.ending, git?.uncommitted.map(({ path }) => path), git && lastCodeCommit(workplace)]))
      .update(work.tracked ? JSON.stringify(work) : '')
      .update(patch?.bytes ?? '')
      .digest('hex');
    const rendered = renderHandoff({ ...facts, neighbours: source.neighbours }, project.settings.handoff.maxTokens);
    const draft = {
      source,
      work,
      git,
      rendered,
      anchors: await anchorWork(workplace, work),
      transcript,
      patch: patch?.bytes,
      fingerprint,
      isFork: options.fork === true,
    };
    const { handoff, created } = await withLock(project, 'handoff', () => storeCheckpoint(project, draft));

    const tokens = estimateTokens(handoff.body);
    if (created && !source.unread)
      recordSaving(project, {
        kind: 'handoff',
        deliveredTokens: tokens,
        sourceTokens: Math.round(gathered.sourceChars / CHARS_PER_TOKEN),
      });
    for (const { path, reason } of created ? facts.leftOutOfPatch : [])
      if (reason === LEFT_OUT.secret)
        project.host.warn(`${path} holds a secret, so it is left out of the saved patch.`);
    if (isFirst && project.repository && !options.share)
      project.host.warn('Handoffs stay on this machine. "mixai share" masks one and puts it where git sees it.');
    const records = await saveStatements(project, handoff, work.statements, workplace);
    if (created) await compactWhenDue(project);
    const result: Exported = {
      id: handoff.id,
      path: handoff.path,
      title: rendered.title,
      from: source.by,
      session: source.session,
      task: source.tracked?.id,
      objective: work.objective,
      userTurns: work.userTurns,
      filesTouched: work.files.toSorted(),
      openTodos: work.todos,
      failingChecks: work.checks.filter(isStandingFailure).map(({ command }) => command),
      unread: facts.unread,
      endedBy: work.ending.endedBy,
      resetsAt: work.ending.resetsAt?.toISOString(),
      tokens,
      created,
      records: records.map((record) => pick(record, 'id', 'path', 'type', 'title')),
      ...attachmentsOf(project, handoff.id),
    };
    return { result, handoff, workplace };
  } finally {
    transcript.discard();
  }
}
