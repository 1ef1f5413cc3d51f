import { type Anchor, parseAnchor } from '../../code/index.ts';

/** The files that no anchor covers. */
export function unanchored(files: string[], anchors: string[]): string[] {
  const made = anchors.map(parseAnchor);
  return files.filter((file) => {
    const { path, symbol } = parseAnchor(file);
    const standsForIt = (anchor: Anchor): boolean =>
      symbol ? `.${anchor.symbol}`.endsWith(`.${symbol}`) : !anchor.symbol && file === path;
    return !made.some((anchor) => anchor.path === path && standsForIt(anchor));
  });
}
