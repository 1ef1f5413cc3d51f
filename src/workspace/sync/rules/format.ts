import type { Activation, RuleFolder } from '../../../agents/index.ts';
import { type FrontMatter, stringifyFrontMatter, textField } from '../../../markdown/index.ts';
import { oneLine } from '../../../util/index.ts';
import { readProse, splitBlocks } from '../prose.ts';
import { expandBraces, splitGlobs } from './globs.ts';

export interface Rule {
  activation: Activation;
  /** Empty unless the activation is `files`. */
  globs: string[];
  description?: string;
  body: string;
  /** Front matter that no other format has. */
  otherFields: string[];
}

const EVERY_FILE = /^\*\*(?:\/\*)?$/;
const SCOPE_LEAD = 'Only for files that match ';

function globsIn(value: unknown): string[] {
  const lists = [value].flat().filter((item): item is string => typeof item === 'string' && item !== 'null');
  // A list in brackets arrives as text when it is not valid YAML, as `[*.ts]` is not.
  return lists.map((list) => oneLine(list).replace(/^\[([^\]]*\*[^\]]*)\]$/, '$1')).flatMap(splitGlobs);
}

function activationOf(data: FrontMatter, { activations }: RuleFolder, globs: string[]): Activation {
  const marked = (Object.keys(activations) as Activation[]).filter((activation) => {
    const marks = Object.entries(activations[activation] ?? {});
    return (
      marks.length > 0 &&
      marks.every(([key, value]) => textField(data, key.toLowerCase())?.toLowerCase() === String(value))
    );
  });
  const [only] = marked.length === 1 ? marked : [];
  if (only && only !== 'files') return only;
  if (globs.length > 0) return globs.every((glob) => EVERY_FILE.test(glob)) ? 'always' : 'files';
  if (Object.keys(activations.always ?? {}).length === 0) return 'always';
  return textField(data, 'description') ? 'described' : 'manual';
}

export function parseRule(path: string, text: string, format: RuleFolder): Rule {
  const { data, body } = readProse(path, text);
  const globs = globsIn(data[format.globs.key.toLowerCase()]);
  const activation = activationOf(data, format, globs);
  const known = ['description', 'name', format.globs.key, ...Object.values(format.activations).flatMap(Object.keys)];
  return {
    activation,
    globs: activation === 'files' ? globs : [],
    description: textField(data, 'description'),
    body: splitBlocks(body).own,
    otherFields: Object.keys(data).filter((key) => !known.some((name) => name.toLowerCase() === key)),
  };
}

/** Rewrites a package's rule so that it works from the project's root. */
export function withinPackage(rule: Rule, scope: string): Rule {
  const { activation, globs, description, body } = rule;
  if (activation === 'described' || activation === 'manual') {
    const lead = `Only for work in \`${scope}/\``;
    return { ...rule, description: description && `${lead}: ${description}`, body: body && `${lead}:\n\n${body}` };
  }
  const prefixed = (glob: string): string => {
    const [, not, pattern = ''] = /^(!?)(?:\.?\/)?(.*)$/.exec(glob) ?? [];
    return pattern.startsWith(`${scope}/`) ? glob : `${not}${scope}/${glob.includes('/') ? '' : '**/'}${pattern}`;
  };
  return { ...rule, activation: 'files', globs: activation === 'always' ? [`${scope}/**`] : globs.map(prefixed) };
}

export function renderRule({ activation, globs, description, body }: Rule, format: RuleFolder): string {
  const { key, form } = format.globs;
  const commas = globs.flatMap(expandBraces).join(',');
  const data = {
    // In some formats a description alone lets the model request a rule.
    description: activation === 'manual' || !description ? undefined : oneLine(description),
    [key]: form === 'list' ? globs : commas || undefined,
    ...format.activations[activation],
  };
  const text = stringifyFrontMatter(data, `${body}\n`);
  return form === 'unquoted' && commas ? text.replace(new RegExp(`^${key}: .*`, 'm'), () => `${key}: ${commas}`) : text;
}

/** A rule as part of an instruction file, where its scope can only be said in words. */
export function renderBlock({ globs, body }: Rule): string {
  return globs.length > 0 ? `${SCOPE_LEAD}\`${globs.join(', ')}\`:\n\n${body}` : body;
}

export function parseBlock(text: string): Rule {
  const [lead = '', list = ''] = new RegExp(`^${SCOPE_LEAD}\`(.*)\`:\n+`).exec(text) ?? [];
  return plainRule(text.slice(lead.length), splitGlobs(list));
}

export function plainRule(body: string, globs: string[] = []): Rule {
  return { activation: globs.length > 0 ? 'files' : 'always', globs, body, otherFields: [] };
}
