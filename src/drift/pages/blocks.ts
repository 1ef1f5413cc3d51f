import type { Block } from '../../markdown/index.ts';
import type { Page } from '../claims/claim.ts';

/** The index of the last block that starts at or before an offset. */
function indexAt({ blocks }: Page, offset: number): number {
  let [low, high] = [0, blocks.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((blocks[middle]?.start ?? 0) <= offset) low = middle + 1;
    else high = middle;
  }
  return low - 1;
}

/** The paragraph, heading, row or code block that holds an offset. */
export function blockAt(page: Page, offset: number): Block | undefined {
  const block = page.blocks[indexAt(page, offset)];
  return block && offset < block.end ? block : undefined;
}

/** The text of the block at an offset or, in front matter, of the line. */
export function textAround(page: Page, offset: number): string {
  const { start, end } = blockAt(page, offset) ?? {
    start: page.text.lastIndexOf('\n', offset) + 1,
    end: `${page.text}\n`.indexOf('\n', offset),
  };
  return page.text.slice(start, end);
}

/** The list item that a block is under, or else the heading or paragraph just before its list, table or code. */
export function introductionOf(page: Page, block: Block): Block | undefined {
  const isEntry = ({ kind, opensItem, parent }: Block): boolean =>
    kind === 'row' || kind === 'code' || opensItem || parent !== undefined;
  if (block.kind !== 'row' && block.parent !== undefined) return page.blocks[block.parent];
  let index = indexAt(page, block.start);
  while (index > 0 && isEntry(page.blocks[index] as Block)) index--;
  const before = page.blocks[index];
  return before === block ? undefined : before;
}
