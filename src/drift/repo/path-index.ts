import picomatch from 'picomatch';
import { foldCase, groupBy, hasTooManyWildcards, lazy, memoize, unique } from '../../util/index.ts';
import { folderOf, nameOf } from '../paths.ts';

/** A set of files, and the folders that they imply. */
export class PathIndex {
  private readonly paths: Set<string>;
  private readonly folders = new Set(['']);
  private readonly all = lazy(() => [...this.paths, ...this.folders]);
  private readonly byLowerName = lazy(() => groupBy(this.all(), (path) => nameOf(path).toLowerCase()));

  private readonly stems = lazy(() => new Set(this.all().map((path) => nameOf(path).replace(/(?<=.)\..*/, ''))));

  constructor(readonly files: string[]) {
    this.paths = new Set(files);
    for (const file of files) {
      for (let folder = folderOf(file); !this.folders.has(folder); folder = folderOf(folder)) this.folders.add(folder);
    }
  }

  has(path: string): boolean {
    return this.paths.has(path) || this.folders.has(path);
  }

  /** True when a file or folder has this name, but for its extension. */
  hasStem(name: string): boolean {
    return this.stems().has(name);
  }

  isFolder(path: string): boolean {
    return this.folders.has(path);
  }

  /** The paths whose last parts are `tail`. */
  endingWith(tail: string): string[] {
    return this.named(tail).filter((path) => path === tail || path.endsWith(`/${tail}`));
  }

  /** The path as it is really spelled, when only its letter case or Unicode form differs. */
  spelling(path: string): string | undefined {
    const candidates = [...this.named(path.normalize('NFC')), ...this.named(path.normalize('NFD'))];
    const folded = foldCase(path);
    return unique(candidates).find((candidate) => foldCase(candidate) === folded);
  }

  /** The paths that match a glob, from any folder. */
  readonly matching = memoize((glob: string): string[] => {
    if (hasTooManyWildcards(glob)) return this.files;
    const matches = lazy(() => picomatch(`**/${glob.replace(/[()[\]+@!]/g, '\\$&')}`, { dot: true }));
    const parts = glob.split(/\{.*\}|\*+\/?/);
    const longest = parts.reduce((a, b) => (b.length > a.length ? b : a)).replace(/\/$/, '');
    const words = parts.flatMap((part) =>
      /^[\w./-]+$/.test(part) ? part.split('/').filter((word) => /\w/.test(word)) : [],
    );
    return this.including(longest).filter((path) => words.every((word) => path.includes(word)) && matches()(path));
  });

  private readonly including = memoize((text: string) => this.all().filter((path) => path.includes(text)));

  private named(path: string): string[] {
    return this.byLowerName().get(nameOf(path).toLowerCase()) ?? [];
  }
}
