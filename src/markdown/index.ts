export { formatDate, parseDate } from './dates.ts';
export {
  clipProse,
  code,
  codeBlock,
  escapeHtml,
  inlineCode,
  inlineText,
  prose,
  quoteBlock,
  unescapeHtml,
  unquoteBlock,
} from './escape.ts';
export { dateField, type FrontMatter, listField, textField } from './fields.ts';
export { plainLines, withoutFormatting } from './formatting.ts';
export { fragmentsOf } from './fragments.ts';
export {
  type MarkdownFile,
  mendFrontMatter,
  parseAgentFrontMatter,
  parseFrontMatter,
  rawFrontMatter,
  stringifyFrontMatter,
  updateFrontMatter,
} from './front-matter.ts';
export { markFencedLines } from './lines.ts';
export { parseBlocks } from './parse.ts';
export type { Block, InlineSpan, ParsedMarkdown, Unparsed } from './parsed.ts';
export { ParserThread } from './parser-thread.ts';
export { splitSections } from './sections.ts';
export { parseYamlFile } from './yaml-reader.ts';
