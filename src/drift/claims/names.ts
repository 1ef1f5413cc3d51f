import { setsRightBesideWrong, weakest } from '../../wording/index.ts';
import type { ClaimContext, NameClaim } from './claim.ts';
import { withStance } from './lazy-stance.ts';

const IDENTIFIER = /(?<![\p{L}\p{N}_$])[\p{L}_$][\p{L}\p{N}_$]*/gu;
const HYPHENATED = /^(?:--|\.)?([a-z][a-z\d]*(?:-[a-z\d]+)+)$/;
const NAMING_STYLE = /^(?:(?:upper|lower|screaming)[_-]?)?(?:camel|pascal|snake|kebab|title|constant)?[_-]?case$/i;
const COMMIT_RANGE = /^[\w/-]+\.{2,3}[\w/-]+$/;
const STRING_OR_COMMENT = /"[^"\n]{0,500}"|'[^'\n]{0,500}'|(?:\/\/|#\s|\/\*|^[ \t]*\*).*/gm;
const IMPORT_LINE = /^(?:import|from|use|using) .*/gm;
const DECLARED_IN_SAMPLE =
  /\b(?:function|class|def|fn|func|const|let|var|type|interface|struct|enum|as)\s+(?:mut\s+)?(\w+)|\b(\w+)\s*:=|^[ \t]*(?:private|protected|public|internal) [^=(\n]{0,200} (\w+)\(/gm;

/** True for a name that no one would write as a word: `camelCase`, `snake_case`, `UPPER_CASE`, `TwoWords`. */
export const isCompound = (name: string): boolean => /\p{Ll}\p{Lu}|[\p{L}\p{N}]_\p{L}|\p{Lu}{2}\p{Ll}{2}/u.test(name);

export const isEnvironmentVariable = (name: string): boolean => /^[A-Z\d]+(?:_[A-Z\d]+)+$/.test(name);

const declaredIn = (code: string): Set<string | undefined> =>
  new Set([...code.matchAll(DECLARED_IN_SAMPLE)].map((match) => match[1] ?? match[2] ?? match[3]));

const claimOf = (context: ClaimContext, text: string, offset: number, inSample: boolean): NameClaim =>
  withStance({ page: context.page, text, offset, inSample }, () => context.stance);

/** The names in a code span: each compound one, and a plain word if it is the whole span or is called. */
export function namesInSpan(code: string, offset: number, context: ClaimContext): NameClaim[] {
  if (NAMING_STYLE.test(code) || COMMIT_RANGE.test(code)) return [];
  const hyphenated = HYPHENATED.exec(code)?.[1];
  if (hyphenated) return [claimOf(context, hyphenated, offset + code.indexOf(hyphenated), false)];
  if (code.length > 200 || /:\/\/|^[~/]/.test(code)) return [];
  const declared = declaredIn(code);
  const isOneName = /^[@*&$]?[\p{L}\p{N}_$.:#]+(?:[(<=!].*)?$/u.test(code);
  const head = code.search(/[(<= ]|$/);
  return [...code.matchAll(IDENTIFIER)].flatMap(({ 0: word, index }) => {
    const name = word.replace(/^\$/, '');
    const isSubject = isOneName && index < head;
    const isPlainSymbol = isSubject && (code[index + word.length] === '(' || /^\p{Lu}/u.test(name) || name === code);
    const next = code[index + word.length] ?? '';
    const isPattern = next === '*' || (/[<{]/.test(next) && name.endsWith('_'));
    if (name.length < 3 || declared.has(name) || isPattern || !(isCompound(name) || isPlainSymbol)) return [];
    return claimOf(context, name, offset + index + word.length - name.length, !isSubject && !/^[{[]/.test(code));
  });
}

/** The compound names that sample code uses without declaring them itself. PHP's `$variables` are always its own. */
export function namesInSample(code: string, offset: number, context: ClaimContext): NameClaim[] {
  const bare = code.replace(STRING_OR_COMMENT, (text) => ' '.repeat(text.length));
  const declared = declaredIn(bare);
  // Such a sample teaches a technique, and outlives the names that it borrowed, unless it calls or imports them.
  const borrowed = setsRightBesideWrong(code) ? { ...context, stance: weakest(context.stance, 'denied') } : context;
  const imports = bare.match(IMPORT_LINE)?.join(' ') ?? '';
  const contextOf = (name: string, index: number): ClaimContext =>
    bare[index + name.length] === '(' || isEnvironmentVariable(name) || imports.includes(name) ? context : borrowed;
  return [...bare.matchAll(IDENTIFIER)]
    .filter(
      ({ 0: name }) =>
        name.length > 4 && name.length < 100 && isCompound(name) && !declared.has(name) && name[0] !== '$',
    )
    .map(({ 0: name, index }) => claimOf(contextOf(name, index), name, offset + index, true));
}
