// What the original Mixai CLI's own `integrate` left behind. Its hooks are replaced along with ours.
import type { Agent, McpFile } from '../../agents/index.ts';
import { type Markers, withoutMarkedBlock } from '../../edits/index.ts';
import type { Editor } from './editor.ts';

const SERVER = 'mixai-memory';
/** That program marked its entry in a TOML file with comments. */
const MARKER_COMMENT = /^# mixai:integrate:(?:start|end)[ \t]*(?:\r?\n|$)/gm;
const BLOCKS: Markers[] = ['integrate', 'handoff'].map((name) => ({
  start: `<!-- mixai:${name}:start -->`,
  end: `<!-- mixai:${name}:end -->`,
}));

export function removeOldServer(editor: Editor, { path, key }: McpFile): void {
  if (editor.peek((draft) => draft.value(path, [...key, SERVER])) === undefined) return;
  editor.edit(path, (draft) => {
    draft.setText(path, draft.text(path)?.replace(MARKER_COMMENT, ''));
    draft.removeMember(path, [...key, SERVER]);
  });
}

/** The old blocks would repeat ours, and import a handoff that is no longer updated. */
export function removeOldBlocks(editor: Editor, path: string): void {
  const saved = editor.peekText(path);
  if (!BLOCKS.some(({ start }) => saved.includes(start))) return;
  editor.edit(path, (draft) => {
    const rest = BLOCKS.reduce((text, markers) => withoutMarkedBlock(text, markers, path), saved);
    draft.setText(path, rest.trim() ? rest : undefined);
  });
}

export async function removeOldInstructions(editor: Editor, agent: Agent): Promise<void> {
  const { blocksIn, rule } = (await agent.registration()).predecessor ?? {};
  if (blocksIn) removeOldBlocks(editor, blocksIn);
  if (rule && editor.peekText(rule).includes('managed by `mixai`')) editor.draft.setText(rule, undefined);
}
