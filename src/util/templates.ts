import { readFileSync } from 'node:fs';

// Two folders below the package root, both here and in dist/chunks/.
const TEMPLATES = new URL('../../templates/', import.meta.url);

/** A file of `templates/`, with each `{{name}}` filled in. Values are not searched for further names. */
export function renderTemplate(name: string, values: Record<string, string> = {}): string {
  return readFileSync(new URL(name, TEMPLATES), 'utf8').replace(/\{\{(\w+)\}\}/g, (_, key: string) => {
    const value = values[key];
    if (value === undefined) throw new Error(`The template ${name} needs a value for "${key}".`);
    return value;
  });
}
