import { batched, type Commit } from '../../git/index.ts';
import { type Project, readJournal, rewriteJournal } from '../../project/index.ts';
import { lazy, shortHash } from '../../util/index.ts';
import type { Claim } from '../claims/claim.ts';
import type { PageHistory } from './page-history.ts';
import { type Today, type Tree, Trees } from './tree.ts';

const JOURNAL = 'cache/past.jsonl';
const MAX_ANSWERS = 20_000;
export const LOOK_BACK = { commits: 100, ms: 14 * 24 * 3600 * 1000 };

/** A fact about the code that a claim states, such as "this name is declared in that file". */
export interface Question<C extends Claim, T> {
  /** Names the kind of fact, and all that `ask` reads of the claim. Answers are kept under it, for each commit. */
  key(claim: C): unknown[];
  /** The fact in this tree, as plain JSON; undefined when the tree does not support the claim. */
  ask(tree: Tree, claim: C): Promise<T | undefined> | T | undefined;
  /** Words that the line must hold beside the claim's text. A bare "3000" may have stood in the page for longer. */
  words?(claim: C): string[];
  /** True to also accept what held some days before, since code can change before a branch's page is merged. */
  looksBack?(claim: C): boolean;
}

/** What was true when a claim was written. */
export interface Written<T> {
  /** The commit since which the claim has stood in its page. Undefined while the line is uncommitted. */
  commit?: Commit;
  fact: T;
  /** True when it held only just before that commit, which may be a squash of the page and a later change. */
  isEarlier: boolean;
  /** A time, in milliseconds, at or before which it still held. */
  heldAt: number;
}

/** The fact, if any, and whether content was lacking. */
type Answer = [fact: unknown, lacksContent: boolean];

/** Tells whether a claim was true when its line was written. If so, and it is false now, it is drift. */
export class Past {
  readonly trees: Trees;
  private readonly used = new Map<string, Answer>();
  private readonly asked = new Map<string, Promise<unknown>>();
  private readonly stamp = lazy(() => `${this.repo.history.lastingStamp()} ${this.project.store}`);
  private readonly stored = lazy((): Map<string, Answer> => {
    const [{ checksum, answers } = {}] = readJournal(this.project, JOURNAL);
    return new Map(checksum === this.checksumOf(answers) ? (answers as [string, Answer][]) : []);
  });

  /** `base` is the commit that `--since` names. */
  constructor(
    private readonly project: Project,
    private readonly repo: Today & { pageHistory: PageHistory },
    private readonly base?: string,
  ) {
    this.trees = new Trees(repo);
  }

  /** The claims that were true when they were written, each with the fact. Pass only those that are in doubt today. */
  async whenWritten<C extends Claim, T>(claims: C[], question: Question<C, T>): Promise<Map<C, Written<T>>> {
    const origins = await this.repo.pageHistory.origins(claims, question.words);
    const tip = this.repo.history.tip();
    const answers = claims.map(async (claim): Promise<[C, Written<T>][]> => {
      const commit = origins.get(claim);
      const id = commit?.id ?? tip;
      if (!id) return [];
      const time = commit?.time ?? 0;
      const { trees } = this;
      const daysBefore = async (): Promise<Tree> =>
        trees.before(await this.repo.history.graph.ancestorOf(id, LOOK_BACK.commits, time - LOOK_BACK.ms));
      const moments = [
        () => trees.at(id),
        commit && (() => trees.before(id)),
        commit && question.looksBack?.(claim) && daysBefore,
      ];
      // All the trees are queried at once, so that they share their reads.
      const facts = await Promise.all(
        moments.map((open, moment) =>
          open ? this.answer([id, moment, question.key(claim)], open, claim, question) : undefined,
        ),
      );
      const moment = facts.findIndex((fact) => fact !== undefined);
      const heldAt = moment > 1 ? time - LOOK_BACK.ms : time;
      return moment < 0
        ? []
        : [[claim, { commit, fact: facts[moment] as T, isEarlier: moment > 0 || !commit, heldAt }]];
    });
    return new Map((await Promise.all(answers)).flat());
  }

  /** Under `--since`, the claims that this branch added. Their author can still fix them, so less proof is needed. */
  async addedByBranch<C extends Claim>(claims: C[], words?: (claim: C) => string[]): Promise<Set<C>> {
    if (!this.base || claims.length === 0) return new Set();
    const [origins, own] = [
      await this.repo.pageHistory.origins(claims, words),
      this.repo.history.commitsSince(this.base),
    ];
    const isAdded = (commit?: Commit): boolean => !commit || own.has(commit.id);
    return new Set(claims.filter((claim) => isAdded(origins.get(claim))));
  }

  save(): void {
    if ([...this.used.keys()].every((key) => this.stored().has(key))) return;
    const unused = [...this.stored()].filter(([key]) => !this.used.has(key));
    const answers = [...this.used, ...unused].slice(0, Math.max(MAX_ANSWERS, this.used.size));
    rewriteJournal(this.project, JOURNAL, [{ checksum: this.checksumOf(answers), answers }]);
  }

  /** Trees opened in one turn of the event loop resolve together, so that their searches share a pass. */
  private async together(open: () => Promise<Tree>): Promise<Tree> {
    const tree = open();
    await this.allReady(tree);
    return tree;
  }

  private readonly allReady = batched((trees: Promise<Tree>[]) => Promise.all(trees));

  private checksumOf(answers: unknown): string {
    return shortHash(this.stamp() + JSON.stringify(answers), 16);
  }

  private answer<C extends Claim, T>(
    key: unknown[],
    open: () => Promise<Tree>,
    claim: C,
    question: Question<C, T>,
  ): Promise<T | undefined> {
    const hash = shortHash(JSON.stringify(key), 16);
    const askTree = async (tree: Tree): Promise<Answer> => [await question.ask(tree, claim), tree.lacksContent];
    const find = async (): Promise<unknown> => {
      const answer = this.stored().get(hash) ?? (await askTree(await this.together(open)));
      this.used.set(hash, answer);
      this.repo.history.isIncomplete ||= answer[1];
      return answer[0] ?? undefined;
    };
    if (!this.asked.has(hash)) this.asked.set(hash, find());
    return this.asked.get(hash) as Promise<T | undefined>;
  }
}
