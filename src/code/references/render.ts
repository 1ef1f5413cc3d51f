import { joinLines, joinParagraphs, plural } from '../../util/index.ts';
import type { Context } from './occurrences.ts';
import type { References } from './references.ts';

const HEADINGS: [Context, string][] = [
  ['code', 'Uses'],
  ['string', 'In strings'],
  ['comment', 'In comments'],
  ['text', 'In other text'],
];

export function renderReferences({ symbol, definitions, uses, total, skipped, unparsed }: References): string {
  const summary =
    total.files === 0
      ? `${symbol} was not found. The search is for whole names, in the same letter case, outside ignored files.`
      : `${symbol}: ${plural(total.definitions, 'definition')} and ${plural(total.uses, 'use')} in ${plural(total.files, 'file')}`;
  const defined = definitions.map(({ path, line, endLine, kind, parent, text }) => {
    const range = endLine > line ? `${line}-${endLine}` : line;
    return `  ${path}:${range}  ${kind}${parent ? ` in ${parent}` : ''}\n    ${text}`;
  });
  const used = HEADINGS.map(([context, heading]) =>
    section(heading, groupByFile(uses.filter((use) => use.context === context))),
  );
  const omitted = total.definitions + total.uses - definitions.length - uses.length;
  const notes = [
    omitted > 0 && `${omitted} more left out. Raise the limit, or narrow the search by path or extension.`,
    unparsed > 0 &&
      `The name is so common that ${plural(unparsed, 'file')} went unparsed: definitions there count as uses.`,
    skipped.length > 0 && `Too large or unreadable, so not searched: ${skipped.join(', ')}`,
  ];
  return joinParagraphs([summary, section('Definitions', defined), ...used, joinLines(notes)]);
}

function section(heading: string, rows: string[]): string {
  return rows.length > 0 ? [heading, ...rows].join('\n') : '';
}

function groupByFile(uses: References['uses']): string[] {
  return uses.flatMap(({ path, line, text }, index) => [
    ...(path === uses[index - 1]?.path ? [] : [`  ${path}`]),
    `    ${line}: ${text}`,
  ]);
}
