import { findReferences, outlineFile, renderOutline, renderReferences } from '../../code/index.ts';
import { count, defineTool, text, texts } from '../tool.ts';

export const codeOutline = defineTool({
  name: 'code_outline',
  description: "List a source file's definitions and their lines. Cheaper than reading it.",
  effect: 'reads',
  input: { path: text, limit: count.optional() },
  aliases: { file: 'path' },
  run: ({ path, limit }, { project }) => outlineFile(project(), path, { limit }),
  render: renderOutline,
});

export const codeFindReferences = defineTool({
  name: 'code_find_references',
  description: 'Find where a name, such as Cart.total, is defined and used.',
  effect: 'reads',
  input: { symbol: text, paths: texts.optional(), extensions: texts.optional(), limit: count.optional() },
  aliases: { maxResults: 'limit' },
  run: ({ symbol, ...options }, { project }) => findReferences(project(), symbol, options),
  render: renderReferences,
});
