import { readdirSync, readFileSync } from 'node:fs';

// This file is two folders below the package root, both here and in dist/chunks/.
const TEMPLATES = new URL('../../templates/', import.meta.url);

/** A file of `templates/`, with each `{{name}}` filled in. Values are not searched for further names. */
export function renderTemplate(name: string, values: Record<string, string> = {}): string {
  return readFileSync(new URL(name, TEMPLATES), 'utf8').replace(/\{\{(\w+)\}\}/g, (_, key: string) => {
    const value = values[key];
    if (value === undefined) throw new Error(`The template ${name} needs a value for "${key}".`);
    return value;
  });
}

/** The texts of the markdown files under a folder of `templates/`, with their `{{name}}`s as they stand. */
export function readTemplates(folder: string): string[] {
  const names = readdirSync(new URL(folder, TEMPLATES), { recursive: true, encoding: 'utf8' });
  const files = names.filter((name) => name.endsWith('.md'));
  return files.map((name) => readFileSync(new URL(`${folder}/${name}`, TEMPLATES), 'utf8'));
}
