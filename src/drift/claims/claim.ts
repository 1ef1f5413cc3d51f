import type { Anchor } from '../../code/index.ts';
import type { Block, FrontMatter, ParsedMarkdown } from '../../markdown/index.ts';
import type { Stance } from '../../wording/index.ts';
import type { ManifestKind } from '../repo/manifests/manifest.ts';
import type { Part } from '../repo/manifests/values.ts';

/**
 * `skill` is text that may be written for any project, and `document` any other file that the user named.
 * A `note` is a record of which only the anchors are checked, and `code` is a source file that breaks a rule.
 */
export type PageKind = 'scaffold' | 'record' | 'note' | 'handoff' | 'instructions' | 'skill' | 'document' | 'code';

export interface PageSource {
  path: string;
  kind: PageKind;
  /** The folder of the scaffold that it belongs to. */
  scaffold?: string;
  /** When an agent's own note was last saved. Such a note is private, outside the project, and never edited. */
  savedAt?: number;
}

export interface Page extends PageSource, ParsedMarkdown {
  /** The text has `\n` line endings, and is empty when the file could not be read. */
  text: string;
  /** The text with its HTML comments blanked. */
  visible: string;
  /** The folder that the page is about: the one that holds it, or that holds its dot folder. */
  scope: string;
  data: FrontMatter;
  frontMatterProblem?: { offset: number; message: string };
  /** The reason why none of the page could be checked. */
  unreadable?: { offset: number; message: string };
  claims: Claims;
}

export interface Claim {
  page: Page;
  offset: number;
  /** The claim's text, exactly as the page has it. */
  text: string;
  stance: Stance;
  /** True when no markup or known program shows that the text is meant as code. */
  isUnmarked?: boolean;
}

export interface PathClaim extends Claim {
  /** The path uses `/`, and has no line number, symbol or trailing slash. */
  path: string;
  form: 'code' | 'prose' | 'argument' | 'tree' | 'import' | 'field' | 'link' | 'module';
  /** Folders that the text around it names, nearest first, as written. */
  folders: string[];
  /** True when the page sends the reader there: "see `NOTES.md`". */
  isReferral?: boolean;
  /** All entries of the directory tree that holds the path. */
  tree?: PathClaim[];
}

export interface LinkClaim extends PathClaim {
  fragment?: string;
}

/** `text` is the name of a script, or of the `part` that a flag asks for. */
export interface ScriptClaim extends Claim {
  runner: string;
  kind: ManifestKind;
  part?: Part;
  /** `pnpm x` also runs a dependency's program; `npm run x` runs only a script. */
  mayBeProgram: boolean;
  /** The folders where the script runs, if a `cd` or a flag names them. */
  folders: string[];
  workspace?: string;
}

/** `text` is one identifier. */
export interface NameClaim extends Claim {
  /** True for a name in a block of sample code. */
  inSample: boolean;
  /** The file that the page says the name is in. */
  file?: PathClaim;
  /** True when the name ends a list of names that are all said to be in that file. */
  isOneOfSeveral?: boolean;
}

export interface LibraryClaim extends Claim {
  name: string;
  /** The name with the word before it, as in `Spring Boot`. */
  longName?: string;
  version?: string;
  /** True when later versions are allowed too, as in `Node 20+`. */
  orLater: boolean;
  /** True when the name heads an entry in a list of the project's libraries. */
  listed: boolean;
  /** True when the name occurs in a section about the stack. */
  inStack: boolean;
  /** True when the sentence says that the project needs or uses the library. */
  isRequirement: boolean;
  /** True in a sentence that describes another library: "a framework for building APIs with Python 3.7+". */
  isAside?: boolean;
  /** True for the tag of a container image, as in `node:22-alpine`. */
  isImage?: boolean;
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
  passages: Passage[];
}

export const noClaims = (): Claims => ({
  anchors: [],
  paths: [],
  links: [],
  edges: [],
  scripts: [],
  names: [],
  libraries: [],
  passages: [],
});

/** The context that a claim inherits from the text around it. */
export interface ClaimContext {
  page: Page;
  stance: Stance;
  folders: string[];
}

/** A block of a page, for the checkers that look for their own claims in it. */
export interface Passage extends ClaimContext {
  block: Block;
  text: string;
  /** The text with its code spans and link destinations hidden. */
  words: string;
}
