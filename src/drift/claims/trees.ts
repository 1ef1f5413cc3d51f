import { stanceAt, weakest } from '../../wording/index.ts';
import type { ClaimContext, PathClaim } from './claim.ts';
import { hasFileName } from './path-text.ts';

const ENTRY = /^(?<indent>[\s│├└─┬┣┗┃━╰|`+\\-]*)(?:[📁📂📄] ?)?(?<name>[^\s#←]+)(?<note>.*)$/u;
const ENTRY_NAME = /^[\p{L}\p{N}_.@+$()[\]/-]+$/u;
const BRANCH = /[├└┣┗╰]|[|`+]--/;

/** Reads a block as a directory tree, drawn with lines or by indentation. False when it is something else. */
export function readTree(lines: { text: string; offset: number }[], context: ClaimContext): boolean {
  let noteColumn = Number.POSITIVE_INFINITY;
  const rows = lines.flatMap(({ text, offset }) => {
    const { indent = '', name = '', note = '' } = (text.length < 500 && ENTRY.exec(text)?.groups) || {};
    if (!/[\p{L}\p{N}]/u.test(name)) return [];
    // A branch's note may run on over the next lines.
    if (BRANCH.test(indent)) noteColumn = note.trim() ? indent.length + name.length : Number.POSITIVE_INFINITY;
    else if (indent.length > noteColumn) return [];
    return { depth: indent.length, name, note, offset: offset + text.length - note.length - name.length };
  });
  const pathLike = rows.filter(({ name }) => name.endsWith('/') || hasFileName(name));
  const isDrawn = lines.some(({ text }) => BRANCH.test(text));
  const hasFolder = rows.some(({ name }) => name.includes('/'));
  if (rows.length < 2 || pathLike.length < rows.length * (isDrawn ? 0.5 : 0.75) || !(isDrawn || hasFolder))
    return false;

  const tree: PathClaim[] = [];
  let parents: { depth: number; path?: string }[] = [];
  for (const row of rows) {
    parents = parents.filter(({ depth }) => depth < row.depth);
    const parent = parents.at(-1) ?? { path: '' };
    const name = row.name.replace(/^\.?\/|\/$/g, '');
    const isNamed = ENTRY_NAME.test(name) && !name.includes('..');
    // Under a placeholder, or under a file, nothing is a path.
    const path = isNamed && parent.path !== undefined ? [parent.path, name].filter(Boolean).join('/') : undefined;
    parents.push({ depth: row.depth, path: hasFileName(name) && !row.name.endsWith('/') ? undefined : path });
    if (!path || !(row.name.endsWith('/') || hasFileName(name))) continue;
    const stance = weakest(
      context.stance,
      stanceAt(row.note, 0, 0),
      /\bnew\b/i.test(row.note) ? 'tentative' : 'asserted',
    );
    tree.push({ ...context, stance, offset: row.offset, text: row.name, path, form: 'tree', tree });
  }
  for (const claim of tree) context.page.claims.paths.push(claim);
  return true;
}
