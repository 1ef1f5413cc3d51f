import { rememberRecent } from '../../util/index.ts';
import { parseShellLine } from './shell-parser.ts';

export type { SimpleCommand } from './shell-parser.ts';

/**
 * The simple commands of a shell line, in order. Quoted text and here-documents hold none.
 * The line is read as Bash, so PowerShell is understood only where it looks the same.
 */
export const simpleCommands = rememberRecent(parseShellLine);
