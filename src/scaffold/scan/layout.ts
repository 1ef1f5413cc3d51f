import { isForeign } from '../../drift/index.ts';
import { groupBy } from '../../util/index.ts';

export interface FolderSummary {
  path: string;
  fileCount: number;
  /** What the folder's name usually means. */
  role?: string;
  /** Commonest first. */
  languages: string[];
}

const EXTENSIONS: Record<string, string> = {
  TypeScript: 'ts tsx mts cts',
  JavaScript: 'js jsx mjs cjs',
  Python: 'py pyi',
  Go: 'go',
  Rust: 'rs',
  Java: 'java',
  Kotlin: 'kt kts',
  Swift: 'swift',
  Ruby: 'rb',
  PHP: 'php',
  C: 'c',
  'C++': 'cc cpp cxx hpp',
  'C#': 'cs',
  Vue: 'vue',
  Svelte: 'svelte',
  Shell: 'sh bash zsh fish',
  SQL: 'sql',
  Terraform: 'tf',
};
const LANGUAGES = new Map(
  Object.entries(EXTENSIONS).flatMap(([language, list]) => list.split(' ').map((one) => [one, language] as const)),
);
const ROLES: [string, RegExp][] = [
  ['source', /^(?:src|source|lib)$/],
  ['tests', /^(?:tests?|__tests__|e2e)$/],
  ['documentation', /^docs?$/],
  ['examples', /^(?:examples?|samples?)$/],
  ['benchmarks', /^bench(?:es|marks?)?$/],
  ['scripts', /^scripts$/],
  ['third-party code', /^(?:vendor|third[_-]party)$/],
];
/** The subfolders of these folders say more about the project than their own names do. */
const HOLDS_MODULES = /^(?:src|lib|app|internal|pkg|cmd)$/;
const MIN_LANGUAGE_SHARE = 0.1;

const languageOf = (path: string): string | undefined => LANGUAGES.get(path.slice(path.lastIndexOf('.') + 1));

/** The languages that a tenth or more of these source files are in, commonest first. */
export function languagesOf(files: string[]): string[] {
  const each = files.flatMap((path) => (isForeign(path) ? [] : (languageOf(path) ?? [])));
  return [...groupBy(each, (language) => language)]
    .filter(([, { length }]) => length >= each.length * MIN_LANGUAGE_SHARE)
    .sort(([a, first], [b, second]) => second.length - first.length || (a < b ? -1 : 1))
    .map(([language]) => language);
}

/** The top folders, and those directly in a source folder. */
export function folderMap(files: string[]): FolderSummary[] {
  const summarize = (inside: string[], depth: number): FolderSummary[] => {
    const deeper = inside.filter((path) => path.split('/').length > depth && !/(?:^|\/)\./.test(path));
    return [...groupBy(deeper, (path) => path.split('/', depth).join('/'))]
      .sort(([a], [b]) => (a < b ? -1 : 1))
      .flatMap(([path, own]) => {
        const role = depth === 1 ? ROLES.find(([, names]) => names.test(path.toLowerCase()))?.[0] : undefined;
        const sources = own.filter(languageOf);
        // One script does not make a folder of documents a folder of code.
        const languages = sources.length >= own.length * MIN_LANGUAGE_SHARE ? languagesOf(sources) : [];
        const summary = { path, fileCount: own.length, role, languages };
        return [summary, ...(HOLDS_MODULES.test(path) ? summarize(own, depth + 1) : [])];
      });
  };
  return summarize(files, 1);
}
