import type { ClaimContext, PathClaim } from './claim.ts';
import { withStance } from './lazy-stance.ts';

const SOURCE_EXTENSIONS =
  '[cm]?[jt]sx?|pyi?|go|rs|java|kts?|scala|swift|dart|rb|php|cs|fs|[ch](?:pp|xx)?|cc|mm?|zig|nim|elm|groovy|lua|exs?|erl|hs|ml|clj|jl|sh|bash|ps1|vue|svelte|astro|s?css|less|proto|prisma|graphql|tf|nix';
const OTHER_EXTENSIONS =
  'md[cx]?|rst|adoc|txt|json[c5l]?|ya?ml|toml|ini|cfg|conf|xml|html?|sql|csv|lock|mod|gradle|csproj|sln|mk|cmake|tpl|tmpl|j2|hbs|erb|png|jpe?g|gif|svg|ico|pdf|ipynb|example|bats|gemspec|plist|xaml|razor|cshtml|slnx';
const SOURCE_FILE = new RegExp(`[^/]\\.(?:${SOURCE_EXTENSIONS})$`);
const KNOWN_FILE = new RegExp(
  `[^/]\\.(?:${SOURCE_EXTENSIONS}|${OTHER_EXTENSIONS})$|(?:^|/)(?:Makefile|Dockerfile(?:\\.\\w+)?|\\.env\\.(?:sample|template)|[Jj]ustfile|Gemfile|\\.[a-z-]+(?:rc|ignore))$`,
  'i',
);

/** `:12`, `:12-20`, `#L12`, `#name`, `:name()` or `::name` after a file. */
const LOCATION = /(?<=\.\w{1,10})(?:#|::?)(?:L?\d[\d:,L–-]*|(?<symbol>[\p{L}_$][\p{L}\p{N}_$.:-]*)(?:\(\))?)$/u;
const PATH_CHARACTERS = /^[\p{L}\p{N}\p{M}_.@+$()[\]{},*/ -]+$/u;
const HOST_NAME = /^(?:localhost|[\w.-]+\.(?:com|org|net|io|dev|ai|app|land|in|co))\//;
export const MAX_PATH_CHARS = 260;

export const isSourceFile = (path: string): boolean => SOURCE_FILE.test(path);

export const hasFileName = (path: string): boolean => KNOWN_FILE.test(path);

export const isGlob = (path: string): boolean => /\*|\{.*,/.test(path);

/** Reads text as a path in this repository. Routes, URLs, packages, flags and extensions are not paths. */
export function readPath(
  written: string,
  offset: number,
  form: PathClaim['form'],
  context: ClaimContext,
): { claim: PathClaim; symbol?: string } | undefined {
  if (written.length > MAX_PATH_CHARS || !/[./\\]|file$/.test(written)) return undefined;
  const location = LOCATION.exec(written);
  const text = written.slice(0, location?.index).replace(/(?<=\w)\/\.\.\.$/, '');
  const slashed = /^[\w.-]+(?:\\[\w.-]+)+\.\w+$/.test(text) ? text.replaceAll('\\', '/') : text;
  if (!PATH_CHARACTERS.test(slashed) || /^[-@$,+(]|\.\.\.|\/\/|\$[{(A-Z]|\w\(|^[./*]+$/.test(slashed)) return undefined;
  if (HOST_NAME.test(slashed) || /,/.test(slashed.replace(/\{[^{}]*\}/g, ''))) return undefined;
  const isFile = hasFileName(slashed);
  if (slashed.includes(' ') && !(isFile && /^[^ ]+\/[^ ]/.test(slashed) && !/ [-./]|\.\w+ |\/ /.test(slashed)))
    return undefined;
  const isExtension = /^\*?\.[^/]*\.\w+$/.test(slashed) && isSourceFile(slashed) && !/rc\./.test(slashed);
  if (isExtension || (slashed.startsWith('/') ? !isFile : !isFile && !slashed.includes('/'))) return undefined;
  const { page, folders } = context;
  const claim = withStance(
    { page, folders, offset, text, path: slashed.replace(/\/$/, ''), form },
    () => context.stance,
  );
  return { claim, symbol: location?.groups?.symbol };
}
