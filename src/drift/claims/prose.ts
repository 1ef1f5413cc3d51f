import type { Block, InlineSpan } from '../../markdown/index.ts';
import { unlessFailed } from '../../util/index.ts';
import { goneCells, isIllustration, isLogEntry, type Stance, stanceAt, weakest } from '../../wording/index.ts';
import type { ClaimContext, LinkClaim, NameClaim, PathClaim } from './claim.ts';
import { withStance } from './lazy-stance.ts';
import { mentionedLibraries } from './libraries.ts';
import { namesInSpan } from './names.ts';
import { hasFileName, isSourceFile, readPath } from './path-text.ts';
import { isCommandLine, ShellSession } from './shell.ts';

const BARE_PATH =
  /(?<=^|[\s(*["“])(?<import>@)?(?<path>[\p{L}\p{N}_.-]{1,100}(?:\/[\p{L}\p{N}_.-]{1,100}){0,20}\.[a-z]{1,6})(?=$|[\s)*\]"”,;:]|\.(?:\s|$))/gu;
const NAME_THEN_FILE =
  /^[*\s]*(?:(?:function|class|type|method|helper|constant|struct|interface|hook|enum|trait|macro|component|handler|schema|decorator|middleware|fixture)\s+)?(?:\(|[—–] |(?:\(|(?:is |lives |is defined |defined ))?(?:in|from)\s+)[*[]*$/;
const JOINS_A_LIST = /^[\s*,/+&]{0,9}(?:(?:and|or) \**)?$/;
const REFERRAL = /\b(?:see(?: also)?|refer to|(?:documented|described|defined) in)\s+\**$/i;
const OUTSIDE_FOLDER = /^(?:~|\$\{?[A-Z_]+\}?|%[A-Z]+%)[\\/]\S*[\\/]$/;
const FILE_THEN_NAME = /^[*\s]*(?:exports|defines)\s+\**$/;

/** The block with code spans and link destinations hidden, so that only the author's own words give cues. */
function wordsOf(text: string, offset: number, spans: InlineSpan[]): string {
  let result = '';
  for (const { kind, markup } of spans) {
    if (markup.start - offset < result.length) continue;
    result +=
      text.slice(result.length, markup.start - offset) +
      (kind === 'code' ? '`' : ' ').repeat(markup.end - markup.start);
  }
  return result + text.slice(result.length);
}

function readLink(written: string, start: number, context: ClaimContext): LinkClaim | undefined {
  // Cursor writes links from the root as `mdc:path`.
  const scheme = /^mdc:/.exec(written)?.[0] ?? '';
  const [, text = '', fragment] = /^([^#?]*)[^#]*(?:#(.*))?$/s.exec(written.slice(scheme.length)) ?? [];
  if (/^(?:[a-z][\w+.-]*:|\/\/|www\.|~)|[{}<>$*`|]|\.\.\.|…|^\w+@/i.test(text)) return undefined;
  const decode = (encoded: string): string => unlessFailed(() => decodeURIComponent(encoded)) ?? encoded;
  const path = decode(text)
    .replace(/\\(?=[_()])/g, '')
    .replaceAll('\\', '/')
    .replace(/(?<=\.\w+):\d[\d:-]*$|(?<=.)\/$/, '');
  return {
    ...context,
    offset: start + scheme.length,
    text,
    path,
    form: 'link',
    fragment: fragment && decode(fragment),
  };
}

/** Links a name to the file that the sentence says it is in. */
function placeNames(names: NameClaim[], paths: PathClaim[], spans: InlineSpan[], text: string): void {
  const code = spans.filter(({ kind }) => kind === 'code');
  const nameAt = new Map(names.map((name) => [name.offset, name]));
  const fileAt = new Map(paths.filter(({ path }) => isSourceFile(path)).map((file) => [file.offset, file]));
  for (const [index, second] of code.entries()) {
    const first = code[index - 1];
    if (!first) continue;
    const between = text.slice(first.markup.end, second.markup.start);
    if (between.length > 40) continue;
    const [nameSpan, fileSpan] = NAME_THEN_FILE.test(between)
      ? [first, second]
      : FILE_THEN_NAME.test(between)
        ? [second, first]
        : [];
    const name = nameSpan && nameAt.get(nameSpan.start);
    if (!name || !fileSpan || name.file) continue;
    name.file = fileAt.get(fileSpan.start);
    const [left, right] = nameSpan === first ? [code[index - 2], first] : [second, code[index + 1]];
    name.isOneOfSeveral = left && right && JOINS_A_LIST.test(text.slice(left.markup.end, right.markup.start));
  }
}

/** Adds the claims of a paragraph, heading or table row to the page. Returns its words, and the folders that it names. */
export function readProse(block: Block, context: ClaimContext, inStack: boolean): { words: string; folders: string[] } {
  const { page } = context;
  const text = page.visible.slice(block.start, block.end);
  const spans = block.spans.map((span) => ({ ...span, text: page.text.slice(span.start, span.end) }));
  const words = wordsOf(text, block.start, spans);
  const folders: string[] = [];
  const paths: PathClaim[] = [];
  const names: NameClaim[] = [];
  const parent = page.blocks[block.parent ?? -1];
  const header = block.kind === 'row' && parent?.kind === 'row' ? parent : undefined;
  const gone = header ? goneCells(page.visible.slice(header.start, header.end), words) : [];
  const ownStance = (start: number, end: number): Stance =>
    gone.some(([from, to]) => start >= from && start < to) ? 'absent' : stanceAt(words, start, end);
  let speaksOfOutside = false;
  const contextAt = (start: number, end: number, isName = false): ClaimContext =>
    withStance({ page, folders: [...folders.slice(0, 3), ...context.folders] }, () =>
      weakest(
        context.stance,
        ownStance(start - block.start, end - block.start),
        isLogEntry(words) || (isName && isIllustration(words, start - block.start)) ? 'denied' : 'asserted',
      ),
    );

  for (const span of spans) {
    // A bare file name can illustrate as any other name can, but a path with folders points somewhere.
    const isName = span.kind === 'code' && !span.text.includes('/') && !isSourceFile(span.text);
    const here = contextAt(span.markup.start, span.markup.end, isName);
    if (span.kind === 'link') {
      const link = readLink(span.text, span.start, here);
      if (link) page.claims.links.push(link);
      continue;
    }
    speaksOfOutside ||= OUTSIDE_FOLDER.test(span.text);
    const isCommand = /\s/.test(span.text) && isCommandLine(span.text);
    const found = isCommand ? undefined : readPath(span.text, span.start, 'code', here);
    if (isCommand) new ShellSession().read(span.text, span.start, here);
    if (!found) names.push(...namesInSpan(span.text, span.start, here));
    // After a mention of `~/.shop/`, a bare `logs/` is taken to be in that folder.
    else if (!speaksOfOutside || found.claim.path.includes('/')) {
      const { claim, symbol } = found;
      claim.isReferral = REFERRAL.test(
        words.slice(Math.max(0, span.markup.start - block.start - 20), span.markup.start - block.start),
      );
      paths.push(claim);
      if (!hasFileName(claim.path)) folders.unshift(claim.path);
      const named =
        symbol && isSourceFile(claim.path) ? namesInSpan(symbol, span.start + span.text.lastIndexOf(symbol), here) : [];
      names.push(...named.map((name) => ({ ...name, file: claim })));
    }
  }
  for (const { index, 0: whole, groups = {} } of /[/@]/.test(words) ? words.matchAll(BARE_PATH) : []) {
    const { import: mark = '', path = '' } = groups;
    const start = block.start + index;
    const isPath = hasFileName(path) && (mark || path.includes('/')) && !hasFileName(path.split('/').at(-2) ?? '');
    const found = isPath
      ? readPath(path, start + mark.length, mark ? 'import' : 'prose', contextAt(start, start + whole.length))
      : undefined;
    if (found) paths.push(found.claim);
  }
  placeNames(names, paths, spans, page.visible);
  for (const path of paths) page.claims.paths.push(path);
  for (const name of names) page.claims.names.push(name);
  const isEntry = inStack && (block.kind === 'row' ? block.parent !== undefined : block.opensItem === true);
  const hasSubList = isEntry && /^\n+[ \t]+(?:[-*+]|\d+\.) /.test(page.text.slice(block.end, block.end + 20));
  for (const mention of mentionedLibraries(text, words, block, isEntry, hasSubList)) {
    // Outside a stack, only a version or a scope shows that a word is a package.
    if (!inStack && !mention.version && !mention.name.startsWith('@')) continue;
    const ticks = text[mention.offset - block.start - 1] === '`' ? 1 : 0;
    const { stance } = contextAt(mention.offset - ticks, mention.offset + mention.text.length);
    page.claims.libraries.push({ ...mention, page, stance, inStack });
  }
  return { words, folders: folders.slice(0, 3) };
}
