import { type Anchor, CodeView, createAnchors, formatAnchor, parseAnchor } from '../../code/index.ts';
import type { Project } from '../../project/index.ts';
import { unique } from '../../util/index.ts';
import { findMentions, isFile } from '../records/mentions.ts';
import { unanchored } from './unanchored.ts';

const MAX_TEXT_CHARS = 20_000;
/** A text that cites more places than this is about none of them in particular. */
const MAX_CITED = 12;
const NAME = String.raw`[\p{L}_$][\p{L}\p{N}_$]{0,99}`;
const CODE_NAME = new RegExp(
  String.raw`(?<=\x60|\.\w{1,6}#)${NAME}(?:(?:\.|::)${NAME}){0,3}(?=[\x60(])|\b${NAME}(?=\(\))`,
  'gu',
);
const IS_COMPOUND = /\p{Ll}\p{Lu}|\p{L}[_.]\p{L}/u;

/** `cart.total` is most likely a member of a value, whose class has another name. */
function namesIn(text: string): string[] {
  const written = (text.match(CODE_NAME) ?? [])
    .filter((name) => !isFile(name))
    .map((name) => name.replaceAll('::', '.'));
  return written.map((name) => name.replace(/^(?:\p{Ll}[^.]*\.)+/u, ''));
}

interface Words {
  text: string;
  /** `PATH` or `PATH#SYMBOL`, from the project's root. */
  files?: string[];
  /** Look for names in those files alone. */
  inFilesOnly?: boolean;
}

/** Anchors to the files and definitions that a text cites, as they are now. */
export async function anchorsFor(project: Project, { text, files = [], inFilesOnly }: Words): Promise<string[]> {
  const words = text.slice(0, MAX_TEXT_CHARS);
  const mentions = findMentions(words);
  const marked = namesIn(words);
  const names = unique([...marked, ...mentions.identifiers]).slice(0, MAX_CITED);
  const isRare = (name: string): boolean =>
    !marked.includes(name) || IS_COMPOUND.test(name) || /^\p{Lu}/u.test(name) || words.includes(`${name}(`);
  const places: Anchor[] = files.map(parseAnchor);
  if (places.length + mentions.files.length + names.length === 0) return [];
  const anchors = await createAnchors(new CodeView(project), {
    places,
    paths: mentions.files.slice(0, MAX_CITED),
    names,
    rareNames: inFilesOnly ? [] : names.filter(isRare),
  });
  return anchors.map(formatAnchor);
}

/** A typo in a name would otherwise leave the record unchecked without anyone noticing. */
export function warnOfUnknownSymbols(project: Project, files: string[], anchors: string[]): void {
  const view = new CodeView(project);
  for (const { path, symbol } of unanchored(files, anchors).map(parseAnchor)) {
    if (symbol && view.holds(path))
      project.host.warn(`Found no definition of ${symbol} in ${path}, so a change to it will go unnoticed.`);
  }
}
