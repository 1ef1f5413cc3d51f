import GithubSlugger from 'github-slugger';
import type { Block } from './parsed.ts';

const EXPLICIT_ID = /\b(?:id|name)=["']?([^"'\s<>]{1,200})|\{ ?#([^\s{}]{1,200}) ?\}/g;
const HEADING_MARKUP =
  /(`[^`]{1,300}`)|!\[[^\]]{0,300}\]\([^)]{0,500}\)|\]\([^)]{0,500}\)|<\/?[a-z][^<>]{0,300}>|\b_+|_+\b|&\w{2,8};/gi;

/** Every `#fragment` that leads somewhere in the page on GitHub, in lower case. */
export function fragmentsOf({ visible, blocks }: { visible: string; blocks: Block[] }): Set<string> {
  const slugger = new GithubSlugger();
  const headings = blocks
    .filter(({ kind }) => kind === 'heading')
    .map(({ start, end }) => visible.slice(start, Math.min(end, start + 1000)).trim())
    .map((heading) => slugger.slug(heading.replace(HEADING_MARKUP, '$1')));
  const explicit = [...visible.matchAll(EXPLICIT_ID)].map((match) => (match[1] ?? match[2] ?? '').toLowerCase());
  return new Set([...headings, ...explicit]);
}
