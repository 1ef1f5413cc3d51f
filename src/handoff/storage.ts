import { existsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { currentBranch } from '../git/index.ts';
import { formatDate, inlineCode, stringifyFrontMatter, textField } from '../markdown/index.ts';
import {
  handoffFile,
  handoffsNewestFirst,
  isOfThisBranch,
  newId,
  readHandoff,
  type StoredHandoff,
} from '../memory/index.ts';
import {
  createStoreFile,
  type Project,
  projectPath,
  readJournal,
  removeJournal,
  rewriteJournal,
  type StoreFileWriter,
  workplaceOf,
  worktreeName,
  writeLocalFile,
  writeStoreFile,
} from '../project/index.ts';
import { scrub } from '../secrets/index.ts';
import { isInside, MEBIBYTE, readText, toPosix, UserError } from '../util/index.ts';
import { copiesOf, placeCopies, privateHandoffPath, TRANSCRIPT_FILE } from './copies.ts';
import type { RenderedHandoff } from './document/render.ts';
import type { WorkSource } from './gather.ts';
import { pruneHandoffs } from './prune.ts';
import type { WorkState } from './state.ts';
import type { GitState } from './workplace/git-state.ts';
import { PATCH_FILE } from './workplace/patch-file.ts';

const BEGUN_JOURNAL = 'exporting.jsonl';

export interface CheckpointDraft {
  source: WorkSource;
  work: WorkState;
  git?: GitState;
  rendered: RenderedHandoff;
  anchors: string[];
  transcript: StoreFileWriter;
  /** Already redacted, and kept byte for byte so that it applies. */
  patch?: Buffer;
  /** Equal for two drafts when nothing happened between them. */
  fingerprint: string;
  isFork: boolean;
}

/** Paths from the project root. */
export interface Attachments {
  transcript?: string;
  patch?: string;
}

const FINGERPRINT_CHARS = 16;

/** The branch's checkpoints, back to the one that its work builds on. */
function recentOnBranch(project: Project, workplace: Project, branch: string | undefined): StoredHandoff[] {
  const isCheckedOut = branch === currentBranch(workplace);
  const isHere = isCheckedOut
    ? isOfThisBranch(workplace)
    : (handoff: StoredHandoff): boolean => handoff.branch === branch;
  const recent: StoredHandoff[] = [];
  for (const handoff of handoffsNewestFirst(project)) {
    if (!isHere(handoff)) continue;
    recent.push(handoff);
    if (!handoff.isFork) break;
  }
  return recent;
}

/** The id for a new checkpoint. An interrupted one of the same work and day is reused, to avoid a duplicate. */
function beginCheckpoint(project: Project, fingerprint: string, id: string): string {
  const key = `${id.slice(0, 10)} ${fingerprint}`;
  const [begun] = readJournal(project, BEGUN_JOURNAL);
  if (begun?.key === key) return String(begun.id);
  rewriteJournal(project, BEGUN_JOURNAL, [{ key, id }]);
  return id;
}

/** Call it under a lock, so that two exports of the same work make one checkpoint. */
export function storeCheckpoint(
  project: Project,
  draft: CheckpointDraft,
): { handoff: StoredHandoff; created: boolean } {
  const workplace = workplaceOf(project, draft.source.cwd);
  const branch = draft.git ? draft.git.branch : currentBranch(workplace);
  const recent = recentOnBranch(project, workplace, branch);
  const fingerprint = draft.fingerprint.slice(0, FINGERPRINT_CHARS);
  const same = recent.find(
    ({ data, isFork }) => textField(data, 'fingerprint') === fingerprint && (draft.isFork || !isFork),
  );
  // The date must follow the last one even if a teammate's clock is ahead, or this would not become the latest.
  const date = new Date(Math.max(project.host.now().getTime(), (recent[0]?.date.getTime() ?? 0) + 1));
  const id = same?.id ?? beginCheckpoint(project, fingerprint, newId(date, draft.rendered.title));
  // The HANDOFF.md comes last: once it exists, so does all that it mentions.
  if (draft.transcript.length) draft.transcript.keepAs(`handoffs/${id}/${TRANSCRIPT_FILE}`);
  if (draft.patch?.length) writeLocalFile(project, `handoffs/${id}/${PATCH_FILE}`, draft.patch);
  if (!same) {
    const earlier = recent.find(({ session }) => session === draft.source.session);
    if (earlier) foldTranscript(project, earlier.id, id);
    const text = handoffText(workplace, { ...draft, fingerprint }, { id, date, branch });
    createStoreFile(workplace, handoffFile(id, 'local'), text);
  }
  removeJournal(project, BEGUN_JOURNAL);
  const handoff = same ?? readHandoff(project, id, 'local');
  if (!handoff) throw new UserError(`The handoff ${id} cannot be read back.`, 'Delete its folder, and try again.');
  placeCopies(workplace, handoff, !draft.isFork && branch === currentBranch(workplace));
  if (!same) pruneHandoffs(project);
  return { handoff, created: !same };
}

const MAX_FOLDED_BYTES = 4 * MEBIBYTE;

/** A later export of a conversation repeats the earlier transcript, which would then fill searches with duplicates. */
function foldTranscript(project: Project, earlierId: string, laterId: string): void {
  const paths = [earlierId, laterId].map((id) => privateHandoffPath(project, id, TRANSCRIPT_FILE));
  if (!paths.every((path) => existsSync(path) && statSync(path).size <= MAX_FOLDED_BYTES)) return;
  const [earlier = '', later = ''] = paths.map((path) => readText(path));
  if (!earlier || !later.startsWith(earlier)) return;
  writeStoreFile(project, `local/handoffs/${earlierId}/${TRANSCRIPT_FILE}`, `See ../${laterId}/${TRANSCRIPT_FILE}\n`);
}

function handoffText(
  workplace: Project,
  draft: CheckpointDraft,
  { id, date, branch }: { id: string; date: Date; branch?: string },
): string {
  const { source, work, git, rendered, fingerprint, isFork } = draft;
  const data = {
    type: 'handoff',
    date: date.toISOString(),
    by: source.by,
    session: source.session,
    task: source.tracked?.id,
    branch,
    worktree: branch ? undefined : worktreeName(workplace),
    commit: git?.commit?.id.slice(0, 12),
    ended_by: work.ending.endedBy,
    resets_at: work.ending.resetsAt && formatDate(work.ending.resetsAt),
    parent: work.parent,
    fork: isFork || undefined,
    fingerprint,
    anchors: draft.anchors,
  };
  return stringifyFrontMatter(data, rendered.body + closingLine(workplace, draft, id));
}

/** Says how to look up what the page leaves out. It is one line, which sharing replaces. */
function closingLine(workplace: Project, { transcript, patch }: CheckpointDraft, id: string): string {
  const shown = (path: string): string =>
    inlineCode(isInside(workplace.root, path) ? projectPath(workplace, path) : scrub(workplace, toPosix(path)));
  const folder = join(workplace.privateFolder, 'handoffs', id);
  const copies = copiesOf(workplace, id);
  const copy = copies ? ` (copied to ${shown(join(copies, TRANSCRIPT_FILE))})` : '';
  const lookUp = `For anything that this page leaves out, run \`mixai search WORDS\`, or read the whole conversation in ${shown(join(folder, TRANSCRIPT_FILE))}${copy}.`;
  const patchName = transcript.length ? `${PATCH_FILE} beside it` : shown(join(folder, PATCH_FILE));
  const sentences = [transcript.length && lookUp, patch?.length && `${patchName} has the uncommitted changes.`];
  const line = sentences.filter(Boolean).join(' ');
  return line && `\n---\n\n${line}\n`;
}

/** Where a checkpoint's transcript and patch are. */
export function attachmentsOf(project: Project, id: string): Attachments {
  const place = (name: string): string | undefined => {
    const path = privateHandoffPath(project, id, name);
    return existsSync(path) ? projectPath(project, path) : undefined;
  };
  return { transcript: place(TRANSCRIPT_FILE), patch: place(PATCH_FILE) };
}
