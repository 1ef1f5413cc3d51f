import { statSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import { listAgentNotes, markdownUnder, requireAgent } from '../../agents/index.ts';
import { parseAgentFrontMatter, splitSections, textField } from '../../markdown/index.ts';
import { projectFolders } from '../../project/index.ts';
import { isFolder, isObject, UserError, unique } from '../../util/index.ts';
import type { ImportContents, ImportRequest, IncomingRecord, Skip } from './importer.ts';
import { readOrSkip, textOf } from './rows.ts';

/** A line of MEMORY.md that only leads to another note. */
const INDEX_ENTRY = /^[-*+] +\[[^\]\n]*\]\(([^)\n]+\.md)\).*\n?/gm;

type Note = Pick<IncomingRecord, 'key' | 'title' | 'text' | 'type'>;

/** Older notes have no front matter, and hold many facts under headings. */
function sectionsOf(name: string, body: string): Note[] {
  const notes: Note[] = [];
  let parentLevel = Number.POSITIVE_INFINITY;
  for (const { heading, level, text } of splitSections(body)) {
    const last = notes.at(-1);
    if (last && level > Math.max(2, parentLevel)) last.text += `\n\n${'#'.repeat(level)} ${heading}\n\n${text}`;
    else {
      parentLevel = level < 2 ? Number.POSITIVE_INFINITY : level;
      const key = `${name}#${heading}`;
      const twins = notes.filter((note) => note.title === heading).length;
      notes.push({ key: twins > 0 ? `${key} ${twins}` : key, title: heading, text, type: 'discovery' });
    }
  }
  return notes.filter(({ text }) => text.trim());
}

function notesIn(path: string, names: string[], skip: Skip): Note[] {
  const name = basename(path);
  const { data, body, problem } = parseAgentFrontMatter(readOrSkip(path, skip) ?? '');
  if (problem) skip(`${name}:${problem.line}`, 'front matter that cannot be read; the text below it is offered');
  const title = textField(data, 'description') ?? textField(data, 'name');
  if (!title) {
    const withoutIndex = body.replace(INDEX_ENTRY, (line, target) => (names.includes(basename(target)) ? '' : line));
    return sectionsOf(name, withoutIndex);
  }
  const kind = textOf(isObject(data.metadata) ? data.metadata.type : data.type);
  return [{ key: name, title, text: body, type: kind === 'feedback' || kind === 'user' ? 'preference' : 'discovery' }];
}

/** Claude Code wrote its auto memory and nobody has reviewed it, so all of it waits in the inbox. */
export async function readClaudeMemory({ project, path, skip }: ImportRequest): Promise<ImportContents> {
  const found = async (): Promise<string[]> =>
    (await listAgentNotes(project.host, projectFolders(project), [requireAgent('claude')])).map((note) => note.path);
  const paths = path ? (isFolder(path) ? markdownUnder(path) : [path]) : await found();
  if (paths.length === 0) {
    throw new UserError(
      `Claude Code has no notes ${path ? `in ${path}` : 'on this project'}.`,
      'Give the folder that its /memory command opens.',
    );
  }
  const names = paths.map((each) => basename(each));
  const records = paths.flatMap((each) =>
    notesIn(each, names, skip).map(
      (note): IncomingRecord => ({ ...note, by: 'claude', date: statSync(each).mtime, place: 'inbox' }),
    ),
  );
  return { from: unique(paths.map((each) => dirname(each))), records };
}
