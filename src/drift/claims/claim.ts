import type { Anchor } from '../../code/index.ts';
import type { FrontMatter, ParsedMarkdown, Stance } from '../../markdown/index.ts';

/**
 * `skill` is text that may be written for any project, and `document` any other file that the user named.
 * A `note` is a record of which only the anchors are checked.
 */
export type PageKind = 'scaffold' | 'record' | 'note' | 'handoff' | 'instructions' | 'skill' | 'document';

export interface PageSource {
  path: string;
  kind: PageKind;
  /** The folder of the scaffold that it belongs to. */
  scaffold?: string;
}

export interface Page extends PageSource, ParsedMarkdown {
  /** With `\n` line endings. Empty when the file could not be read. */
  text: string;
  /** The text with its HTML comments blanked. */
  visible: string;
  /** The folder that the page is about: the one that holds it, or that holds its dot folder. */
  scope: string;
  data: FrontMatter;
  frontMatterProblem?: { offset: number; message: string };
  /** Why none of the page was checked. */
  unreadable?: { offset: number; message: string };
  claims: Claims;
}

export interface Claim {
  page: Page;
  offset: number;
  /** As written. */
  text: string;
  stance: Stance;
}

export interface PathClaim extends Claim {
  /** With `/`, and without a line number, a symbol or a trailing slash. */
  path: string;
  form: 'code' | 'prose' | 'argument' | 'tree' | 'import' | 'field' | 'link';
  /** Folders that the text around it names, nearest first, as written. */
  folders: string[];
  /** The reader is sent there: "see `NOTES.md`". */
  isReferral?: boolean;
  /** The entries of its directory tree. */
  tree?: PathClaim[];
}

export interface LinkClaim extends PathClaim {
  fragment?: string;
}

export type Runner = 'npm' | 'pnpm' | 'yarn' | 'bun' | 'make' | 'just' | 'task';

/** `text` is the script's name. */
export interface ScriptClaim extends Claim {
  runner: Runner;
  /** `pnpm x` also runs a dependency's program; `npm run x` runs only a script. */
  mayBeProgram: boolean;
  /** Where it runs, if a `cd` or a flag says. */
  folders: string[];
  workspace?: string;
}

/** `text` is one identifier. */
export interface NameClaim extends Claim {
  /** From a block of sample code. */
  inSample: boolean;
  /** The file that it is said to be in. */
  file?: PathClaim;
  /** It ends a list of names, all said to be in that file. */
  isOneOfSeveral?: boolean;
}

export interface LibraryClaim extends Claim {
  name: string;
  version?: string;
  /** `Node 20+`. */
  orLater: boolean;
  /** It heads an entry in a list of the project's libraries. */
  listed: boolean;
  /** It stands in a section about the stack. */
  inStack: boolean;
  /** Its sentence says that the project needs or uses it. */
  isRequirement: boolean;
}

export interface AnchorClaim extends Claim, Anchor {}

export interface Claims {
  anchors: AnchorClaim[];
  paths: PathClaim[];
  links: LinkClaim[];
  edges: PathClaim[];
  scripts: ScriptClaim[];
  names: NameClaim[];
  libraries: LibraryClaim[];
}

export const noClaims = (): Claims => ({
  anchors: [],
  paths: [],
  links: [],
  edges: [],
  scripts: [],
  names: [],
  libraries: [],
});

/** What a claim takes from the text around it. */
export interface Setting {
  page: Page;
  stance: Stance;
  folders: string[];
}
