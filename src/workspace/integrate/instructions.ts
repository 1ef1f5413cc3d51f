import {
  type Agent,
  agentsReceiving,
  type InstructionBlock,
  planInstructionRemoval,
  planInstructions,
  withInstructionBlock,
} from '../../agents/index.ts';
import { addedLines, type Plan, shownPath } from '../../edits/index.ts';
import type { Project } from '../../project/index.ts';
import { decodeText, normalizeNewlines, renderTemplate } from '../../util/index.ts';
import type { Editor } from './editor.ts';

const BLOCK = 'memory';
/** This file is written only where a second copy of the text would reach some agent twice. It is not in the store, which may be private or elsewhere. */
const SOURCE = '.agents/mixai.md';

const projectBlock = (): InstructionBlock => ({
  name: BLOCK,
  text: renderTemplate('integrate/instruction.md'),
  source: SOURCE,
});
const userBlock = (): InstructionBlock => ({ name: BLOCK, text: renderTemplate('integrate/user-instruction.md') });

const textOf = (bytes: Buffer | undefined): string | undefined => bytes && decodeText(bytes);
const wasEmpty = (editor: Editor, path: string): string => `${shownPath(editor.project, path)} was empty`;

function include(editor: Editor, plan: Plan): void {
  editor.draft.include(plan);
  for (const { path, before, after } of plan) {
    if (textOf(before) === '') editor.remember(wasEmpty(editor, path), true);
    if (!after && editor.recall(wasEmpty(editor, path))) editor.draft.setText(path, '');
  }
}

export function agentsWithInstruction(project: Project): Agent[] {
  return agentsReceiving(project, BLOCK);
}

/** Call it before any other edit of an instruction file. */
export function addInstructions(editor: Editor, agents: Agent[]): void {
  if (!agents.some(({ instructions }) => instructions)) return;
  const block = projectBlock();
  const { text } = block;
  editor.attempt(() => {
    const plan = planInstructions(editor.project, block, agents);
    const saved = editor.draft.text(SOURCE);
    const isImported = saved !== undefined || plan.some(({ after }) => textOf(after)?.includes(SOURCE));
    if (isImported && !normalizeNewlines(saved ?? '').includes(text)) {
      const added = addedLines(saved ?? '', [text]);
      editor.draft.setText(SOURCE, added ? `${text}\n${added}\n` : text);
    }
    include(editor, plan);
  });
}

export function removeInstructions(editor: Editor, keptFor: Agent[]): void {
  editor.attempt(() => {
    const block = projectBlock();
    include(editor, planInstructionRemoval(editor.project, block, keptFor));
    const saved = editor.draft.text(SOURCE);
    if (saved === undefined || keptFor.some(({ instructions }) => instructions)) return;
    const added = addedLines(saved, [block.text]);
    editor.draft.setText(SOURCE, added ? `${added}\n` : undefined);
    if (added) editor.warnings.push(`${SOURCE} keeps the lines that you added, but no agent loads it any more.`);
  });
}

/** A file that applies to all projects gets only what a project's instructions cannot say. */
export function addUserInstructions(editor: Editor, path: string): void {
  editor.edit(path, (draft) => {
    const [saved, block] = [draft.text(path), userBlock()];
    if (saved === '') editor.remember(wasEmpty(editor, path), true);
    draft.setText(
      path,
      withInstructionBlock(editor.project, shownPath(editor.project, path), saved ?? '', block, block.text),
    );
  });
}

export function removeUserInstructions(editor: Editor, path: string): void {
  editor.edit(path, (draft) => {
    const saved = draft.text(path);
    if (!saved) return;
    const rest = withInstructionBlock(editor.project, shownPath(editor.project, path), saved, userBlock(), undefined);
    draft.setText(path, rest || (editor.recall(wasEmpty(editor, path)) ? '' : undefined));
  });
}
