import { dirname, resolve } from 'node:path';
import { findRepository, gitIgnored } from '../../git/index.ts';
import type { Project } from '../../project/index.ts';
import { expandHome, groupBy, isInside, relativePath } from '../../util/index.ts';

/** Knows which files git would commit. It asks each file's own repository, such as a submodule or the home folder. */
export class Visibility {
  private readonly ignored = new Map<string, boolean>();

  constructor(private readonly project: Project) {}

  /** Returns the real names that git ignores. Ask for many at once, since each call may start git. */
  ignoredAmong(paths: string[]): string[] {
    this.ask(paths.map((path) => this.absolute(path)));
    return paths.filter((path) => this.ignored.get(this.absolute(path)));
  }

  isCommitted(path: string): boolean {
    return findRepository(dirname(this.absolute(path))) !== undefined && this.ignoredAmong([path]).length === 0;
  }

  private absolute(path: string): string {
    return resolve(this.project.root, expandHome(path, this.project.host.home));
  }

  private ask(files: string[]): void {
    const { host, repository } = this.project;
    const unknown = files.filter((file) => !this.ignored.has(file));
    for (const [root, group] of groupBy(unknown, (file) => findRepository(dirname(file))?.root)) {
      if (root === undefined) continue;
      // A nested repository counts as wholly ignored when the project's repository ignores its folder.
      const isNested = repository !== undefined && root !== repository.root && isInside(repository.root, root);
      const isHidden = isNested && this.ignoredAmong([root]).length > 0;
      const nameOf = (file: string): string => relativePath(root, file);
      const listed = new Set(gitIgnored({ host, root }, group.map(nameOf)));
      for (const file of group) this.ignored.set(file, isHidden || listed.has(nameOf(file)));
    }
  }
}
