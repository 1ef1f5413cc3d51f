import { NOT_ASCII, unique, whenNeeded } from '../../util/index.ts';

/** What a text cites. It is derived when a record is read, so it follows edits and covers handwritten records. */
export interface Mentions {
  files: string[];
  modules: string[];
  urls: string[];
  identifiers: string[];
  /** True when the text gives a reason or a cause. */
  causal: boolean;
}

const URL = /\bhttps?:\/\/[^\s<>"'`)\]]{1,2000}/g;
const codeWord = whenNeeded(String.raw`[\p{L}\p{N}_@$./\\-]+`, 'gu');
const ASCII_CODE_WORD = /[\w@$./\\-]+/g;
const MAX_WORD_CHARS = 200;
const EXTENSIONS = [
  '[cm]?[jt]sx?|vue|svelte|astro|py|go|rs|java|kts?|scala|swift|rb|php|cs|c|cc|cpp|h|hpp|exs?|dart|lua|zig',
  'sh|ps1|sql|prisma|graphql|proto|tf|html|s?css|jsonc?|jsonl|ya?ml|toml|ini|xml|csv|lock|mdx?|txt|gradle|conf|cfg',
].join('|');
const FILE = new RegExp(String.raw`[^@$./\\-]\.(?:${EXTENSIONS})$|(?:^|/)(?:Dockerfile|Makefile|\.env)$`);
/** Names such as `Node.js` are products, not files. */
const PRODUCT = /^[A-Z][A-Za-z0-9]*\.js$|^(?:node|next|vue|nuxt)\.js$/;
const MODULE = /^@[\w.-]+\/[\w.-]+$|^[a-z_]\w+(?:\.[A-Za-z_]\w*){2,}$/;
const IDENTIFIER = /^[A-Za-z_$][\w$]*$/;
const HAS_PARTS = /[a-z0-9][A-Z]|[A-Z]{2}[a-z]{2}|[A-Za-z0-9]_[A-Za-z0-9]/;
const CAUSAL = new RegExp(
  String.raw`\b(?:because|therefore|due to|caused by|causes|root cause|as a result|decided to|so that|in order to` +
    String.raw`|(?:leads?|led) to|result(?:s|ed) in|(?:fixed|resolved) by)\b|因为|所以|由于|导致|因此`,
  'i',
);

function codeWords(text: string): string[] {
  const words = text.replace(URL, ' ').match(NOT_ASCII.test(text) ? codeWord() : ASCII_CODE_WORD) ?? [];
  return words.filter((word) => word.length <= MAX_WORD_CHARS).map((word) => word.replace(/[.-]+$/, ''));
}

export const isFile = (word: string): boolean => FILE.test(word) && !PRODUCT.test(word);

/** A path as records hold it: with `/`, and without a leading `./`. */
export function tidyPath(path: string): string {
  return path.replaceAll('\\', '/').replace(/^(?:\.\/)+/, '');
}

const EXTENSION_HINT = new RegExp(String.raw`\.(?:${EXTENSIONS}|env)\b|Dockerfile|Makefile`, 'g');
const SPACE = /\s/;

export function citedFiles(text: string): string[] {
  // Indexing calls this for every record, so only the words that might be files are looked at closely.
  const likely: string[] = [];
  let end = 0;
  for (const { index } of text.matchAll(EXTENSION_HINT)) {
    if (index < end) continue;
    let start = index;
    while (start > 0 && !SPACE.test(text.charAt(start - 1))) start--;
    for (end = index; end < text.length && !SPACE.test(text.charAt(end)); ) end++;
    likely.push(text.slice(start, end));
  }
  if (likely.length === 0) return [];
  return unique(codeWords(likely.join(' ')).map(tidyPath).filter(isFile));
}

export function findMentions(text: string): Mentions {
  const words = codeWords(text).filter((word) => !isFile(word));
  const names = words.filter((word) => !word.includes('/')).flatMap((word) => word.split('.'));
  return {
    files: citedFiles(text),
    modules: unique(words.filter((word) => MODULE.test(word))),
    urls: unique((text.match(URL) ?? []).map((url) => url.replace(/[.,;:!?]{1,9}$/, ''))),
    identifiers: unique(names.filter((name) => IDENTIFIER.test(name) && HAS_PARTS.test(name))),
    causal: CAUSAL.test(text),
  };
}
