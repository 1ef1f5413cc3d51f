import { dateField, parseFrontMatter, stringifyFrontMatter, textField } from '../../markdown/index.ts';
import type { Entity, Relation } from './types.ts';
import { decodeValue, encodeValue, quote } from './values.ts';

/** An observation or a relation, with the lines of its file that hold it, from 0. */
export interface Item<T> {
  value: T;
  start: number;
  end: number;
}

/** One markdown file under `entities/`. Whoever wrote it, every part is optional. */
export interface GraphFile {
  name?: string;
  entityType?: string;
  /** The time, in milliseconds, gives the graph its order. */
  time?: number;
  /** Above 1 for an entity or relation that one call gave more than once. */
  copy: number;
  observations: Item<string>[];
  relations: Item<Relation>[];
}

export interface Damage {
  line: number;
  message: string;
}

const HEADING = /^(#{1,6})\s+(.*)/;
const TYPE_LINE = /^type:(.*)/i;
const BULLET = /^(?:[-*+]|\d{1,9}[.)])(?:\s+|$)/;
/** An indented fence does not count, because a fence inside an item ends with the item. */
const FENCE = /^(?:```|~~~)/;
const ARROW = /\s(?:→|->)\s/;
const CONFLICT_MARKER = /^<{7}(?: |$)/;

function encodeLine(value: string): string {
  return /\n|→|->/.test(value) ? quote(value) : encodeValue(value);
}

/** The file holds only what its folder is named after, so two branches that create it write the same bytes. */
export function formatEntity({ name, entityType }: Entity, copy: number): string {
  const body = `# ${encodeLine(name)}\n\nType: ${encodeLine(entityType)}\n`;
  return stringifyFrontMatter({ copy: copy > 1 ? copy : undefined }, body);
}

export function formatObservations(name: string, observations: string[], date: Date): string {
  const items = observations.map((text) => `- ${encodeValue(text).replace(/\n(?=.)/g, '\n  ')}\n`);
  const body = [`# ${encodeLine(name)}\n`, items.join('')].filter(Boolean).join('\n');
  return stringifyFrontMatter({ date: date.toISOString() }, body);
}

export function formatRelations(relations: Relation[], date: Date, copy: number): string {
  const items = relations.map(
    ({ from, relationType, to }) => `- ${[from, relationType, to].map(encodeLine).join(' → ')}\n`,
  );
  const fields = { date: date.toISOString(), copy: copy > 1 ? copy : undefined };
  return stringifyFrontMatter(fields, `## Relations\n\n${items.join('')}`);
}

interface Block extends Item<string> {
  kind: 'heading' | 'item' | 'paragraph';
}

/** Headings, list items with their indented lines, and paragraphs. */
function splitBlocks(body: string, firstLine: number): Block[] {
  const blocks: Block[] = [];
  let inFence = false;
  for (const [index, written] of body.split('\n').entries()) {
    const line = written.trimEnd();
    if (!line) continue;
    const at = firstLine + index;
    const last = blocks.at(-1);
    const opens = !inFence && (HEADING.test(line) ? 'heading' : BULLET.test(line) && 'item');
    const continues =
      last?.kind === 'item' ? /^\s/.test(line) : last?.kind === 'paragraph' && (inFence || last.end === at);
    if (last && continues && !opens) {
      last.value += '\n'.repeat(at - last.end + 1) + (last.kind === 'item' ? line.replace(/^(?: {1,2}|\t)/, '') : line);
      last.end = at + 1;
    } else {
      blocks.push({
        kind: opens || 'paragraph',
        value: opens ? line.replace(BULLET, '') : line,
        start: at,
        end: at + 1,
      });
    }
    if (FENCE.test(line)) inFence = !inFence;
  }
  return blocks;
}

/** `text` has `\n` line endings. */
export function parseGraphFile(text: string): GraphFile | Damage {
  const conflict = text.split('\n').findIndex((line) => CONFLICT_MARKER.test(line));
  if (conflict >= 0) return { line: conflict + 1, message: 'it has an unresolved merge conflict' };
  const { data, body, bodyLine, problem } = parseFrontMatter(text);
  if (problem) return problem;
  const file: GraphFile = {
    name: textField(data, 'name'),
    entityType: textField(data, 'type') ?? textField(data, 'entitytype'),
    time: dateField(data, 'date')?.getTime(),
    copy: Number(textField(data, 'copy')) || 1,
    observations: [],
    relations: [],
  };
  let inRelations = false;
  for (const { kind, value, ...lines } of splitBlocks(body, bodyLine - 1)) {
    const type =
      kind === 'paragraph' && file.entityType === undefined && !value.includes('\n') && TYPE_LINE.exec(value);
    if (kind === 'heading') {
      const [, marks, title = ''] = HEADING.exec(value) ?? [];
      if (marks === '#') file.name ??= decodeValue(title);
      inRelations = marks !== '#' && /^relations$/i.test(title.trim());
    } else if (type) {
      file.entityType = decodeValue(type[1] ?? '');
    } else if (!inRelations) {
      file.observations.push({ value: decodeValue(value), ...lines });
    } else if (kind === 'item') {
      const [from, relationType, to, surplus] = value.split(ARROW).map(decodeValue);
      if (from === undefined || relationType === undefined || to === undefined || surplus !== undefined) {
        return { line: lines.start + 1, message: 'a relation is written "- from → type → to"' };
      }
      file.relations.push({ value: { from, to, relationType }, ...lines });
    }
  }
  return file;
}
