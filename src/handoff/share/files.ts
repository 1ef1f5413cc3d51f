import { parseAnchor } from '../../code/index.ts';
import { currentBranch } from '../../git/index.ts';
import { listField, splitSections, stringifyFrontMatter, textField } from '../../markdown/index.ts';
import {
  handoffFolder,
  handoffSuffix,
  handoffsNewestFirst,
  isOfThisBranch,
  type StoredHandoff,
} from '../../memory/index.ts';
import type { Project } from '../../project/index.ts';
import { ANY_SIZE, readBytes, readText } from '../../util/index.ts';
import { HANDOFF_FILE, privateHandoffPath, TRANSCRIPT_FILE } from '../copies.ts';
import { forReviewers } from '../document/refit.ts';
import { PATCH_FILE } from '../workplace/patch-file.ts';
import { type Mask, type Masker, slugWithoutMasks } from './masker.ts';

/** A file as it would be committed. */
export interface SharedFile {
  /** Relative to the store. */
  file: string;
  content: string | Buffer;
  masks: Mask[];
  /** A line of the patch with a value that the other files have masked. */
  exposedAt?: number;
}

/** The inputs for sharing a handoff, before they are masked. */
export interface HandoffParts {
  handoff: StoredHandoff;
  /** The page for a reviewer; undefined for a handoff that was never private. */
  page?: string;
  /** The private handoff's files that the closing line names. */
  mentioned: string[];
  /** All of the conversation that is kept. It shows what is a secret, even where the page leaves out the words that say so. */
  context: string[];
  transcript?: string;
  patch?: Buffer;
}

/** The fields that hold no word of the conversation. */
const PLAIN_FIELDS = ['by', 'session', 'branch', 'commit', 'ended_by', 'resets_at', 'fingerprint'];
const CLOSING_LINE = /\n---\n\n([^\n]*(?:TRANSCRIPT\.md|WORKSPACE\.patch)[^\n]*)\n*$/;

export function readParts(project: Project, handoff: StoredHandoff, withAttachments: boolean): HandoffParts {
  const beside = (name: string): string => privateHandoffPath(project, handoff.id, name);
  const closing = CLOSING_LINE.exec(handoff.body);
  const transcript = readText(beside(TRANSCRIPT_FILE), ANY_SIZE);
  return {
    handoff,
    context: [handoff.body, transcript ?? ''],
    page: handoff.isPrivate ? forReviewers(handoff.body.slice(0, closing?.index)) : undefined,
    mentioned: [TRANSCRIPT_FILE, PATCH_FILE].filter((name) => closing?.[1]?.includes(name)),
    transcript: withAttachments ? transcript : undefined,
    patch: withAttachments ? readBytes(beside(PATCH_FILE), ANY_SIZE) : undefined,
  };
}

/** The nearest ancestor that is shared. A private parent is skipped, because its id holds words of its title. */
function sharedParent(project: Project, handoff: StoredHandoff, { isTaskShared }: Sharing): string | undefined {
  const byId = new Map([...handoffsNewestFirst(project)].map((one) => [one.id, one]));
  for (let id = handoff.parent; id; ) {
    const parent = byId.get(id);
    if (!parent) return isTaskShared(id) ? id : undefined;
    if (!parent.isPrivate || parent.sharedCopy) return (parent.sharedCopy ?? parent).id;
    byId.delete(id);
    id = parent.parent;
  }
  return undefined;
}

function closingLine(mentioned: string[]): string {
  if (mentioned.length === 0) return '';
  const [verb, pronoun] = mentioned.length > 1 ? ['stay', 'they are'] : ['stays', 'it is'];
  return `\n---\n\n${mentioned.join(' and ')} ${verb} on the machine that wrote this, unless ${pronoun} beside this file.\n`;
}

interface Sharing {
  masker: Masker;
  isTaskShared(id: string): boolean;
}

function sharedPage(project: Project, { handoff, page = '', mentioned }: HandoffParts, sharing: Sharing): SharedFile {
  const { masker, isTaskShared } = sharing;
  const { data, date, task, isFork } = handoff;
  const isUnmasked = (anchor: string): boolean => {
    const { path, symbol = '' } = parseAnchor(anchor);
    return masker.mask(`${path} ${symbol}`).masks.length === 0;
  };
  const fields = {
    type: 'handoff',
    date: date.toISOString(),
    ...Object.fromEntries(PLAIN_FIELDS.map((key) => [key, textField(data, key)])),
    // Only this machine can tell that the work has moved to another branch.
    branch: isOfThisBranch(project)(handoff) ? currentBranch(project) : handoff.branch,
    task: task && isTaskShared(task) ? task : undefined,
    parent: sharedParent(project, handoff, sharing),
    fork: isFork || undefined,
    anchors: listField(data, 'anchors').filter(isUnmasked),
  };
  const { text, masks } = masker.mask(page);
  const body = text + closingLine(mentioned);
  const content = stringifyFrontMatter(fields, body);
  const linesAbove = content.split('\n').length - body.split('\n').length;
  const title = splitSections(text)[0]?.heading ?? '';
  const ownId = title === handoff.title ? handoff.id : maskedId(handoff.id, title);
  return {
    file: `${handoffFolder(handoff.sharedCopy?.id ?? ownId, 'shared')}/${HANDOFF_FILE}`,
    content,
    masks: masks.map((mask) => ({ ...mask, line: mask.line + linesAbove })),
  };
}

/** The id with its words taken from a masked title. */
function maskedId(id: string, title: string): string {
  return [id.slice(0, 10), slugWithoutMasks(title), handoffSuffix(id)].filter(Boolean).join('-');
}

/** The files of a shared handoff, with its HANDOFF.md last. A patch is code, so it is never masked. */
export function sharedHandoff(
  project: Project,
  parts: HandoffParts,
  sharing: Sharing,
): { id: string; files: SharedFile[] } {
  const page = parts.page === undefined ? undefined : sharedPage(project, parts, sharing);
  const id = page?.file.split('/')[1] ?? parts.handoff.id;
  const folder = handoffFolder(id, 'shared');
  const files: SharedFile[] = [];
  if (parts.transcript) {
    const { text, masks } = sharing.masker.mask(parts.transcript);
    files.push({ file: `${folder}/${TRANSCRIPT_FILE}`, content: text, masks });
  }
  if (parts.patch) {
    const exposedAt = sharing.masker.firstRepeatIn(parts.patch.toString());
    files.push({ file: `${folder}/${PATCH_FILE}`, content: parts.patch, masks: [], exposedAt });
  }
  return { id, files: page ? [...files, page] : files };
}
