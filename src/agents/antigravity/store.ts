// `~/.gemini` holds sign-in tokens too. Only the files named here are opened.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Host } from '../../util/index.ts';
import { pathsIn } from '../reading/places.ts';

export const CLI_ROOT = 'antigravity-cli';

/** The CLI and each generation of the app have a root folder of their own. */
export function rootFolders({ home }: Host): string[] {
  return pathsIn(join(home, '.gemini'), /^antigravity/);
}

export function locations({ home }: Host): string[] {
  return [join(home, '.gemini', 'antigravity*', 'brain')];
}

/** A folder for each conversation, named by its id. */
export function brainFolders(root: string): string[] {
  return pathsIn(join(root, 'brain'));
}

/** Older conversations have no transcript, since their steps are encrypted. */
export function transcriptIn(brain: string): string | undefined {
  return ['transcript_full.jsonl', 'transcript.jsonl']
    .map((name) => join(brain, '.system_generated', 'logs', name))
    .find((path) => existsSync(path));
}
