// All YAML is read here, by gray-matter's parser js-yaml. The build loads this module at its first call.
import matter from 'gray-matter';
import { CORE_SCHEMA, FAILSAFE_SCHEMA, type State, safeLoad, YAMLException } from 'js-yaml';

/** The values, or why they cannot be read and, if known, where. */
export type YamlReading = { data: Record<string, unknown> } | { cause: string; offset?: number };

const MAX_NESTING = 100;
const ALIAS_ADVICE = 'put a value that starts with * in quotes';
const NO_KEYS = 'expected "key: value" lines';
const BEFORE_COLON = /[ \t]*:/y;
/** Matches a very long run of blank lines, over which gray-matter takes quadratic time. */
const VAST_GAP = /^\s{1000,}$/gm;
/** js-yaml would refuse a whole file that has one of these characters. */
const UNPRINTABLE = /[^\t\n -\ufffd]/g;

function refuse(reason: string, { position }: State): never {
  throw Object.assign(new YAMLException(reason), { mark: { position } });
}

/** js-yaml recurses, so depth is limited. `onNode` sees each node when it is complete. */
function limitNesting(onNode?: (state: State) => void): (event: string, state: State) => void {
  let depth = 0;
  return (event, state) => {
    depth += event === 'open' ? 1 : -1;
    // The innermost value counts as a node too.
    if (depth > MAX_NESTING + 1) refuse(`it is nested more than ${MAX_NESTING} deep`, state);
    if (event === 'close') onNode?.(state);
  };
}

/** Refuses an alias, since a few can stand for megabytes. Puts a key in lower case, and makes a missing value empty. */
function tidyNode(state: State): void {
  if (state.kind === null && state.result !== null) refuse(ALIAS_ADVICE, state);
  if (state.result && typeof state.result === 'object') {
    const collection = state.result as Record<string, unknown>;
    for (const key of Object.keys(collection)) collection[key] ??= '';
  }
  BEFORE_COLON.lastIndex = state.position;
  if (typeof state.result === 'string' && BEFORE_COLON.test(state.input)) state.result = state.result.toLowerCase();
}

function refuseScript(): never {
  throw new Error('only YAML front matter is read');
}

const ENGINES = {
  // The failsafe schema leaves every scalar a string, so dates and commit ids stay as they were written.
  yaml: (source: string) => safeLoad(source, { schema: FAILSAFE_SCHEMA, listener: limitNesting(tidyNode) }) as object,
  javascript: refuseScript,
  json: refuseScript,
};

/** Reads the text between the fences of front matter. */
export function readFrontMatter(yaml: string): YamlReading {
  try {
    const { data, content } = matter(`---\n${yaml.replace(VAST_GAP, '').replace(UNPRINTABLE, '\ufffd')}---`, {
      engines: ENGINES,
    });
    // gray-matter also takes a line such as `----x` for the closing fence.
    if (content) return { cause: 'a line starts with ---', offset: yaml.search(/^---/m) };
    return typeof data === 'object' && !Array.isArray(data) ? { data: data ?? {} } : { cause: NO_KEYS };
  } catch (error) {
    if (!(error instanceof YAMLException)) throw error;
    // js-yaml is also given the line break of the opening fence.
    return explain(error.reason, yaml, Math.max(0, (error.mark?.position ?? 0) - 1));
  }
}

/** Rewords the most common errors, which js-yaml describes in terms of its grammar. */
function explain(reason: string, yaml: string, offset: number): YamlReading {
  const word = /[^\s:"']+/.exec(yaml.slice(offset))?.[0].toLowerCase();
  if (/alias/.test(reason)) return { cause: ALIAS_ADVICE, offset };
  if (/duplicated/.test(reason)) return { cause: `the key "${word}" is given twice`, offset };
  if (/explicit mapping pair/.test(reason)) return { cause: 'put a value that holds ": " in quotes', offset };
  // A line without a colon is noticed only at the next key.
  if (/multiline key/.test(reason)) return { cause: NO_KEYS, offset: Math.max(0, yaml.search(/^[^\s#-][^:\n]*$/m)) };
  const hint = `${NO_KEYS}, indented by spaces, and quotes around a value that starts with a sign`;
  return { cause: /document separator/.test(reason) ? hint : reason, offset };
}

/** The values of a whole YAML file, with their types and aliases. Throws when it is not valid. */
export function parseYamlFile(source: string): unknown {
  // With `json`, the last of two equal keys wins.
  return safeLoad(source, { schema: CORE_SCHEMA, json: true, listener: limitNesting() });
}
