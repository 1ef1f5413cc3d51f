import {
  blockScalar,
  delimited,
  embedded,
  heredoc,
  lineComment,
  literal,
  nestedComment,
  quoted,
  regexLiteral,
} from './rules.ts';
import type { Syntax } from './scan.ts';

// An address can stand unquoted in JSX text and in a style sheet's url().
const slashes = lineComment(/\/\/(?<!https?:\/\/|url\(\/\/)/);
const slashStar = delimited('comment', /\/\*/, '*/');
const nestedSlashStar = nestedComment('/*', '*/');
const hash = lineComment(/#/);
const hashAfterSpace = lineComment(/#(?<!\S#)/);
const dashes = lineComment(/--/);
const htmlComment = delimited('comment', /<!--/, '-->');

const double = quoted('"');
const single = quoted("'");
const longDouble = quoted('"', { multiline: true });
const longSingle = quoted("'", { multiline: true });
const tripleDouble = quoted('"""', { multiline: true });
const tripleSingle = quoted("'''", { multiline: true });
const rawTriple = delimited('string', /"{3,}/, (opener) => opener);
const dollarDouble = quoted('"', { hole: '${' });
const rubyDouble = quoted('"', { multiline: true, hole: '#{', open: /"(?<![\\$?]")/ });
const doubledSingle = quoted("'", { escapes: /''/, open: /'(?<!'')/ });
// An apostrophe does not open a string here, since it also starts a lifetime or separates digits.
const character = literal(/'(?:\\.[^'\r\n]{0,9}|[^'\\\r\n])'/);
// In configuration an apostrophe is mostly prose, so a quote counts only where a value starts.
const valueDouble = quoted('"', { open: /"(?<![^\s=:,[{(]")/, escapes: /\\./ });
const valueSingle = quoted("'", { open: /'(?<![^\s=:,[{(]')/, escapes: /''/ });

const closingBracket = (opener: string): string => ({ '(': ')', '[': ']', '{': '}' })[opener.slice(-1)] ?? '>';
const longBracket = (opener: string): string => `]${opener.replace(/[^=]/g, '')}]`;

const javascript = [slashes, slashStar, double, single, quoted('`', { multiline: true, hole: '${' }), regexLiteral];
const css = [slashStar, double, single];
const scss = [slashes, ...css];

const html = [
  htmlComment,
  embedded(/<script\b[^<>]*>/, /<\/script/g, javascript),
  embedded(/<style\b[^<>]*>/, /<\/style/g, scss),
];

const php = [
  delimited('string', /\?>|(?<![\s\S])(?!<\?)(?=[\s\S])/, '<?'),
  slashes,
  lineComment(/#(?!\[)/),
  slashStar,
  heredoc(/<<<[ \t]*["']?\w+["']?/),
  longDouble,
  longSingle,
];

const ruby = [
  // `#{` never starts a comment, even in a literal that no rule here recognises.
  lineComment(/#(?!\{)/),
  delimited('string', /^__END__$/, '\0'),
  delimited('comment', /^=begin\b/, '\n=end'),
  heredoc(/<<[~-]?["'`]?[A-Z_][A-Z_\d]+["'`]?(?![\w:])/),
  delimited('string', /%[qQwWiIr][([{<]/, closingBracket),
  rubyDouble,
  quoted("'", { multiline: true, open: /'(?<![\\$?]')/ }),
  regexLiteral,
];

const shell = [
  lineComment(/#(?<![^\s;]#)/),
  heredoc(/<<(?<!<<<)-?[ \t]*["'\\]?[A-Za-z_]\w*["']?(?![ \t]*\)\))/),
  quoted('"', { multiline: true, hole: '$(' }),
  quoted("'", { multiline: true, open: /\$'/ }),
  delimited('string', /'(?<!\\')/, "'"),
];

/** How each family of languages writes comments and strings. */
export const SYNTAXES = {
  javascript,
  css,
  scss,
  html,
  php,
  ruby,
  shell,
  astro: [embedded(/(?<![\s\S])---/, /^---/gm, javascript), ...html],
  xml: [htmlComment, delimited('string', /<!\[CDATA\[/, ']]>')],
  markdown: [delimited('string', /^ {0,3}`{3,}/, (fence) => fence.trim()), literal(/`[^`\r\n]+`/), htmlComment],
  template: [
    delimited('comment', /\{\{!--/, '--}}'),
    delimited('comment', /\{\{!|\{\{-? ?\/\*/, '}}'),
    delimited('comment', /\{#/, '#}'),
    delimited('comment', /<%#/, '%>'),
    ...html,
  ],
  json: [slashes, slashStar, double, single],
  c: [
    slashes,
    slashStar,
    delimited('string', /R"[^\s()\\"]{0,16}\(/, (opener) => `)${opener.slice(2, -1)}"`),
    double,
    character,
  ],
  csharp: [
    slashes,
    slashStar,
    quoted('"', { open: /@\$?"/, multiline: true, escapes: /""/ }),
    rawTriple,
    double,
    character,
  ],
  java: [slashes, slashStar, tripleDouble, double, character],
  kotlin: [slashes, nestedSlashStar, rawTriple, dollarDouble, character],
  groovy: [slashes, slashStar, tripleDouble, tripleSingle, dollarDouble, quoted("'", { hole: '${' })],
  swift: [
    slashes,
    nestedSlashStar,
    delimited('string', /(?<!#)#+"(?:"")?/, (opener) => [...opener].reverse().join('')),
    tripleDouble,
    quoted('"', { hole: '\\(' }),
  ],
  go: [slashes, slashStar, delimited('string', /`/, '`'), double, character],
  rust: [
    slashes,
    nestedSlashStar,
    delimited('string', /\b[bc]?r#*"/, (opener) => `"${opener.replace(/[^#]/g, '')}`),
    longDouble,
    character,
  ],
  zig: [slashes, literal(/\\\\.*/), double, character],
  python: [hash, tripleDouble, tripleSingle, double, single],
  perl: [
    hashAfterSpace,
    delimited('comment', /^=(?:pod|head\d|begin|item|over|encoding)\b/, '\n=cut'),
    heredoc(/<<~?["']?[A-Z_]+["']?/),
    double,
    single,
    regexLiteral,
  ],
  elixir: [
    hash,
    delimited('comment', /@(?:module|type)?doc (?:~[sS])?"(?:"")?/, (opener) => opener.replace(/[^"]/g, '')),
    tripleDouble,
    rubyDouble,
    single,
  ],
  julia: [nestedComment('#=', '=#'), hash, delimited('comment', /^"""/, '"""'), tripleDouble, longDouble, character],
  powershell: [
    delimited('comment', /<#/, '#>'),
    hashAfterSpace,
    delimited('string', /@["']$/, (opener) => `\n${opener[1]}@`),
    quoted('"', { escapes: /`./, open: /"(?<!`")/ }),
    doubledSingle,
  ],
  batch: [lineComment(/^[ \t]*(?:@?[Rr][Ee][Mm]\b|::)/)],
  basic: [lineComment(/'/), quoted('"', { escapes: /""/, open: /"(?<!"")/ })],
  fortran: [lineComment(/!/), double, single],
  lua: [
    delimited('comment', /--\[=*\[/, longBracket),
    dashes,
    delimited('string', /\[=*\[/, longBracket),
    double,
    single,
  ],
  sql: [dashes, slashStar, quoted("'", { multiline: true, escapes: /''|\\\\|\\'(?=\w)/ }), double],
  haskell: [nestedComment('{-', '-}', /\{-(?!#)/), lineComment(/--(?![!#$%&*+./<=>?@\\^~:])/), double, character],
  ml: [nestedComment('(*', '*)', /\(\*(?!\))/), slashes, rawTriple, longDouble, character],
  lisp: [nestedComment('#|', '|#'), lineComment(/;(?<!\\;)/), longDouble],
  erlang: [lineComment(/%(?<![\\$]%)/), double],
  hcl: [hash, slashes, slashStar, heredoc(/<<-?[A-Za-z_]\w*/), dollarDouble],
  nix: [hash, slashStar, quoted("''", { multiline: true, escapes: /''['$\\]/ }), longDouble],
  graphql: [hash, delimited('comment', /"""/, '"""'), double],
  toml: [hash, tripleDouble, delimited('string', /'''/, "'''"), double, literal(/'[^'\r\n]*'/)],
  yaml: [hashAfterSpace, blockScalar, valueDouble, valueSingle],
  ini: [lineComment(/^[ \t]*[;!]/), hashAfterSpace, valueDouble, valueSingle],
  hash: [hashAfterSpace, valueDouble, valueSingle],
} satisfies Record<string, Syntax>;
