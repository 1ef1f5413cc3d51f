import { posix } from 'node:path';
import { markFencedLines } from '../../markdown/index.ts';
import { unlessFailed } from '../../util/index.ts';
import type { AgentFiles } from './agent-files.ts';

const REFERENCE = new RegExp(
  [
    '(?<ticks>`+)(?<code>[^`]{1,500})\\k<ticks>',
    String.raw`(?<=\]\(|^ {0,3}\[(?!\^)[^\]]{1,200}\]: {0,9})(?:<(?<angled>[^<>]{1,500})>|(?<link>(?:[^\s()]|\([^\s()]{0,99}\)){1,500}))`,
    `(?<=<(?:a|img) [^<>]{0,200}(?:href|src)=["'])(?<attribute>[^"']{1,500})`,
    String.raw`(?<=(?:^|[\s(*])@)(?<mention>[\p{L}\p{N}_./-]{0,300}[\p{L}\p{N}/])`,
  ].join('|'),
  'gu',
);
/** A path below a folder that only one agent has a variable for. */
const UNDER_VARIABLE = /\$\{?(?:[A-Z]+_(SKILL|PROJECT)_DIR|workspaceFolder)\}?(?="?\/([\w./-]{0,300}\w))/g;
const NOT_RELATIVE = /^(?:[a-z][a-z\d+.-]*:|[/#~$])/i;
/** Cursor's editor uses this prefix for links from the project's root. */
const FROM_ROOT = /^mdc:/;

/** Where a text was written, and where its copy goes. Paths are from the project's root. */
export interface Move {
  from: string;
  to: string;
  /** The package that the source describes, whose folder its paths may start from. */
  scope?: string;
  /** True when the reader resolves `@path` from the copy's own folder. Other readers resolve it from the root. */
  importsFromFile?: boolean;
  /** For a skill: its folder, its copy's, and whether a path is copied along. */
  skill?: { from: string; to: string; holds(path: string): boolean };
}

/** The text with each relative link, `@import` and path in backticks leading where it led in the source. */
export function relink(
  agentFiles: AgentFiles,
  text: string,
  { from, to, scope, importsFromFile, skill }: Move,
): string {
  const folder = posix.dirname(from);
  const bases = scope ? [folder, scope] : [folder];
  const isInProject = (path: string): boolean => !/^\.\.(?:\/|$)/.test(path);
  const locate = (path: string, starts: string[]): string | undefined =>
    starts.map((start) => posix.join(start, path)).find((found) => isInProject(found) && agentFiles.exists(found));
  const fromCopy = (path: string): string =>
    (posix.relative(`/${posix.dirname(to)}`, `/${path}`) || '.') + (path.endsWith('/') ? '/' : '');
  const staysBehind = (path: string | undefined): path is string => path !== undefined && !skill?.holds(path);

  const link = (written: string, isAngled: boolean): string => {
    const [, address = '', fragment = ''] = /^([^#?]*)(.*)$/.exec(written.replace(FROM_ROOT, '')) ?? [];
    if (!address || NOT_RELATIVE.test(address)) return written;
    const path = unlessFailed(() => decodeURIComponent(address)) ?? address;
    // A `../` link within the project is rewritten even if its file is missing, as a built file may be.
    const climbed =
      path.startsWith('../') && isInProject(posix.join(folder, path)) ? posix.join(folder, path) : undefined;
    const found = FROM_ROOT.test(written) ? locate(path, [scope ?? '.', '.']) : (locate(path, bases) ?? climbed);
    if (!staysBehind(found) || (!FROM_ROOT.test(written) && posix.join(posix.dirname(to), path) === found))
      return written;
    return (isAngled ? fromCopy(found) : fromCopy(found).replace(/[\s#?%]/g, encodeURIComponent)) + fragment;
  };
  const mention = (path: string): string => {
    const found = /[./]/.test(path) && !NOT_RELATIVE.test(path) ? locate(path, [...bases, '.']) : undefined;
    if (!staysBehind(found) || /\s/.test(found)) return path;
    // Mere mention of a private file must not become an import of it.
    const isImport = importsFromFile && agentFiles.visibility.ignoredAmong([found]).length === 0;
    return isImport ? fromCopy(found) : found === posix.normalize(path) ? path : found;
  };
  const code = (path: string): string => {
    const isPath = /^[\w.@-]+\/[\w./@-]*$/.test(path) && /\w/.test(path);
    const found = isPath ? locate(path, bases) : undefined;
    return staysBehind(found) && found !== posix.normalize(path) ? found : path;
  };
  const variable = (whole: string, kind: string | undefined, path: string): string => {
    if (kind === 'SKILL') return skill && locate(path, [skill.from]) ? skill.to : whole;
    return locate(path, ['.']) ? '.' : whole;
  };
  const reference = (whole: string, ...rest: unknown[]): string => {
    const parts = rest.at(-1) as Record<string, string | undefined>;
    if (parts.code) return `${parts.ticks}${code(parts.code)}${parts.ticks}`;
    if (parts.angled) return `<${link(parts.angled, true)}>`;
    return parts.mention ? mention(whole) : link(whole, false);
  };
  return [...markFencedLines(text)]
    .map(({ line, fenced }) => (fenced ? line : line.replace(REFERENCE, reference)).replace(UNDER_VARIABLE, variable))
    .join('\n');
}
