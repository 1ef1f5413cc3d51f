import { copyFileSync, existsSync, renameSync, statSync } from 'node:fs';
import { formatDate, stringifyFrontMatter, textField } from '../markdown/index.ts';
import { handoffFile, handoffsNewestFirst, newId, parseHandoff, type StoredHandoff } from '../memory/index.ts';
import {
  createStoreFile,
  currentBranch,
  isInside,
  MEBIBYTE,
  type Project,
  projectPath,
  readJournal,
  readStoreFile,
  readText,
  removeJournal,
  rewriteJournal,
  type StoreFileWriter,
  storePath,
  temporaryPathBeside,
  writeLocalFile,
  writeStoreFile,
} from '../project/index.ts';
import { mirrorHandoff } from './branches.ts';
import type { RenderedHandoff } from './document/render.ts';
import type { WorkSource } from './gather.ts';
import type { WorkState } from './state.ts';
import type { GitState } from './workplace/git-state.ts';
import { PATCH_FILE } from './workplace/patch-file.ts';

const TRANSCRIPT_FILE = 'TRANSCRIPT.md';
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

/** The branch's checkpoints, back to the one that its work stands on. */
function recentOnBranch(project: Project, branch: string | undefined): StoredHandoff[] {
  const recent: StoredHandoff[] = [];
  for (const handoff of handoffsNewestFirst(project)) {
    if (handoff.branch !== branch) continue;
    recent.push(handoff);
    if (!handoff.isFork) break;
  }
  return recent;
}

/** The id for a new checkpoint. One of the same work and day that was cut short is taken up, so it leaves no twin. */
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
  const branch = draft.git ? draft.git.branch : currentBranch(project);
  const recent = recentOnBranch(project, branch);
  const fingerprint = draft.fingerprint.slice(0, FINGERPRINT_CHARS);
  const same = recent.find(
    ({ data, isFork }) => textField(data, 'fingerprint') === fingerprint && (draft.isFork || !isFork),
  );
  // Later than the last one even if a teammate's clock is ahead, or this would not become the latest.
  const date = new Date(Math.max(project.host.now().getTime(), (recent[0]?.date.getTime() ?? 0) + 1));
  const id = same?.id ?? beginCheckpoint(project, fingerprint, newId(date, draft.rendered.title));
  // The HANDOFF.md comes last: once it exists, so does all that it mentions.
  if (draft.transcript.length) draft.transcript.keepAs(`handoffs/${id}/${TRANSCRIPT_FILE}`);
  if (draft.patch?.length) writeLocalFile(project, `handoffs/${id}/${PATCH_FILE}`, draft.patch);
  if (!same) {
    const earlier = recent.find(({ data }) => textField(data, 'session') === draft.source.session);
    if (earlier) foldTranscript(project, earlier.id, id);
    if (draft.rendered.full) createStoreFile(project, `handoffs/${id}/FULL.md`, draft.rendered.full);
    createStoreFile(project, handoffFile(id), handoffText(project, { ...draft, fingerprint }, { id, date, branch }));
  }
  removeJournal(project, BEGUN_JOURNAL);
  const text = readStoreFile(project, handoffFile(id)) ?? '';
  const handoff = parseHandoff(id, projectPath(project, storePath(project, handoffFile(id))), text);
  if (!draft.isFork && branch === currentBranch(project)) {
    writeStoreFile(project, 'HANDOFF.md', text);
    mirrorHandoff(project, handoff, text);
  }
  return { handoff, created: !same };
}

const MAX_FOLDED_BYTES = 4 * MEBIBYTE;

/** A later export of one conversation repeats the earlier transcript, which would then fill searches with twins. */
function foldTranscript(project: Project, earlierId: string, laterId: string): void {
  const paths = [earlierId, laterId].map((id) => storePath(project, `local/handoffs/${id}/${TRANSCRIPT_FILE}`));
  if (!paths.every((path) => existsSync(path) && statSync(path).size <= MAX_FOLDED_BYTES)) return;
  const [earlier = '', later = ''] = paths.map((path) => readText(path));
  if (!earlier || !later.startsWith(earlier)) return;
  writeStoreFile(project, `local/handoffs/${earlierId}/${TRANSCRIPT_FILE}`, `See ../${laterId}/${TRANSCRIPT_FILE}\n`);
}

function handoffText(
  project: Project,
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
    commit: git?.commit?.id.slice(0, 12),
    ended_by: work.ending.endedBy,
    resets_at: work.ending.resetsAt && formatDate(work.ending.resetsAt),
    parent: work.parent,
    fork: isFork || undefined,
    fingerprint,
    anchors: draft.anchors,
  };
  return stringifyFrontMatter(data, rendered.body + attachmentsFooter(project, draft, id));
}

function attachmentsFooter(project: Project, { transcript, patch }: CheckpointDraft, id: string): string {
  const names = [transcript.length ? TRANSCRIPT_FILE : [], patch?.length ? PATCH_FILE : []].flat();
  if (names.length === 0) return '';
  const folder = storePath(project, `local/handoffs/${id}`);
  const where = isInside(project.root, folder)
    ? `\`${projectPath(project, folder)}/\``
    : `\`local/handoffs/${id}/\` of mixai's store`;
  const files = `${names.join(' and ')} ${names.length > 1 ? 'are' : 'is'}`;
  return `\n---\n\n${files} in ${where} on the machine that wrote this, and beside this file if shared.\n`;
}

/** Where a checkpoint's transcript and patch are. With `share`, they are first copied beside its HANDOFF.md. */
export function shareAttachments(project: Project, id: string, share: boolean): Attachments {
  const place = (name: string): string | undefined => {
    const [local, shared] = [
      storePath(project, `local/handoffs/${id}/${name}`),
      storePath(project, `handoffs/${id}/${name}`),
    ];
    if (!existsSync(local)) return undefined;
    if (!share) return projectPath(project, local);
    const temporary = temporaryPathBeside(shared);
    copyFileSync(local, temporary);
    renameSync(temporary, shared);
    return projectPath(project, shared);
  };
  return { transcript: place(TRANSCRIPT_FILE), patch: place(PATCH_FILE) };
}
