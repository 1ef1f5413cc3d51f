export type SymbolKind =
  | 'module'
  | 'class'
  | 'struct'
  | 'interface'
  | 'trait'
  | 'enum'
  | 'type'
  | 'extension'
  | 'function'
  | 'method'
  | 'macro'
  | 'constant'
  | 'variable'
  | 'field'
  | 'test';

/** What a parser reports, by offsets. Nesting follows from the ranges, so a parser need not track it. */
export interface Declaration {
  name: string;
  kind: SymbolKind;
  nameStart: number;
  /** The range includes its decorators and modifiers. */
  start: number;
  end: number;
  /** Where its body or value starts, if it has one. */
  bodyStart?: number;
  /** The type that it belongs to, when it is written outside that type, as a Go method is. */
  owner?: string;
  /** The range that an anchor hashes, where that differs: a variable's name and value, without `const`. */
  hashed?: { start: number; end: number };
  /**
   * True for what only labels or passes on code, such as a test's title, `default` or a destructured name. Anchors
   * leave it out of the names of what it encloses, and out of a namesake's hash. Stored anchors depend on both.
   */
  isSecondary?: boolean;
}

export interface Parsed {
  declarations: Declaration[];
  hasErrors: boolean;
}
