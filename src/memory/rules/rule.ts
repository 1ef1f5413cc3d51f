import { type FrontMatter, listField, textField } from '../../markdown/index.ts';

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
  const forbid = [...values('forbid'), ...values('forbids')];
  const globs = [...values('applies'), ...values('applies_to')].flatMap(splitGlobs);
  if (forbid.length + globs.length === 0) return undefined;
  const negated = globs.filter((glob) => glob.startsWith('!'));
  return {
    applies: globs.filter((glob) => !negated.includes(glob)),
    except: [...values('except').flatMap(splitGlobs), ...negated.map((glob) => glob.slice(1))],
    forbid,
  };
}
