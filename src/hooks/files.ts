import { statSync } from 'node:fs';
import { resolve } from 'node:path';
import type { ConversationEvent } from '../agents/index.ts';
import { mayWriteFiles } from '../handoff/index.ts';
import { type Project, projectPath } from '../project/index.ts';
import { resolveInside, unique } from '../util/index.ts';

const READING_TOOL = /^(?:read|view)/i;
const ARGUMENT = /"([^"\n]+)"|'([^'\n]+)'|([^\s"';|&<>]+)/g;
const MAX_INPUT_CHARS = 2000;
const JUST_WRITTEN_MS = 60_000;

function fileAt(project: Project, word: string): string[] {
  try {
    const path = resolve(project.host.cwd, word);
    const real = statSync(path, { throwIfNoEntry: false })?.isFile() && resolveInside(project.root, path);
    return real ? [projectPath(project, real)] : [];
  } catch {
    // Most words of a command are no paths, and some are not even valid as one.
    return [];
  }
}

/** The project's files that these steps read, with a tool or with a command such as `cat`. */
export function filesLookedAt(project: Project, steps: ConversationEvent[]): string[] {
  const inputs = steps.flatMap((step) =>
    step.kind === 'command' ? step.command : step.kind === 'tool' && READING_TOOL.test(step.name) ? step.input : [],
  );
  const words = inputs.flatMap((input) => [
    input,
    ...[...input.slice(0, MAX_INPUT_CHARS).matchAll(ARGUMENT)].map((match) => match.slice(1).join('')),
  ]);
  return unique(words.flatMap((word) => fileAt(project, word)));
}

/** The files that a command such as `sed -i` or `cat >` names, and that have just changed. */
export function filesWrittenByShell(project: Project, steps: ConversationEvent[]): string[] {
  const writing = steps.filter((step) => step.kind === 'command' && mayWriteFiles(step.command));
  const since = project.host.now().getTime() - JUST_WRITTEN_MS;
  return filesLookedAt(project, writing).filter(
    (path) => (statSync(resolve(project.root, path), { throwIfNoEntry: false })?.mtimeMs ?? 0) > since,
  );
}

export function filesEdited(project: Project, steps: ConversationEvent[]): string[] {
  const edited = steps.flatMap(
    (step) =>
      (step.kind === 'edit' && !step.error && resolveInside(project.root, resolve(project.host.cwd, step.path))) || [],
  );
  return edited.map((real) => projectPath(project, real));
}
