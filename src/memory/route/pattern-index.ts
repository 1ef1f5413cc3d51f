import { newlineOf, normalizeNewlines } from '../../util/index.ts';

const LISTED_FILE = /[^\s[\]()`|]{1,200}\.md/;
const LIST_ITEM = /^[-*+] .*\.md/;

/** Lists a pattern in the text of `INDEX.md`. Its row goes in by name, so that two branches seldom touch one place. */
export function withIndexRow(saved: string, name: string, description: string): string {
  const text = normalizeNewlines(saved);
  const target = encodeURI(name).replaceAll('(', '%28').replaceAll(')', '%29');
  const link = `[${name.replace(/[[\]|]/g, '\\$&')}](${target})`;
  const row = `| ${link} | ${description.replaceAll('|', '\\|')} |`;
  const lines = text.trimEnd().split('\n');
  const visible = text.replace(/<!--[\s\S]*?(?:-->|$)/g, (comment) => comment.replace(/.+/g, '')).split('\n');
  const isTable = visible.some((line) => line.startsWith('|'));
  const isEntry = (line = ''): boolean => (isTable ? line.startsWith('|') : LIST_ITEM.test(line));
  const last = visible.findLastIndex((line) => isEntry(line));
  let at = last + 1;
  while (isEntry(visible[at - 1]) && (LISTED_FILE.exec(visible[at - 1] ?? '')?.[0] ?? '') > name) at--;
  if (last < 0) lines.push('', '| Pattern | Use when |', '| --- | --- |', row);
  else lines.splice(at, 0, isTable ? row : `${lines[last]?.[0]} ${link}${description && `: ${description}`}`);
  return (lines.join('\n') + text.slice(text.trimEnd().length)).replaceAll('\n', newlineOf(saved));
}
