import { showsWhatToAvoid, stanceAt, weakest } from '../../wording/index.ts';
import type { ClaimContext, Page, Passage } from './claim.ts';
import { withStance } from './lazy-stance.ts';
import { isCompound } from './names.ts';
import { hasFileName, readPath } from './path-text.ts';
import { afterCd, isCommandLine } from './shell.ts';

/** A run of the characters of a path. One that follows a colon, a tilde or a variable belongs to something longer. */
const TOKEN = /(?<![^\s"'`(=,[|*“])[\w.][\w./-]{2,200}(?![\w/{<$-]|\*(?!\*(?!\/))|\]\()/g;
const WORD = /(?<![\w$/\\@-])(?<!\w\.)[A-Za-z_]\w{4,99}(?![\w/{<-]|\*(?!\*)|\.\w)/g;
/** A module or package as Python and Java name it: alone in a code span, imported, or run. */
const MODULE =
  /(?<=`|\b(?:from|import|uvicorn|gunicorn) | -m )[a-z]\w+(?:\.[a-z_][a-z\d_]*){1,9}(?=[`:;\s]|\.[A-Z*]|$)/g;
const GLOBS_FIELD = /^(?:globs|applyTo|paths):.*(?:\n *- .*)*/m;
/** Blocks in these languages quote other text, or show a past state. */
const QUOTED = /^(?:md|mdc|markdown|diff|patch|log|output|csv|http|gitignore)$/;
const SHELL = /^(?:sh|bash|zsh|fish|shell|shellscript|console|powershell|pwsh|ps1)$/;
const DIAGRAM = /^(?:|text|txt|plain|plaintext|mermaid|plantuml|dot)$/;
/** The arguments of these programs need not exist, or are somewhere else. */
const MAKES_FILES = /\b(?:mkdir|touch|cp|mv|rm|tee|curl|wget|ssh|scp|echo|git|find|grep|rg)\s|>|\s-o\s|--out/;

const CD = /(?<![\w-])cd +([\w./-]+)/g;

/**
 * Adds the paths and compound names that stand anywhere else: in plain prose, a diagram, or any program's arguments.
 * Nothing marks them as claims, so only history can show one wrong.
 */
export function readUnmarked(page: Page): void {
  readGlobs(page);
  // A skill may be written for any project, so a matching name may be chance.
  if (page.kind === 'skill') return;
  const { paths, links, names, scripts, passages } = page.claims;
  const isTaken = new Uint8Array(page.text.length);
  const take = ({ offset, text }: { offset: number; text: string }): void =>
    void isTaken.fill(1, offset, offset + text.length);
  for (const claim of [...paths, ...links, ...names, ...scripts]) take(claim);
  for (const passage of passages) {
    const { block, text } = passage;
    const { kind, language = '' } = block;
    if (kind === 'code' && (QUOTED.test(language) || showsWhatToAvoid(text))) continue;
    for (const { markup } of block.spans.filter(({ kind }) => kind === 'link'))
      isTaken.fill(1, markup.start, markup.end);
    for (const { 0: name, index } of text.matchAll(MODULE)) {
      if (hasFileName(name)) continue;
      const fields = { offset: block.start + index, text: name, path: name.replaceAll('.', '/'), isUnmarked: true };
      paths.push(Object.assign(contextAt(passage, index, name), fields, { form: 'module' as const }));
    }
    const isTree =
      kind === 'code' && paths.some(({ tree, offset }) => tree && offset >= block.start && offset < block.end);
    const cds = [...text.matchAll(CD)];
    for (const { 0: token, index } of isTree ? [] : text.matchAll(TOKEN)) {
      const word = token.replace(/\.+$/, '');
      if (isTaken[block.start + index] || !looksLikePath(word, passage, index)) continue;
      const form = SHELL.test(language) ? 'argument' : 'prose';
      const claim = readPath(word, block.start + index, form, contextAt(passage, index, word))?.claim;
      if (!claim) continue;
      const entered = cds.flatMap((cd) => (cd.index + cd[0].length < index ? (cd[1] ?? []) : [])).reduce(afterCd, []);
      paths.push(Object.assign(claim, { folders: [...entered, ...claim.folders], isUnmarked: true }));
      take(claim);
    }
    if (kind === 'code' && !SHELL.test(language) && !DIAGRAM.test(language)) continue;
    for (const { 0: word, index } of text.matchAll(WORD)) {
      if (isTaken[block.start + index] || !isCompound(word)) continue;
      // The names in a code span have already been read, except the arguments of a command.
      const span = block.spans.find(({ start, end }) => block.start + index >= start && block.start + index < end);
      if (span && !isCommandLine(page.text.slice(span.start, span.end))) continue;
      const fields = { offset: block.start + index, text: word, inSample: false, isUnmarked: true };
      names.push(Object.assign(contextAt(passage, index, word), fields));
    }
  }
}

/** The globs in a rule's front matter. One that no longer matches keeps the rule from ever loading. */
function readGlobs(page: Page): void {
  const frontMatter = page.text.slice(0, page.blocks[0]?.start);
  const field = page.kind === 'instructions' && GLOBS_FIELD.exec(frontMatter);
  if (!field) return;
  const context: ClaimContext = { page, stance: 'tentative', folders: [] };
  for (const { 0: glob, index } of field[0].matchAll(/(?<=[\s"',[])[\w.][\w.-]*\/(?:[\w./*-]|\{[\w,]+\})*/g)) {
    const claim = readPath(glob, field.index + index, 'prose', context)?.claim;
    if (claim) page.claims.paths.push({ ...claim, isUnmarked: true });
  }
}

function lineAt(text: string, index: number): { start: number; line: string } {
  const start = Math.max(text.lastIndexOf('\n', index) + 1, index - 200);
  return { start, line: text.slice(start, index + 200).split('\n', 1)[0] ?? '' };
}

function looksLikePath(word: string, { block, text }: Passage, index: number): boolean {
  const isFile = hasFileName(word);
  if (!isFile && !/\w\/./.test(word)) return false;
  const { language = '' } = block;
  // After a mention of `~/.shop/`, a bare name is taken to be in that folder.
  if (!word.includes('/') && /~[\\/]|\$\{?HOME/.test(text)) return false;
  // In sample code, `config.json` may be a call or a made-up file, and `./util.js` is relative to an unknown folder.
  if (block.kind === 'code' && !SHELL.test(language) && !DIAGRAM.test(language))
    return isFile && /^\w.*\//.test(word) && !/["'`]/.test(text[index - 1] ?? '');
  if (
    block.kind === 'code' ||
    block.spans.some(({ start, end }) => block.start + index >= start && block.start + index < end)
  )
    if (MAKES_FILES.test(lineAt(text, index).line.replace(/--?>/g, ''))) return false;
  // "Node.js" is a product, and "read/write" a pair of words.
  return isFile ? !/^[A-Z][a-z]+\.js$/.test(word) : word.endsWith('/') || word.split('/').length > 2;
}

function contextAt({ page, folders, stance, words }: Passage, index: number, word: string): ClaimContext {
  return withStance({ page, folders }, () => weakest(stance, 'tentative', stanceAt(words, index, index + word.length)));
}
