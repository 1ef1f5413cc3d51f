import { CHECKSUM_LINE, PLUGIN_HEADER, type Plugin, pluginCode } from '../../agents/index.ts';
import { normalizeNewlines, renderTemplate, shortHash, UserError } from '../../util/index.ts';
import type { Draft } from '../editing/draft.ts';
import type { Editor } from './editor.ts';

const checksumOf = (code: string): string => shortHash(code, 12);

export const holdsPlugin = (editor: Editor, { path }: Plugin): boolean => PLUGIN_HEADER.test(editor.peekText(path));

function stateOf(draft: Draft, { path, template, values }: Plugin): 'current' | 'outdated' | 'edited' {
  const saved = normalizeNewlines(draft.text(path) ?? '');
  const code = saved.replace(CHECKSUM_LINE, '');
  if (code === renderTemplate(template, values)) return 'current';
  if (pluginCode(saved) === pluginCode(renderTemplate(template, values))) return 'outdated';
  return CHECKSUM_LINE.exec(saved)?.[1] === checksumOf(code) ? 'outdated' : 'edited';
}

export function addPlugin(editor: Editor, plugin: Plugin): void {
  const { path, template, values } = plugin;
  editor.edit(path, (draft) => {
    const isPresent = draft.text(path) !== undefined;
    if (isPresent && !holdsPlugin(editor, plugin))
      throw new UserError(`${path} is not mixai's, so it was left alone.`, 'Rename it and run the command again.');
    const state = isPresent ? stateOf(draft, plugin) : 'outdated';
    const code = renderTemplate(template, values);
    if (state === 'outdated') draft.setText(path, `${code}// mixai:checksum ${checksumOf(code)}\n`);
    if (state === 'edited')
      editor.warnings.push(
        `${path} differs from what mixai writes, so it stays as it is. Delete it to have it written again.`,
      );
  });
}

export function removePlugin(editor: Editor, plugin: Plugin): void {
  if (!holdsPlugin(editor, plugin)) return;
  if (stateOf(editor.draft, plugin) !== 'edited') editor.draft.setText(plugin.path, undefined);
  else editor.warnings.push(`${plugin.path} was edited, so it stays. Delete it if you need none of it.`);
}
