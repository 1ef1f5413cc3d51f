import type { SYNTAXES } from './lexer/syntaxes.ts';
import type { GrammarName } from './outline/grammars/index.ts';

export interface Language {
  name: string;
  syntax: keyof typeof SYNTAXES;
  /** The parser that finds its definitions. Data and prose have none. */
  outline?: 'typescript' | 'component' | 'keywords' | GrammarName;
}

/** The last column holds extensions, whole file names and interpreters, in lower case. */
const TABLE: [name: string, syntax: Language['syntax'], outline: Language['outline'] | '', keys: string][] = [
  ['TypeScript', 'javascript', 'typescript', '.ts .tsx .mts .cts deno tsx ts-node'],
  ['JavaScript', 'javascript', 'typescript', '.js .jsx .mjs .cjs node bun'],
  ['Vue', 'html', 'component', '.vue'],
  ['Svelte', 'html', 'component', '.svelte'],
  ['Astro', 'astro', 'component', '.astro'],
  ['HTML', 'html', 'component', '.html .htm .xhtml'],
  ['Python', 'python', 'python', '.py .pyi .pyw python'],
  ['Starlark', 'python', 'python', '.bzl .bazel .star tiltfile'],
  ['Go', 'go', 'go', '.go'],
  ['Rust', 'rust', 'rust', '.rs'],
  ['Java', 'java', 'java', '.java'],
  ['C#', 'csharp', 'c-sharp', '.cs .csx'],
  ['C', 'c', 'cpp', '.c'],
  ['C++', 'c', 'cpp', '.h .cc .cpp .cxx .c++ .hh .hpp .hxx .inl .ipp .cu .cuh .ino'],
  ['Ruby', 'ruby', 'ruby', '.rb .rake .gemspec .ru .podspec gemfile rakefile podfile vagrantfile brewfile ruby'],
  ['PHP', 'php', 'php', '.php .phtml php'],
  ['Kotlin', 'kotlin', 'keywords', '.kt .kts'],
  ['Scala', 'kotlin', 'keywords', '.scala .sc .sbt'],
  ['Swift', 'swift', 'keywords', '.swift'],
  ['Dart', 'groovy', 'keywords', '.dart'],
  ['Groovy', 'groovy', 'keywords', '.groovy .gradle jenkinsfile'],
  ['Objective-C', 'c', 'keywords', '.m .mm'],
  ['Zig', 'zig', 'keywords', '.zig'],
  ['Solidity', 'json', 'keywords', '.sol'],
  ['Protocol Buffers', 'json', 'keywords', '.proto'],
  ['Prisma', 'json', 'keywords', '.prisma'],
  ['GraphQL', 'graphql', 'keywords', '.graphql .gql'],
  ['Shell', 'shell', 'keywords', '.sh .bash .zsh .ksh .fish .bats .envrc .bashrc .zshrc sh bash zsh dash fish'],
  ['PowerShell', 'powershell', 'keywords', '.ps1 .psm1 .psd1 pwsh'],
  ['Perl', 'perl', 'keywords', '.pl .pm perl'],
  ['Lua', 'lua', 'keywords', '.lua .luau lua'],
  ['Elixir', 'elixir', 'keywords', '.ex .exs elixir'],
  ['Julia', 'julia', 'keywords', '.jl'],
  ['Crystal', 'ruby', 'keywords', '.cr'],
  ['Cython', 'python', 'keywords', '.pyx .pxd'],
  ['GDScript', 'python', 'keywords', '.gd'],
  ['Nim', 'python', 'keywords', '.nim'],
  ['R', 'python', '', '.r'],
  ['SQL', 'sql', '', '.sql .psql'],
  ['Haskell', 'haskell', '', '.hs .elm .purs'],
  ['ML', 'ml', '', '.ml .mli .fs .fsi .fsx'],
  ['Lisp', 'lisp', '', '.clj .cljs .cljc .edn .el .lisp .scm .rkt'],
  ['Erlang', 'erlang', '', '.erl .hrl'],
  ['TeX', 'erlang', '', '.tex .sty'],
  ['Visual Basic', 'basic', '', '.vb .vbs'],
  ['Fortran', 'fortran', '', '.f90 .f95 .f03'],
  ['Batch', 'batch', '', '.bat .cmd'],
  ['Shader', 'c', '', '.glsl .hlsl .wgsl .vert .frag .metal'],
  ['CSS', 'css', '', '.css .pcss'],
  ['Sass', 'scss', '', '.scss .sass .less .styl'],
  ['XML', 'xml', '', '.xml .svg .xaml .plist .csproj .fsproj .props .targets .xsd .resx'],
  ['Markdown', 'markdown', '', '.md .mdx .mdc .markdown'],
  ['Template', 'template', '', '.hbs .mustache .j2 .jinja .jinja2 .njk .twig .erb .ejs .tmpl .gotmpl .tpl'],
  ['JSON', 'json', '', '.json .jsonc .json5 .babelrc .eslintrc .swcrc go.mod go.work'],
  ['YAML', 'yaml', '', '.yml .yaml'],
  ['TOML', 'toml', '', '.toml pipfile'],
  ['INI', 'ini', '', '.ini .cfg .properties .editorconfig .npmrc .gitmodules .service'],
  ['HCL', 'hcl', '', '.tf .tfvars .hcl'],
  ['Nix', 'nix', '', '.nix'],
  ['Make', 'hash', '', '.mk .cmake .just makefile gnumakefile justfile cmakelists.txt'],
  ['Dockerfile', 'hash', '', '.dockerfile dockerfile containerfile'],
  ['Configuration', 'hash', '', '.env .conf .gitignore .gitattributes .dockerignore procfile codeowners'],
  ['Requirements', 'hash', '', 'requirements.txt constraints.txt'],
];

const LANGUAGES = new Map<string, Language>(
  TABLE.flatMap(([name, syntax, outline, keys]) =>
    keys.split(' ').map((key) => [key, { name, syntax, outline: outline || undefined }] as const),
  ),
);

const INTERPRETER = /^#! ?\S*\/(?:env +(?:-\S+ +)*)?([a-z-]+)/;

const languageNamed = (name: string): Language | undefined => {
  const last = name.lastIndexOf('.');
  const plain = LANGUAGES.get(name) ?? (last < 0 ? undefined : LANGUAGES.get(name.slice(last)));
  if (plain) return plain;
  const extensions = name.match(/\.[^.]+/g) ?? [];
  // The inner extension and the stem identify `.env.example`, `config.yml.dist` and `Dockerfile.dev`.
  const keys = [extensions.at(-1), extensions.at(-2), name.match(/^(?:dockerfile|makefile)\b/)?.[0]];
  return keys.map((key) => LANGUAGES.get(key ?? '')).find(Boolean);
};

/** A file's language, from its name or else its `#!` line. Undefined for plain text. */
export function languageOf(path: string, text: string): Language | undefined {
  const name = path.slice(Math.max(path.lastIndexOf('/'), path.lastIndexOf('\\')) + 1).toLowerCase();
  return languageNamed(name) ?? LANGUAGES.get(text.slice(0, 100).match(INTERPRETER)?.[1] ?? '');
}

/** Whether code could move between two files as it is. A component's scripts are JavaScript too. */
export function isSameLanguage(a: string, b: string): boolean {
  const familyOf = (path: string): string | undefined => {
    const { outline, name } = languageOf(path, '') ?? {};
    return outline === 'component' ? 'typescript' : outline === 'keywords' ? name : outline;
  };
  const family = familyOf(a);
  return family !== undefined && family === familyOf(b);
}
