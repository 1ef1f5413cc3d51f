import { statSync } from 'node:fs';
import { listAgentNotes } from '../../agents/index.ts';
import { type Project, projectFolders, projectPath } from '../../project/index.ts';
import { isInside, realPath, UserError } from '../../util/index.ts';
import type { PageSource } from './page.ts';

export async function notePaths(project: Project): Promise<string[]> {
  return (await listAgentNotes(project.host, projectFolders(project))).map(({ path }) => realPath(path));
}

/** The agents' own notes on this project in a file or folder. No other page is read from outside the project. */
export async function notesAt(project: Project, path: string, name: string): Promise<PageSource[]> {
  const named = realPath(path);
  const notes = (await notePaths(project)).filter((note) => isInside(named, note) && !isInside(named, project.root));
  if (notes.length === 0) throw new UserError(`${name} is outside the project.`, 'Name a file in it, or pass --cwd.');
  return notes.map((note) => ({
    path: projectPath(project, note),
    kind: 'instructions',
    savedAt: statSync(note).mtimeMs,
  }));
}
