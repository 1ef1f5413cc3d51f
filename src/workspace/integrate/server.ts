import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { type Agent, asObject, commandEntry, type McpFile } from '../../agents/index.ts';
import { shownPath } from '../../edits/index.ts';
import type { Project } from '../../project/index.ts';
import type { Editor } from './editor.ts';
import { addHeader, dropHeader } from './header.ts';

const SERVER = 'mixai';
const OUR_SCRIPT = /[\\/]mixai\.js$/;

export async function projectServerFiles({ root }: Project, agent: Agent): Promise<McpFile[]> {
  return (await agent.layout()).mcp.project((path) => existsSync(join(root, path)));
}

export function hasServer(editor: Editor, { path, key }: McpFile): boolean {
  return editor.peek((draft) => draft.value(path, [...key, SERVER])) !== undefined;
}

/** How an entry starts mixai, if it is as mixai writes it. Other fields, such as approvals, may have been added. */
function startOf(entry: unknown): 'by name' | 'by path' | undefined {
  const { command, args = [] } = asObject(entry);
  const [program, ...rest] = [command, args].flat().map(String);
  if (rest.at(-1) !== 'mcp') return undefined;
  if (rest.length === 1 && program === 'mixai') return 'by name';
  return rest.length === 2 && OUR_SCRIPT.test(rest[0] ?? '') ? 'by path' : undefined;
}

/** An entry of that name in any of the agent's files is enough, however the user has changed it. */
export function addServer(editor: Editor, files: McpFile[]): void {
  const [file] = files;
  if (!file || files.some((one) => hasServer(editor, one))) return;
  editor.edit(file.path, (draft) => {
    if (file.header) addHeader(editor, file.path, file.header, true);
    draft.setMember(file.path, [...file.key, SERVER], commandEntry(file.dialect, 'mixai', ['mcp']));
  });
}

/** An app does not have the PATH of a terminal, so it gets absolute paths, which follow mixai when it moves. */
export function addUserServer(editor: Editor, { path, key, dialect }: McpFile, [node, script]: [string, string]): void {
  editor.edit(path, (draft) => {
    const entry = draft.value(path, [...key, SERVER]);
    if (entry !== undefined && startOf(entry) !== 'by path') return;
    draft.setMember(path, [...key, SERVER], { ...asObject(entry), ...commandEntry(dialect, node, [script, 'mcp']) });
  });
}

export function removeServer(editor: Editor, { path, key, header }: McpFile): void {
  if (!editor.peekText(path).includes('mixai')) return;
  editor.edit(path, (draft) => {
    const entry = draft.value(path, [...key, SERVER]);
    if (entry === undefined) return;
    if (!startOf(entry)) {
      const name = shownPath(editor.project, resolve(editor.project.root, path));
      editor.warnings.push(`The server "${SERVER}" in ${name} has a command of your own, so it stays.`);
      return;
    }
    draft.removeMember(path, [...key, SERVER]);
    if (header) dropHeader(editor, path, header);
  });
}
