import { markFencedLines } from '../../markdown/index.ts';

const CODE_OR_LINK = /(`+)[^`]*\1|(\]\(<?|^ {0,3}\[[^\]^]{1,200}\]:[ \t]+<?)(?![a-z][\w+.-]*:|[/#<])([^\s)>]+)/gi;

/** Rewrites the target of each relative link, for a text that moves to another folder. Code is left as it is. */
export function relink(body: string, move: (target: string) => string): string {
  const moved = (match: string, _: string, opener: string | undefined, target: string): string =>
    opener === undefined ? match : opener + move(target);
  return Array.from(markFencedLines(body), ({ line, fenced }) =>
    fenced ? line : line.replace(CODE_OR_LINK, moved),
  ).join('\n');
}
