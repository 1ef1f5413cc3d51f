import { statSync } from 'node:fs';
import { basename, isAbsolute, join } from 'node:path';
import { type Host, isInside } from '../../util/index.ts';
import type { ProjectFolders } from '../agent.ts';
import type { Conversation } from '../conversation.ts';
import { pathsOfInput } from '../reading/calls.ts';
import { asString } from '../reading/json.ts';
import { readObjects } from '../reading/lines.ts';
import { lastMessageTime, newestFirst } from '../reading/newest.ts';
import { pathOfUri, rootHoldingAny } from '../reading/places.ts';
import { skipIfUnreadable } from '../reading/skipped.ts';
import { PLAN_FILE, readArtifacts, TASK_FILE } from './artifacts.ts';
import { callsOf, promptOf, TOOLS } from './steps.ts';
import { brainFolders, CLI_ROOT, rootFolders, transcriptIn } from './store.ts';
import { type Opening, workspaceFinder } from './workspaces.ts';

/** How far into a transcript a listing looks. */
const OPENING_STEPS = 200;

type Found = Pick<Conversation, 'title' | 'cwd' | 'path'>;

interface Search {
  host: Host;
  folders: ProjectFolders;
  root: string;
  stated(id: string, opening?: Opening): string[];
}

export async function list(host: Host, folders: ProjectFolders): Promise<Conversation[]> {
  const conversations: Conversation[] = [];
  for (const root of rootFolders(host)) {
    const search = { host, folders, root, stated: await workspaceFinder(host, root) };
    for (const brain of brainFolders(root)) {
      const transcript = transcriptIn(brain);
      const found = skipIfUnreadable(host, transcript ?? brain, () =>
        transcript ? byTranscript(search, basename(brain), transcript) : byArtifacts(search, brain),
      );
      if (!found) continue;
      const updatedAt = lastMessageTime(found.path, (step) => step.created_at);
      const isNotResumable = basename(root) !== CLI_ROOT;
      conversations.push({ agent: 'antigravity', id: basename(brain), ...found, updatedAt, isNotResumable });
    }
  }
  // An upgrade of the app copies its conversations to the next root.
  conversations.sort((a, b) => a.updatedAt.getTime() - b.updatedAt.getTime());
  return [...new Map(conversations.map((conversation) => [conversation.id, conversation])).values()];
}

/** A transcript names no folder. Unless an index does, it is inferred from where its tools worked, or else read. */
function byTranscript({ folders, root, stated }: Search, id: string, path: string): Found | undefined {
  let title: string | undefined;
  let [stepCount, workedElsewhere] = [0, false];
  const read: string[] = [];
  for (const step of readObjects(path)) {
    if (++stepCount > OPENING_STEPS) break;
    const prompt = title === undefined ? promptOf(step) : undefined;
    title ??= prompt;
    if (!title) continue;
    const workspaces = prompt ? stated(id, { prompt, at: step.created_at }) : [];
    const opened = workspaces.find((folder) => folders.contains(folder));
    if (workspaces.length > 0) return opened ? { title, cwd: opened, path } : undefined;
    for (const { name, input } of callsOf(step, path)) {
      const paths = [asString(input.Cwd) ?? [], pathsOfInput(input)].flat();
      const isWork = TOOLS.shell.test(name) || TOOLS.edit.test(name);
      const cwd = isWork && rootHoldingAny(folders, paths);
      if (cwd) return { title, cwd, path };
      if (isWork) workedElsewhere ||= paths.some((other) => isAbsolute(other) && !isInside(root, other));
      else read.push(...paths);
    }
  }
  if (stepCount === 0 && statSync(path).size > 0 && rootHoldingAny(folders, stated(id)))
    throw new Error('it is damaged: no line is a JSON record');
  const cwd = workedElsewhere ? undefined : rootHoldingAny(folders, read);
  return title && cwd ? { title, cwd, path } : undefined;
}

/** Plans link to the files that they would change. */
function byArtifacts({ host, folders, stated }: Search, brain: string): Found | undefined {
  const [path] = newestFirst([join(brain, TASK_FILE), join(brain, PLAN_FILE)]);
  if (!path) return undefined;
  const { plan = '', tasks = '' } = readArtifacts(brain);
  const text = `${plan}\n${tasks}`;
  const workspaces = stated(basename(brain));
  const linked = (text.match(/file:\/\/[^\s)>`#]+/g) ?? []).flatMap((uri) => pathOfUri(host, uri) ?? []);
  const cwd = rootHoldingAny(folders, workspaces.length > 0 ? workspaces : linked);
  return cwd ? { title: /[^#\s].*/.exec(text)?.[0] ?? '', cwd, path } : undefined;
}
