import { renderSearch, type SearchResult } from '../../memory/index.ts';
import { paint } from '../terminal.ts';

/** Highlights each hit's id and title, so that a list of wrapped lines can be skimmed. */
export function renderSearchInColour(result: SearchResult): string {
  return renderSearch(result).replace(
    /^(\S.*?) {2}(\(.*\))$(?:\n {2}(.+)(?=\n {2}))?/gm,
    (_, id: string, facts: string, title?: string) =>
      `${paint('cyan', id)}  ${paint('dim', facts)}${title ? `\n  ${paint('bold', title)}` : ''}`,
  );
}
