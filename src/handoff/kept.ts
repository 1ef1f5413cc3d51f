// The copy that mixai keeps of a conversation. The room `history` writes and searches these files.
import { join } from 'node:path';
import {
  branchNamed,
  type ConversationEvent,
  findAgent,
  type Position,
  parseObject,
  readLines,
  requireAgent,
} from '../agents/index.ts';
import { matchById } from '../memory/index.ts';
import { type Project, storePath } from '../project/index.ts';
import { isMissing, isObject, listFolder, only, UserError, unlessRefused } from '../util/index.ts';
import type { ConversationChoice } from './choose.ts';
import type { WorkSource } from './gather.ts';
import { locator } from './locate.ts';

/** The folder of private state that holds one file for each conversation. */
export const KEPT_FOLDER = 'history';
/** A file has a header on its first line, and a step on each of the others. */
export const KEPT_ENDING = '.ndjson';
export const KEPT_FORMAT = 1;

export interface KeptHeader {
  format: number;
  agent: string;
  session: string;
  /** The name that the user gave it, else the start of its first prompt. */
  title: string;
  cwd: string;
  branch?: string;
  updatedAt: string;
  isNotResumable?: boolean;
  transcript: {
    path: string;
    /** The file's size and time when it was read. It is empty for a database that holds many conversations. */
    stamp: string;
    /** Where the next read can go on from. */
    position?: Position;
    /** The number of steps saved before the transcript was damaged. They cannot be read from it again. */
    savedSteps?: number;
  };
  /** True for a fork of a forgotten conversation, whose inherited steps and title were removed. */
  isTrimmed?: boolean;
  /** The size limit, in MiB, because of which the steps were dropped. */
  overLimit?: number;
}

/** A scrubbed event. An edit's path is relative to the project's root, and `lines` has hashes of the lines that it added. */
export type KeptStep = ConversationEvent & { lines?: string[] };

export interface KeptConversation {
  header: KeptHeader;
  steps: KeptStep[];
}

function asHeader(line: string): KeptHeader | undefined {
  const header = parseObject(line) ?? {};
  const { format, agent, session, title, cwd, updatedAt, transcript } = header;
  if (typeof format === 'number' && format > KEPT_FORMAT)
    throw new UserError('A newer mixai kept this conversation.', 'Upgrade mixai.');
  const hasTexts = [agent, session, title, cwd, updatedAt].every((field) => typeof field === 'string');
  const isWhole = hasTexts && isObject(transcript) && Date.parse(String(updatedAt)) >= 0 && findAgent(String(agent));
  return isWhole ? (header as unknown as KeptHeader) : undefined;
}

/** Undefined when the file is missing or has no header. A damaged line loses only its own step. */
export function readKept(path: string, { withSteps = true } = {}): KeptConversation | undefined {
  let kept: KeptConversation | undefined;
  try {
    for (const line of readLines(path)) {
      if (kept) {
        const step = parseObject(line);
        if (typeof step?.kind === 'string') kept.steps.push(step as unknown as KeptStep);
        continue;
      }
      const header = asHeader(line);
      kept = header && { header, steps: [] };
      if (!kept || !withSteps) break;
    }
  } catch (error) {
    if (!isMissing(error)) throw error;
  }
  return kept;
}

function keptHeaders(project: Project): { path: string; header: KeptHeader }[] {
  const folder = storePath(project, `local/${KEPT_FOLDER}`);
  return listFolder(folder).flatMap((entry) => {
    const path = join(folder, entry.name);
    const isCopy = entry.isFile() && entry.name.endsWith(KEPT_ENDING);
    const kept = isCopy && unlessRefused(() => readKept(path, { withSteps: false }));
    return kept && kept.header.overLimit === undefined ? { path, header: kept.header } : [];
  });
}

/** The kept copy of the conversation that was asked for, or else of this branch's latest, for when no agent has one. */
export function keptFallback(project: Project, { from, session, except }: ConversationChoice): WorkSource | undefined {
  const locate = locator(project);
  const placeOf = ({ cwd, branch, updatedAt }: KeptHeader): ReturnType<typeof locate> =>
    locate({ cwd, branch: branchNamed(branch, updatedAt), updatedAt: new Date(updatedAt) });
  const isHere = ({ header }: { header: KeptHeader }): boolean => {
    const { reach, otherBranch } = placeOf(header);
    return reach !== 'elsewhere' && !otherBranch && (Boolean(from) || header.agent !== except?.id);
  };
  const all = keptHeaders(project)
    .filter(({ header }) => !from || header.agent === requireAgent(from).id)
    .sort((a, b) => b.header.updatedAt.localeCompare(a.header.updatedAt));
  const found = session ? only(matchById(all, session, ({ header }) => header.session)) : all.find(isHere);
  if (!found) return undefined;
  const { id, name } = requireAgent(found.header.agent);
  const { workplace, otherBranch } = placeOf(found.header);
  project.host.warn(`${name}'s transcript cannot be found, so the handoff is made from the copy that mixai kept.`);
  return {
    by: id,
    name,
    session: found.header.session,
    cwd: workplace.root,
    branch: otherBranch,
    read: async (emit) => readKept(found.path)?.steps.forEach(emit),
  };
}
