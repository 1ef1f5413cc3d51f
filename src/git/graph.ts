import { lazy, only, type Place } from '../util/index.ts';
import type { FileChange } from './commit.ts';
import { runGitAsync } from './run.ts';

/** Without this limit, a path that never existed would cost a walk through all history. */
export const MAX_COMMITS = '--max-count=5000';

/** How the recent commits descend from each other. */
export class CommitGraph {
  /** The first parent of each merge that `mergeOf` may name. */
  readonly firstParents = new Map<string, string>();

  constructor(
    private readonly place: Place,
    private readonly tip: () => string | undefined,
  ) {}

  readonly commits = lazy(async () => {
    const args = ['rev-list', '--timestamp', '--parents', MAX_COMMITS, `${this.tip()}`, '--'];
    const rows = `${(await runGitAsync(this.place, args, { isBackground: true })).stdout}`
      .split('\n')
      .map((row) => row.split(' '));
    return new Map(rows.map(([seconds, id, ...parents]) => [id, { time: Number(seconds) * 1000, parents }]));
  });

  /** The commit that is this many first parents back, or the oldest that is no older than `since`. */
  async ancestorOf(commit: string, steps: number, since: number): Promise<string> {
    const commits = await this.commits();
    const parent = commits.get(commit)?.parents[0];
    return steps > 0 && parent && (commits.get(parent)?.time ?? 0) >= since
      ? this.ancestorOf(parent, steps - 1, since)
      : commit;
  }

  /** True when the newest commit follows this one with no merge between them. */
  async leadsStraightTo(ancestor: string): Promise<boolean> {
    const commits = await this.commits();
    let id = this.tip();
    while (id && id !== ancestor) id = only(commits.get(id)?.parents ?? []);
    return id === ancestor;
  }

  private readonly merges = lazy(async () => {
    const parents = new Map([...(await this.commits())].map(([id, commit]) => [id, commit.parents]));
    const mainline = new Set<string>();
    for (let id = this.tip(); id; id = parents.get(id)?.[0]) mainline.add(id);
    const merges = new Map<string, string>();
    for (const merge of [...mainline].reverse()) {
      const [first, ...pending] = parents.get(merge) ?? [];
      if (first && pending.length > 0) this.firstParents.set(merge, first);
      for (const id of pending) {
        if (mainline.has(id) || merges.has(id)) continue;
        merges.set(id, merge);
        pending.push(...(parents.get(id) ?? []));
      }
    }
    return merges;
  });

  /** The merge that brought a commit in from another branch. Undefined for a commit of this one. */
  async mergeOf({ commit }: Pick<FileChange, 'commit'>): Promise<string | undefined> {
    return commit && (await this.merges()).get(commit.id);
  }
}
