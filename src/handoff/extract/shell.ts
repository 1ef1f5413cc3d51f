import { rememberRecent } from '../../util/index.ts';
import { parseShellLine } from './shell-parser.ts';

export type { SimpleCommand } from './shell-parser.ts';

/** The simple commands of a shell line, in order. Quoted text and here-documents hold none. */
export const simpleCommands = rememberRecent(parseShellLine);
