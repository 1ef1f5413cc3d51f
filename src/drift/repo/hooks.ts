import { countWord } from '../../code/index.ts';
import { escapeRegExp } from '../../util/index.ts';
import { isTest, type SourceFile } from './code-search.ts';

/** A language, its standard library or a common framework calls these, with no base class to show it. */
const BY_CONVENTION = new RegExp(
  `^(?:${String.raw`__\w+__ __(?:construct|destruct|call|callStatic|get|set|isset|invoke|toString|clone)
  (?:method|const|respond_to)_missing to_(?:s|str|h|hash|a|ary|proc|json|param) as_json initialize_copy
  [Tt]oString toJSON valueOf hashCode GetHashCode Equals [Cc]ompareTo Dispose(?:Async)? GetEnumerator
  ServeHTTP RoundTrip Unwrap (?:M|Unm)arshal(?:JSON|YAML|Text|Binary|XML) TestMain pytest_[a-z_]+ (?:setup|teardown)_(?:method|class|module)
  get(?:ServerSide|Static|Initial)Props getStaticPaths generate(?:Metadata|StaticParams)`
    .split(/\s+/)
    .join('|')})$`,
);
const HAS_SUPERTYPE = /\b(?:class|object) \w+.*?(?:\b(?:extends|implements)\b| [:<] \w)|^class \w+\(\w|^impl\b.* for /m;

/** True when the file's only mention of the name is a method that no decorator registers, in a type with a supertype. */
function isOnlyOffered({ path, code }: SourceFile, name: string): boolean {
  const method = new RegExp(String.raw`(?<!^[ \t]*[@[#].*\n)^[ \t]+[\w<>[\]?, ]*?\b${name}(?:\(|$)`, 'm');
  return !isTest(path) && countWord(code, name) === 1 && HAS_SUPERTYPE.test(code) && method.test(code);
}

/**
 * True for a method that the project only supplied, for a language or a library to call. Such a name outlives the
 * project's last use of it. `declaring` are the files that defined it, and `all` those that held it.
 */
export function isHook(name: string, declaring: SourceFile[], all: SourceFile[]): boolean {
  if (BY_CONVENTION.test(name)) return true;
  const word = escapeRegExp(name);
  const overrides = new RegExp(
    String.raw`(?:\boverride\b|@[Oo]verride\s+)[^\n(=]*\b${word}\b|\b${word}\(.*\boverride\b|\bsuper(?:\(\))?\.${word}\b`,
  );
  // A file that overrides a method may also hold the type that introduces it.
  const isOverridden = ({ code }: SourceFile): boolean =>
    overrides.test(code) && !new RegExp(String.raw`\b(?:abstract|virtual|open)\b[^\n(={]*\b${word}\b`).test(code);
  const holding = all.filter(({ code }) => countWord(code, name) > 0);
  return declaring.every(isOverridden) || holding.every((file) => isOnlyOffered(file, word));
}
