import { HANDOFF_SECTIONS, type HandoffSection, handoffSections, listItems } from '../memory/index.ts';
import { bulletList } from '../util/index.ts';

/** These sections give the current state. A file or a test that both handoffs list may have changed in between. */
const STATE: HandoffSection[] = ['ownNote', 'stop', 'next', 'files', 'checks', 'git'];

const isList = (block: string): boolean => /^[-*] /.test(block);
const blocksOf = (section: string): string[] => section.trim().split(/\n{2,}(?! )/);

/** A section without what the earlier handoff had, and without what the agent itself said. */
function newIn(section: string, earlier: string, name: string): string {
  const known = new Set([...blocksOf(earlier), ...listItems(earlier)]);
  const isNew = (block: string): boolean => {
    const [, speaker, words] = /^\*\*([^*\n]+):\*\*\n> (.*)$/s.exec(block) ?? [];
    if (!speaker) return !known.has(block);
    // A message may be quoted at another length than before.
    return !speaker.startsWith(name) && !earlier.includes(`> ${words?.replace(/ ?\[?….*/s, '')}`);
  };
  const blocks = blocksOf(section).map((block) => {
    if (!isList(block)) return isNew(block) ? block : '';
    const items = listItems(block).filter((item) => !known.has(item) && !earlier.includes(`> ${item}`));
    return bulletList(items);
  });
  // An introduction goes with what it introduces.
  const introduces = (index: number): boolean => /^[^>*-].*:$/.test(blocksOf(section)[index] ?? '');
  return blocksOf(section)
    .map((block, index) => (introduces(index) ? blocks[index + 1] && block : blocks[index]))
    .filter(Boolean)
    .join('\n\n');
}

/** What a handoff adds to the one with which the agent called `name` left the work. */
export function whatIsNew(earlier: string, latest: string, name: string): string {
  const sections = handoffSections(latest.replace(/\n---\n\n.*\n?$/, ''));
  return (Object.keys(HANDOFF_SECTIONS) as HandoffSection[])
    .flatMap((key) => {
      const text = STATE.includes(key) ? sections[key].trim() : newIn(sections[key], earlier, name);
      return text ? `## ${HANDOFF_SECTIONS[key]}\n\n${text}` : [];
    })
    .join('\n\n');
}
