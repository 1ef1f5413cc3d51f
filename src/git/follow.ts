import { only, unique } from '../util/index.ts';
import { type Commit, type FileChange, timeOf } from './commit.ts';
import { changesUnder, type History } from './history.ts';
import { findSuccessor, isDoubtfulSuccessor } from './successor.ts';

/** What became of a file or folder that is no longer at its path. */
export interface PathMove {
  /** The commit that removed it from that path. Undefined while the change is uncommitted. */
  commit?: Commit;
  /** Where it is now, when that is certain. */
  now?: string;
  /** Where it may be now, when the match is uncertain. */
  guess?: string;
  /** True when it was moved more than once. */
  isChain?: boolean;
  /** The id of a file's last content at the old path. */
  blob?: string;
}

export const MAX_MOVES = 10;
const FILES_SAMPLED_PER_FOLDER = 40;
const MOST = 0.75;

/** Picks a file's last deletion, or the deletions that emptied a folder. */
function lastDeletions(path: string, newestFirst: FileChange[]): FileChange[] {
  const inside = changesUnder(path, newestFirst).filter(({ deleted }) => deleted);
  const own = inside.find((change) => change.path === path);
  const [last] = inside.toSorted((a, b) => timeOf(b) - timeOf(a) || 0);
  return own
    ? [own]
    : inside.filter(({ commit }) => commit?.id === last?.commit?.id).slice(0, FILES_SAMPLED_PER_FOLDER);
}

async function deletionsOf(history: History, path: string): Promise<FileChange[]> {
  if (history.committedDeletions) return lastDeletions(path, await history.deletions());
  const committed = await history.cached(`deletions ${path}`, async (tip) => {
    const changes = await history.changesTo(path);
    return history.contents.objects([`${tip}:./${path}`])[0] ? 'at the tip' : lastDeletions(path, changes);
  });
  return committed === 'at the tip' ? lastDeletions(path, history.uncommitted()) : (committed ?? []);
}

/** A branch may delete a file in one commit and add its successor in another, so its whole merge is tried next. */
async function nextPlace(
  history: History,
  deletion: FileChange,
): Promise<{ path?: string; isGuess?: boolean } | undefined> {
  const among = async (change: FileChange): Promise<{ path?: string; isGuess?: boolean }> =>
    (await history.about(change, 'successor', async () => {
      const path = await findSuccessor(history, change);
      return { path, isGuess: path !== undefined && (await isDoubtfulSuccessor(history, change, path)) };
    })) ?? {};
  const find = async (): ReturnType<typeof among> => {
    const [next, merge] = await Promise.all([among(deletion), history.graph.mergeOf(deletion)]);
    const merged = merge ? await history.changesIn(merge) : [];
    const whole = merged.find(({ path, deleted }) => deleted && path === deletion.path);
    if (!whole || merged.some(({ path }) => path === next.path)) return next;
    const afterMerge = await among(whole);
    return afterMerge.path ? afterMerge : next;
  };
  return deletion.commit ? history.cached(`next place ${deletion.commit.id} ${deletion.path}`, find) : find();
}

async function followFile(history: History, first: FileChange, exists: (path: string) => boolean): Promise<PathMove> {
  let deletion: FileChange | undefined = first;
  let isCertain = true;
  for (let step = 0; deletion && step < MAX_MOVES; step++) {
    const { path, isGuess } = (await nextPlace(history, deletion)) ?? {};
    isCertain &&= !isGuess;
    if (!path || exists(path)) return { [isCertain ? 'now' : 'guess']: path, isChain: step > 0 };
    [deletion] = await deletionsOf(history, path);
  }
  return {};
}

/**
 * Follows a missing file or folder through its moves, committed or not. The result is undefined when git never saw
 * it deleted. Paths that are followed at the same time share their calls to git.
 */
export async function followPath(
  history: History,
  path: string,
  exists: (path: string) => boolean,
): Promise<PathMove | undefined> {
  const deletions = await deletionsOf(history, path);
  const moves = await Promise.all(deletions.map((deletion) => followFile(history, deletion, exists)));
  // A folder has moved when most of its files moved, and all to one place.
  const placeOf = (paths: (string | undefined)[]): string | undefined => {
    const places = paths.flatMap((now, index) => {
      const tail = deletions[index]?.path.slice(path.length) ?? '';
      return now?.endsWith(tail) ? now.slice(0, now.length - tail.length) : [];
    });
    return (places.length >= deletions.length * MOST && only(unique(places))) || undefined;
  };
  const place = placeOf(moves.map((move) => move.now));
  // A folder that left one of its own folders behind was split, and a page may mean either part.
  const partOf = (file: FileChange): string | undefined => /^\/[^/]+\//.exec(file.path.slice(path.length))?.[0];
  const arrived = new Set(deletions.filter((_, index) => moves[index]?.now?.startsWith(`${place}/`)).map(partOf));
  const now = deletions.map(partOf).every((part) => !part || arrived.has(part)) ? place : undefined;
  const guess = now ? undefined : placeOf(moves.map((move) => move.now ?? move.guess));
  const isChain = moves.every((move) => !move.now || move.isChain);
  return deletions[0] && { commit: deletions[0].commit, now, guess, isChain, blob: deletions[0].before };
}
