import * as z from 'zod';
import { type Agent, agentsReceiving, type InstructionBlock, planInstructions } from '../agents/index.ts';
import type { Plan } from '../edits/index.ts';
import { gitIgnored } from '../git/index.ts';
import { parseFrontMatter } from '../markdown/index.ts';
import { isStoreCommitted, openHistory, type Project, readStoreFile, STORE_FOLDER } from '../project/index.ts';
import { savedForm } from '../secrets/index.ts';
import { isInside, renderTemplate, unique } from '../util/index.ts';
import { Draft } from '../workspace/index.ts';
import { POINTER_PAGE, ROUTER } from './pages.ts';

export const POINTER_BLOCK = 'anchor';

const SOURCE = `${STORE_FOLDER}/${POINTER_PAGE}`;
const WRITTEN_NOTE = 'anchor';
const MAX_VERSIONS = 20;
const FIXED_POINTERS = { moved: 'scaffold/pointer-moved.md', private: 'scaffold/pointer-private.md' };
const COMMENT = /<!--[\s\S]*?(?:-->|$)/g;
const PAGE_OF_STORE = /(?<=`|\]\()(?:\.\/)?((?:ROUTER|HEARTBEAT|(?:context|patterns)\/[\w./-]{1,200})\.md)(?=[`)#])/g;

/** The pointer as it reads from the project's root. Codex cannot import a file, so it needs a copy. */
function copyOf(page: string): string {
  const text = parseFrontMatter(page)
    .body.replace(COMMENT, '')
    .replace(PAGE_OF_STORE, `${STORE_FOLDER}/$1`)
    .replaceAll('](../', '](')
    .replace(/\n{3,}/g, '\n\n')
    .trim();
  const lead = text.includes(ROUTER) ? '' : `\n\nBefore any task, read \`${STORE_FOLDER}/${ROUTER}\`.`;
  return savedForm(`<!-- A copy: edit ${SOURCE}, then run mixai sync -->\n${text}${lead}`);
}

const writtenHere = (project: Project): string[] => new Draft(project).note(WRITTEN_NOTE, z.array(z.string())) ?? [];

/** What a copy may have been made from: on this machine, or on a teammate's, from a version that is in git. */
function earlierCopies(project: Project): string[] {
  const committed = openHistory(project).versionsOf(SOURCE, MAX_VERSIONS);
  return [
    ...Object.values(FIXED_POINTERS).map((template) => renderTemplate(template)),
    ...[readStoreFile(project, POINTER_PAGE) ?? '', ...committed].map((page) => copyOf(page)),
    ...writtenHere(project),
    `@${SOURCE}`,
  ];
}

/** What instruction files get. They may be committed, so memory that is not gets only a pointer. */
export function pointerBlock(project: Project, page: string, isPrivate = false): InstructionBlock {
  const block = { name: POINTER_BLOCK, earlier: () => earlierCopies(project) };
  if (!isInside(project.root, project.store)) return { ...block, text: renderTemplate(FIXED_POINTERS.moved) };
  const isIgnored = (): boolean => !isStoreCommitted(project) || gitIgnored(project, [SOURCE]).length > 0;
  if (isPrivate || (project.repository && isIgnored()))
    return { ...block, text: renderTemplate(FIXED_POINTERS.private) };
  return { ...block, text: copyOf(page), source: SOURCE };
}

/** Places the block, and notes its text, so that a later run can tell these lines from any that the user adds. */
export function planPointer(project: Project, block: InstructionBlock, agents: Agent[]): Plan {
  const edits = planInstructions(project, block, agents);
  if (edits.length === 0) return [];
  const draft = new Draft(project);
  draft.setNote(WRITTEN_NOTE, unique([block.text, ...writtenHere(project)]).slice(0, MAX_VERSIONS));
  return [...edits, ...draft.plan()];
}

export const agentsWithPointer = (project: Project): Agent[] => agentsReceiving(project, POINTER_BLOCK);

/** Brings the pointer's copies up to date. It makes none where there were none. */
export function planPointerRefresh(project: Project, page = readStoreFile(project, POINTER_PAGE)): Plan {
  if (!page || agentsWithPointer(project).length === 0) return [];
  return planPointer(project, pointerBlock(project, page), []);
}
