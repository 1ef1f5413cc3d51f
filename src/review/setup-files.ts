import { AGENTS } from '../agents/index.ts';
import { withoutBlocks } from '../edits/index.ts';
import { type History, readSourceIfAny } from '../git/index.ts';
import { type Project, projectPath } from '../project/index.ts';
import { decodeText } from '../util/index.ts';
import { planIntegration } from '../workspace/index.ts';
import type { ChangedFile } from './changes.ts';

/** Agents keep their settings and instructions in a hidden folder, at the root, or in markdown. */
const MAY_BE_SETUP = /^\.|^[^/]+$|\.mdc?$/;
const NAMED_AFTER_US = /^\..*\/mixai\.[^/]+$/;

const gist = (text = ''): string => withoutBlocks(text).replace(/\s+/g, '');

/** The changed files in which `setup` and `integrate` made the only change. */
export async function setupFiles(
  project: Project,
  history: History,
  base: string,
  changes: ChangedFile[],
): Promise<string[]> {
  const texts = new Map(
    changes.flatMap(({ path }) => {
      const text = MAY_BE_SETUP.test(path) && readSourceIfAny(project, path);
      return text && (text.includes('mixai') || NAMED_AFTER_US.test(path)) ? [[path, text] as const] : [];
    }),
  );
  if (texts.size === 0) return [];
  const { edits } = await planIntegration(project, { agents: AGENTS, remove: true });
  for (const { path, after } of edits)
    if (texts.has(projectPath(project, path))) texts.set(projectPath(project, path), after ? decodeText(after) : '');
  const before = history.contents.texts([...texts.keys()].map((path) => `${base}:./${path}`));
  return [...texts].flatMap(([path, text], index) =>
    NAMED_AFTER_US.test(path) || gist(text) === gist(before[index]) ? path : [],
  );
}
