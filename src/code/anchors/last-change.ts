import type { Commit } from '../../git/index.ts';
import type { Anchor } from './anchor.ts';
import { definitionsAt } from './lookup.ts';
import type { CodeView } from './view.ts';

const MAX_VERSIONS = 200;

/**
 * The commit after which a definition no longer matched its anchor. If no commit had it as anchored, the latest
 * that changed it. `uncommitted` when the working tree is what differs, and undefined when history does not say.
 */
export async function whenChanged(view: CodeView, anchor: Anchor): Promise<Commit | 'uncommitted' | undefined> {
  const tip = view.history.tip();
  if (!tip) return undefined;
  const changes = (await view.history.changesTo(anchor.path)).slice(0, MAX_VERSIONS);
  const steps: { cause?: Commit | 'uncommitted'; oldText?: string }[] = [
    { cause: 'uncommitted', oldText: view.history.contents.texts([`${tip}:./${anchor.path}`])[0] },
    ...(await view.history.contents.withTexts(changes)).map(({ commit, oldText }) => ({ cause: commit, oldText })),
  ];
  let [text = '', later] = [view.read(anchor.path), (await definitionsAt(view, anchor))[0]];
  let latest: Commit | 'uncommitted' | undefined;
  for (const { cause, oldText } of steps) {
    if (!later || oldText === undefined) break;
    // Most commits leave the definition as it is, and need no parse. The text after it shows that it ended there too.
    if (oldText.includes(text.slice(later.start, later.end + 40))) continue;
    const [earlier] = await definitionsAt(view, anchor, oldText);
    if (earlier?.hash === anchor.hash) return cause;
    if (earlier?.hash !== later.hash) latest ??= cause;
    [text, later] = [oldText, earlier];
  }
  return latest;
}
