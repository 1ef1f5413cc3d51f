/** Offsets in the page. */
export interface Range {
  start: number;
  end: number;
}

/** The range is a code span's content, or a link's destination. */
export interface InlineSpan extends Range {
  kind: 'code' | 'link';
  /** What is markup rather than words: a whole code span, or a link's `](destination)`. */
  markup: Range;
}

/** The range is the content, without the `#`, the list marker or the fences. */
export interface Block extends Range {
  kind: 'heading' | 'paragraph' | 'row' | 'code';
  /** A heading's level. */
  level?: number;
  /** A code block's language, in lower case; empty when it names none. */
  language?: string;
  /** True for the first block of a list item. */
  opensItem?: boolean;
  /** The index of the first block of the enclosing list item, or of a row's header. */
  parent?: number;
  spans: InlineSpan[];
}

/** Plain data, so that it can be cached. Both lists are in the order of the page. */
export interface ParsedMarkdown {
  blocks: Block[];
  comments: Range[];
}

export interface Unparsed {
  offset: number;
  message: string;
}
