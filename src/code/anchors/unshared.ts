import { gitIgnored } from '../../git/index.ts';
import { projectPath } from '../../project/index.ts';
import { isInside } from '../../util/index.ts';
import type { Anchor } from './anchor.ts';
import type { CodeView } from './view.ts';

/** Drops anchors to ignored files, which a teammate's clone lacks, and to memory, which moves its own files. */
export function withoutUnshared<T extends Anchor>({ project }: CodeView, anchors: T[]): T[] {
  const paths = anchors.map(({ path }) => path);
  const ignored = project.repository ? gitIgnored(project, paths) : [];
  const store = projectPath(project, project.store);
  return anchors.filter(({ path }) => !ignored.includes(path) && !isInside(store, path));
}
