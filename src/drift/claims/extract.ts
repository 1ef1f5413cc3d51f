import type { Block } from '../../markdown/index.ts';
import { unique } from '../../util/index.ts';
import { type Stance, stanceAt, stanceUnder, weakest } from '../../wording/index.ts';
import type { ClaimContext, Page } from './claim.ts';
import { readCodeBlock } from './code-block.ts';
import { readFields } from './fields.ts';
import { STACK_HEADING } from './libraries.ts';
import { readProse } from './prose.ts';

/** What a heading, a list item or a lead-in passes on to the text under it. */
interface Inherited {
  stance: Stance;
  folders: string[];
}

const SUPERSEDED = /^\W*status\W*(?:superseded|rejected|deprecated)/im;

/** A skill's pages that show what its work should look like, or tell its own history. */
const SHOWCASE =
  /\/(?:examples?|samples?|changelog|history|(?:[\w-]+[_-])?template)\.md$|skills\/[^/]+\/(?:.*\/)?(?:examples?|samples?|evals?|templates?|assets)\//i;
/** A skill that runs this describes code which only another branch has. */
const BRINGS_BRANCH =
  /\bgit (?:merge|show|checkout) (?:origin|upstream)\/(?!main|master|dev|prod|release|stag|trunk|HEAD)\w/;

function stanceOfPage({ kind, path, text }: Page): Stance {
  if (kind !== 'skill') return 'asserted';
  return SHOWCASE.test(path) ? 'absent' : BRINGS_BRANCH.test(text) ? 'denied' : 'asserted';
}

/** The headings whose section says "Status: Superseded", as in a log of decisions. */
function supersededSections({ blocks, visible }: Page): Set<Block | undefined> {
  const found = new Set<Block | undefined>();
  let heading: Block | undefined;
  for (const block of blocks) {
    if (block.kind === 'heading') heading = block;
    else if (
      block.kind === 'paragraph' &&
      SUPERSEDED.test(visible.slice(block.start, Math.min(block.end, block.start + 500)))
    )
      found.add(heading);
  }
  return found;
}

/** Fills `page.claims`. */
export function extractClaims(page: Page, bodyStart: number): void {
  readFields(page, bodyStart);
  const superseded = supersededSections(page);
  const ofPage = stanceOfPage(page);
  const passedOn = new Map<number | undefined, Inherited>();
  let headings: (Inherited & { level: number; isStack: boolean })[] = [];
  let leadIn: Inherited | undefined;
  for (const [index, block] of page.blocks.entries()) {
    const { level = 0 } = block;
    const standsAlone = block.kind === 'paragraph' && !block.opensItem && block.parent === undefined;
    if (block.kind === 'heading') headings = headings.filter((heading) => heading.level < level);
    if (block.kind === 'heading' || standsAlone) leadIn = undefined;
    const around = [passedOn.get(block.parent), leadIn, ...headings.toReversed()].flatMap(
      (inherited) => inherited ?? [],
    );
    const context: ClaimContext = {
      page,
      stance: superseded.has(block) ? 'absent' : weakest(ofPage, ...around.map(({ stance }) => stance)),
      folders: unique(around.flatMap(({ folders }) => folders)).slice(0, 6),
    };
    const text = page.visible.slice(block.start, block.end);
    if (block.kind === 'code') {
      readCodeBlock(block, context);
      page.claims.passages.push({ ...context, block, text, words: text });
      continue;
    }
    const { words, folders } = readProse(block, context, headings.at(-1)?.isStack ?? false);
    page.claims.passages.push({ ...context, block, text, words });
    if (block.kind === 'heading') {
      // A title such as "Why we removed Redis" does not make the whole page history.
      const stance = superseded.has(block) ? 'absent' : level === 1 ? 'asserted' : stanceUnder(words);
      const isStack = STACK_HEADING.test(words) || (headings.at(-1)?.isStack === true && headings.at(-1)?.level !== 1);
      headings.push({ level, stance, folders, isStack });
      continue;
    }
    const end = words.trimEnd().length;
    const introduces = /[:：][*_]*$/.test(words.slice(-200).trimEnd());
    const own = block.kind === 'row' ? stanceUnder(words) : introduces ? stanceAt(words, end, end) : 'asserted';
    const inherited = { stance: weakest(context.stance, own), folders: [...folders, ...context.folders] };
    passedOn.set(index, inherited);
    if (standsAlone) leadIn = inherited;
    // A later paragraph of a list item introduces the item's next block.
    else if (block.kind === 'paragraph' && !block.opensItem && introduces) passedOn.set(block.parent, inherited);
  }
}
