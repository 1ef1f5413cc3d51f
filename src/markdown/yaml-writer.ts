// YAML is written by the `yaml` package, whose edits keep comments. The build loads this module at its first call.
import { Document, isMap, parseDocument, visit } from 'yaml';
import { keyLetters } from './fields.ts';

export function writeYaml(data: object): string {
  return new Document(data).toString({ lineWidth: 0 });
}

/** Sets keys, or removes those whose value is undefined. Comments stay. Returns undefined for invalid YAML. */
export function editYaml(source: string, changes: [string, unknown][]): string | undefined {
  const document = parseDocument(source, { logLevel: 'silent', uniqueKeys: false });
  if (document.errors.length > 0) return undefined;
  keepScalarsAsWritten(document);
  const keys = isMap(document.contents) ? document.contents.items.map((item) => String(item.key)) : [];
  for (const [name, value] of changes) {
    const key = keys.find((existing) => keyLetters(existing) === keyLetters(name)) ?? name;
    if (value !== undefined) document.set(key, document.createNode(value));
    else if (keys.includes(key)) document.delete(key);
  }
  const isBlank = !isMap(document.contents) || document.contents.items.length === 0;
  return isBlank ? '' : document.toString({ lineWidth: 0, flowCollectionPadding: false });
}

/** `0123456` would otherwise be written back as 123456. */
function keepScalarsAsWritten(document: Document): void {
  visit(document, {
    Scalar(_, scalar): void {
      if (typeof scalar.value === 'number' && String(scalar.value) !== scalar.source) scalar.value = scalar.source;
    },
  });
}
