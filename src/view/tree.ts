import { posix } from 'node:path';
import { folderOf, foldersUpFrom, nameOf } from '../drift/index.ts';
import { groupBy, only } from '../util/index.ts';
import type { View } from './model.ts';

const MAX_LEAVES = 8000;

/** The project's files, and where in them a cited path belongs. */
export class FileTree {
  private readonly paths = new Set<string>();
  private readonly byName: Map<string, string[]>;

  constructor(private readonly files: string[]) {
    this.byName = groupBy(files, nameOf);
    for (const file of files)
      for (let path = file; path && !this.paths.has(path); path = folderOf(path)) this.paths.add(path);
  }

  /** The file or folder that a path names: from the root, from a page's folder, or as the end of one file's path. */
  find(cited: string, folder = ''): string | undefined {
    const path = cited.replace(/^\/|\/$/g, '');
    const written = [posix.join(folder, path), path].find((one) => this.paths.has(one));
    return written ?? only((this.byName.get(nameOf(path)) ?? []).filter((file) => file.endsWith(`/${path}`)));
  }

  /** Like `find`, but a path that is gone, or a glob, belongs to the nearest folder that exists. */
  nearest(cited: string): string | undefined {
    return this.find(cited) ?? [...foldersUpFrom(cited.replace(/^\.?\//, ''))].find((folder) => this.paths.has(folder));
  }

  /** In a large project, the files that nothing cites are only counted, in folders of a depth that fits. */
  leaves(cited: Set<string>): View['tree'] {
    if (this.files.length <= MAX_LEAVES) return this.files.map((file) => [file, 1]);
    for (let depth = 6; ; depth--) {
      const leafOf = (file: string): string =>
        cited.has(file) ? file : `${folderOf(file).split('/').slice(0, depth).join('/')}/`;
      const groups = groupBy(this.files, leafOf);
      if (groups.size <= MAX_LEAVES + cited.size || depth === 0)
        return [...groups].map(([leaf, files]) => [leaf, files.length]);
    }
  }
}
