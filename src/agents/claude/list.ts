import { basename, join } from 'node:path';
import { type Host, listFolder } from '../../util/index.ts';
import type { ProjectFolders } from '../agent.ts';
import type { Conversation } from '../conversation.ts';
import { asObject, asString, parseObject } from '../reading/json.ts';
import { readLines } from '../reading/lines.ts';
import { describeEach } from '../reading/listing.ts';
import { requestOf, titleOfRequest } from '../reading/turns.ts';
import { readEnd } from './end.ts';
import { folderPrefix, projectsFolder, transcriptsIn } from './store.ts';
import { asKnownRow, classifyUserRow, goalSetBy, toolResultsOf } from './user-rows.ts';

export async function list(host: Host, folders: ProjectFolders): Promise<Conversation[]> {
  // Names are compared in lower case, because a drive letter and a macOS folder can be typed in either.
  const prefixes = folders.roots
    .flatMap((root) => [root, root.normalize('NFC')])
    .map((root) => folderPrefix(root).toLowerCase());
  const mayHold = (name: string): boolean =>
    prefixes.some((prefix) => `${name.toLowerCase()}-`.startsWith(`${prefix}-`));
  const paths = listFolder(projectsFolder(host))
    .filter(({ name }) => folders.wants || mayHold(name) || name === host.env.CLAUDE_CODE_PROJECT_DIR_NAME)
    .flatMap(({ name }) => transcriptsIn(join(projectsFolder(host), name)))
    .filter((path) => folders.wants?.(basename(path, '.jsonl')) ?? true);
  return describeEach(host, folders, paths, describe);
}

function describe(path: string, folders: ProjectFolders): Conversation | undefined {
  const opening = readOpening(path, folders);
  if (!opening) return undefined;
  const { cwd = opening.cwd, leftFolder, branch, updatedAt, customTitle } = readEnd(path);
  const isInProject = folders.contains(cwd);
  return {
    agent: 'claude',
    id: basename(path, '.jsonl'),
    title: customTitle ?? opening.title,
    cwd: isInProject ? cwd : opening.cwd,
    startedIn: leftFolder ?? opening.cwd,
    branch: isInProject ? branch : undefined,
    updatedAt,
    path,
  };
}

/** Reads only as far as the first thing that the user asked for. */
function readOpening(path: string, folders: ProjectFolders): { cwd: string; title: string } | undefined {
  let cwd: string | undefined;
  let slashCommand: string | undefined;
  let [readable, damaged] = [false, false];
  for (const line of readLines(path)) {
    const record = parseObject(line);
    const row = record && (asKnownRow(record) ?? record);
    readable ||= row !== undefined;
    damaged ||= !row && line.trim() !== '';
    if (!row || row.isSidechain) continue;
    cwd ??= asString(row.cwd);
    if (cwd === undefined) continue;
    if (!folders.contains(cwd)) return undefined;
    if (row.type === 'assistant') return { cwd, title: slashCommand ?? '' };
    const goal = goalSetBy(asString(row.content ?? asObject(row.message).content) ?? '');
    if (goal) return { cwd, title: goal.text };
    if (row.type !== 'user' || toolResultsOf(row).length > 0) continue;
    const user = classifyUserRow(row);
    if (user.is === 'prompt' && user.requests[0]) return { cwd, title: titleOfRequest(user.requests[0]) };
    if (user.is === 'summary') return { cwd, title: user.text };
    if (user.is === 'slash-command') slashCommand = requestOf(user.text)?.text;
  }
  if (damaged && !readable) throw new Error('it is damaged: no line is a JSON record');
  return undefined;
}
