import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Project } from '../../project/index.ts';
import { asUserError, createFile, shortHash, stateFolder } from '../../util/index.ts';

/**
 * What could be synced to the calling agent, the first time that this is asked for a project on this machine.
 * The mark is kept outside the project, since a search creates nothing there.
 */
export async function mentionSyncOnce(project: Project, caller: string | undefined): Promise<string | undefined> {
  const mark = join(stateFolder(project.host), 'mentioned', shortHash(project.root, 16));
  try {
    if (existsSync(mark) || !createFile(mark, '')) return undefined;
    const { describeOffer } = await import('./offer.ts');
    return await describeOffer(project, caller);
  } catch (error) {
    // A read-only home or a damaged record must not make the search fail.
    if (!asUserError(error)) throw error;
    return undefined;
  }
}
