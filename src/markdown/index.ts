export { anchorsOf } from './anchors.ts';
export { type Block, type ParsedMarkdown, parseBlocks } from './blocks.ts';
export { formatDate, parseDate } from './dates.ts';
export {
  clipProse,
  codeBlock,
  escapeHtml,
  inlineCode,
  inlineText,
  quoteBlock,
  unescapeHtml,
  unquoteBlock,
} from './escape.ts';
export { dateField, listField, textField } from './fields.ts';
export {
  type FrontMatter,
  type MarkdownFile,
  parseFrontMatter,
  stringifyFrontMatter,
  updateFrontMatter,
} from './front-matter.ts';
export { code, prose } from './inert.ts';
export { type InlineSpan, scanInline } from './inline.ts';
export { markFencedLines, type Section, splitSections } from './sections.ts';
export { NestedTooDeeply } from './skeleton.ts';
export { goneCells, looksInvented, type Stance, stanceAt, stanceUnder, tellsOfChange, weakest } from './stance.ts';
export { parseYamlFile } from './yaml-reader.ts';
