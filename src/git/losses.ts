import { memoize } from '../util/index.ts';
import type { TextChange } from './contents.ts';
import type { History } from './history.ts';

/** The change with which a file stopped holding a name. A deleted file's new text is empty. */
export type Loss = TextChange & { oldText: string; newText: string };

/** Tells which names one version of a file has. It is called once for each version, so it may parse lazily. */
export type Holder = (path: string, text: string) => (name: string) => boolean;

/** For each name, the changes after which one of these files no longer held it, newest first. */
export async function findLosses(
  history: History,
  names: string[],
  paths: string[],
  holder: Holder,
  since = 0,
): Promise<Map<string, Loss[]>> {
  const losses = new Map(names.map((name): [string, Loss[]] => [name, []]));
  if (names.length === 0) return losses;
  const committed = await history.changesSince(since, paths, names);
  const changes = [...history.uncommitted().filter(({ path }) => paths.includes(path)), ...committed];
  // One change's new text is the next one's old text, so each version is parsed once.
  const holderOf = memoize((path: string) => memoize((text: string) => holder(path, text)));
  for (const change of await history.contents.withTexts(changes)) {
    const { path, oldText, newText = change.deleted ? '' : undefined } = change;
    if (oldText === undefined || newText === undefined) continue;
    const [held, holds] = [holderOf(path)(oldText), holderOf(path)(newText)];
    for (const [name, own] of losses) if (held(name) && !holds(name)) own.push({ ...change, oldText, newText });
  }
  return losses;
}
