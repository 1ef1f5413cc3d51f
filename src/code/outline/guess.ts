// A parser takes a third of a second to load, and longer for hundreds of files. These guess from the look of a line,
// to choose the files that are worth parsing and to sift old versions. `findDefinitions` has the last word.
import { escapeRegExp, unique } from '../../util/index.ts';

const KEYWORDS =
  'function\\*?|class|defp?|defmodule|fn|func|fun|type|interface|struct|enum|trait|const|let|var|val|static|module|record|object|protocol|typealias|macro_rules!|define|message|model';
const STATEMENT = '(?!(?:return|await|new|else|throw|yield|if|for|while|switch|import|export \\{)\\b)';
const MAX_LINE_LENGTH = 400;

const MAX_LINES_TRIED = 40;
/** This character stands for the name, so that the patterns are compiled once. */
const NAME = '§';
/** What follows one of these is a type that is only used. */
const BEFORE_A_TYPE = '[:|>] ?(?<![\\w\\]>]> )|<|(?:extends|implements|throws) ';
const DECLARATION = new RegExp(
  [
    `^(?!import\\b|use\\b|type ${NAME},?$)(?:.*[\\s#])?(?:${KEYWORDS}) +(?:mut +|self\\.|\\([^()]*\\) +)?${NAME}(?!-|(?<=static ${NAME})[ <][\\w*&]+[^=]|\\s*=\\s*require\\()`,
    `^${STATEMENT}(?:[\\w<>[\\],?*&:]+ ){0,6}\\*?${NAME} ?(?:<[^()]*>)?\\([^'"\`]*\\{$`,
    `^(?:public|private|protected|internal|async|static) [^=(]*(?<!${BEFORE_A_TYPE})${NAME} ?(?:[(={;]|<[^()<>]*> ?\\(|<[^>]*(?:$| extends ))`,
    `^${NAME}\\(\\) ?\\{`,
  ].join('|'),
);
const ASSIGNMENT = new RegExp(`^${NAME} ?(?::[^=]+|[\\w.*]+ (?!= new |.*;$))?=(?!=).*[^,]$|^${NAME} [\\w.*[\\]]+$`);
/** When it is indented, such a line declares something that only its function can see. */
const LOCAL_VARIABLE = /^(?:for ?\(?)?(?:const|let|var) /;

/** The offset at which a line plainly declares the name, or -1. */
function findDeclaration(code: string, name: string): number {
  let tried = 0;
  for (let index = code.indexOf(name); index >= 0 && tried < MAX_LINES_TRIED; index = code.indexOf(name, index + 1)) {
    if (/[\w$]/.test((code[index - 1] ?? '') + (code[index + name.length] ?? ''))) continue;
    tried++;
    const near = code.slice(Math.max(0, index - MAX_LINE_LENGTH), index);
    const before = near.slice(near.lastIndexOf('\n') + 1);
    const after = code.slice(index + name.length, index + MAX_LINE_LENGTH).split('\n', 1)[0] ?? '';
    const line = `${before}${NAME}${after}`.replace(/\s+/g, ' ').trim();
    // Members, and the entries of Go's `var (…)`, are indented too, but their names are not in lower case.
    const mayBeLocal = /^\s/.test(before) && /^[_a-z]/.test(name);
    if (DECLARATION.test(line) && !(mayBeLocal && LOCAL_VARIABLE.test(line) && !/=>|function/.test(line))) return index;
    if (!mayBeLocal && ASSIGNMENT.test(line)) return index;
  }
  return -1;
}

/** Every line that `DECLARATION` or `ASSIGNMENT` takes has one of these, and most lines of code have none. */
const MAY_DECLARE = new RegExp(
  `(?:${KEYWORDS})\\s|\\{\\s*$|^\\s*(?:(?:public|private|protected|internal|async|static)\\s|\\S+\\s+[\\w.*[\\]]+\\s*$)|=|\\)\\s*\\{`,
);

/** The names that one line plainly declares. */
export function declaredOn(line: string): string[] {
  if (line.length < MAX_LINE_LENGTH && !MAY_DECLARE.test(line)) return [];
  return unique(line.match(/[\p{L}\d_$]+/gu)?.slice(0, 8) ?? []).filter((word) => declares(line, word));
}

export const declares = (code: string, name: string): boolean => findDeclaration(code, name) >= 0;

/** The line that declares the name, with the lines that are indented under it. */
export function guessDefinition(code: string, name: string): string | undefined {
  const index = findDeclaration(code, name);
  const rest = index < 0 ? undefined : code.slice(code.lastIndexOf('\n', index) + 1);
  return rest && /^([ \t]*).*(?:\n(?:\1[ \t){].*|(?=\n))){0,400}/.exec(rest)?.[0];
}

/** False when the text plainly only uses the name. */
export function mayDefine(text: string, name: string): boolean {
  const word = `(?<![\\w$.])${escapeRegExp(name)}(?![\\w$])`;
  const keyword = `\\b(?:${KEYWORDS})\\b`;
  const header = `^[\\w \\t<>[\\],*&:.]{0,80}${word}(?: ?[=:] |[<(].{0,300}[{(:]$)`;
  return new RegExp(`${keyword}[^\\n=]{0,60}${word}|${header}|\\.${escapeRegExp(name)} = `, 'm').test(text);
}
