import { type FrontMatter, inlineCode, listField, textField } from '../../markdown/index.ts';
import { isObject, limitList } from '../../util/index.ts';

/** Where a record applies, and what it forbids there. */
export interface Rule {
  /** Globs from the project's root. With none, the rule applies to all code. */
  applies: string[];
  /** Globs of the files that are exempt. */
  except: string[];
  /** Literal text, or `import NAME`. */
  forbid: string[];
}

/** A comma inside braces belongs to its glob. */
export const splitGlobs = (list: string): string[] =>
  list.split(/,(?![^{}]{0,200}\})/).flatMap((glob) => glob.trim() || []);

/** The rule that front matter states, if any. */
export function ruleIn(data: FrontMatter): Rule | undefined {
  // A single value is taken whole, since code has commas of its own.
  const values = (key: string): string[] => [textField(data, key) ?? listField(data, key)].flat();
  // YAML reads `- import: axios` as a mapping.
  const imports = [data.forbid, data.forbids]
    .flat()
    .flatMap((item) => (isObject(item) ? listField(item, 'import') : []));
  const forbid = [...values('forbid'), ...values('forbids'), ...imports.map((name) => `import ${name}`)];
  const globs = [...values('applies'), ...values('applies_to')].flatMap(splitGlobs);
  if (forbid.length + globs.length === 0) return undefined;
  const negated = globs.filter((glob) => glob.startsWith('!'));
  return {
    applies: globs.filter((glob) => !negated.includes(glob)),
    except: [...values('except').flatMap(splitGlobs), ...negated.map((glob) => glob.slice(1))],
    forbid,
  };
}

const MAX_SHOWN = 6;

/** A rule's globs and patterns, in markdown. */
export function ruleLine(rule: Rule | undefined): string | undefined {
  if (!rule) return undefined;
  const lists = { 'Applies to': rule.applies, Except: rule.except, Forbids: rule.forbid };
  const shown = (items: string[]): string => limitList(items.map(inlineCode), MAX_SHOWN, () => '…').join(', ');
  return Object.entries(lists)
    .flatMap(([label, items]) => (items.length > 0 ? `${label} ${shown(items)}.` : []))
    .join(' ');
}
