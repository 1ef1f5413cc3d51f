import { readFileSync } from 'node:fs';
import { posix } from 'node:path';
import { type FrontMatter, listField, parseFrontMatter, textField, updateFrontMatter } from '../../markdown/index.ts';
import { createStoreFile, type Project, storePath, withLock, writeStoreFile } from '../../project/index.ts';
import {
  decodeText,
  encodeAsSaved,
  newlineOf,
  normalizeNewlines,
  removeFile,
  UserError,
  unique,
} from '../../util/index.ts';
import { aliasOf, type Catalog, isKeptPrivate } from '../catalog/catalog.ts';
import { withCatalog } from '../catalog/open.ts';
import { selectRecord } from '../catalog/select.ts';
import { type Rule, ruleIn } from '../rules/rule.ts';
import { type MemoryDocument, parseDocument } from '../store/document.ts';
import type { Place } from '../store/layout.ts';
import { shownPath } from '../store/scan.ts';
import { cleanFiles, cleanLine, cleanList, cleanRule, cleanText } from './fields.ts';
import { joinTitle } from './format.ts';
import { type ShownRecord, toShown } from './show.ts';
import { checkImportance, checkType, folderOf, isDurable, RECORD_TYPES } from './types.ts';

/** Lists are added to. What is left out stays as it is. */
export interface RecordChanges extends Partial<Rule> {
  title?: string;
  text?: string;
  type?: string;
  importance?: number;
  tags?: string[];
  removeTags?: string[];
  files?: string[];
  facts?: string[];
  supersedes?: string[];
  /** Records that only seem to contradict this one. */
  holdsWith?: string[];
}

/**
 * What a record in this place writes under `supersedes`. An id holds words of its title, so a file that may be committed
 * has an alias for a private record's, and none has a proposal's.
 */
export function supersededIds(
  project: Project,
  catalog: Catalog,
  selectors: string[],
  from: Place = 'shared',
): string[] {
  return selectors.flatMap((selector) => {
    const { summary } = selectRecord(project, catalog, selector);
    const { id, place } = summary;
    if (isKeptPrivate(summary) && (from === 'shared' || from === 'inbox')) return aliasOf(id);
    if (place !== 'inbox') return id;
    project.host.warn(
      `${id} is only a proposal, so nothing supersedes it. To drop it: mixai memory review --reject ${id}`,
    );
    return [];
  });
}

function changedFields(project: Project, { data, facts }: MemoryDocument, changes: RecordChanges): FrontMatter {
  const fields: FrontMatter = {};
  if (changes.type !== undefined) fields.type = checkType(changes.type, RECORD_TYPES);
  if (changes.importance !== undefined) fields.importance = checkImportance(changes.importance);
  if (changes.files?.length)
    fields.files = unique([...listField(data, 'files'), ...cleanFiles(project, changes.files)]);
  if (changes.facts?.length) fields.facts = cleanList(project, [...facts, ...changes.facts]);
  if (changes.supersedes?.length) fields.supersedes = unique([...listField(data, 'supersedes'), ...changes.supersedes]);
  if (changes.holdsWith?.length) fields.holds_with = unique([...listField(data, 'holds_with'), ...changes.holdsWith]);
  const [rule, given] = [ruleIn(data), cleanRule(project, changes)];
  for (const key of ['applies', 'except', 'forbid'] as const) {
    // A `!GLOB` under `applies` is read as an exception, and must be kept as one when that list is rewritten.
    const keepsExceptions = key === 'except' && given.applies.length > 0 && rule?.except.length;
    if (given[key].length > 0 || keepsExceptions) fields[key] = unique([...(rule?.[key] ?? []), ...given[key]]);
  }
  if (fields.except && !ruleIn({ ...data, ...fields }))
    throw new UserError('There is an exception, but no rule.', 'Say where the record applies, or what it forbids.');
  if (changes.tags?.length || changes.removeTags?.length) {
    const removed = (changes.removeTags ?? []).map((tag) => tag.toLowerCase());
    const tags = cleanList(project, [...listField(data, 'tags'), ...(changes.tags ?? [])]);
    fields.tags = tags.filter((tag) => !removed.includes(tag.toLowerCase()));
    if (removed.includes('pinned')) fields.pinned = undefined;
  }
  return fields;
}

/** The file with another title or text, and its front matter as it was. */
function withWords(project: Project, source: string, document: MemoryDocument, changes: RecordChanges): string {
  if (changes.title === undefined && changes.text === undefined) return source;
  const title = cleanLine(project, changes.title);
  const body = changes.text === undefined ? document.body : cleanText(project, changes.text);
  if (changes.title !== undefined && !title) throw new UserError('The title is empty.', 'Give some words for it.');
  if (changes.text !== undefined && !body)
    throw new UserError('The text is empty.', 'To remove a record, use "mixai memory forget".');
  const hasTitleKey = textField(document.data, 'title') !== undefined;
  const newTitle = title ?? (document.titled ? document.title : undefined);
  const { content, titleKey } = hasTitleKey ? { content: `${body}\n`, titleKey: newTitle } : joinTitle(body, newTitle);
  const text = normalizeNewlines(source);
  const frontMatter = text.slice(0, text.length - parseFrontMatter(text).body.length) || '---\n---\n';
  const joined = updateFrontMatter(`${frontMatter.trimEnd()}\n${content}`, { title: titleKey });
  const result = joined.replace(/^---\n---\n(?=# )/, '');
  return result.replaceAll('\n', newlineOf(source));
}

/** The file with other front matter. The body keeps every byte, even where its line endings are mixed. */
function withFields(source: string, fields: FrontMatter): string {
  const lines = source.split(/(?<=\n|\r(?!\n))/);
  const head = lines.splice(0, parseFrontMatter(normalizeNewlines(source)).bodyLine - 1).join('');
  const updated = updateFrontMatter(normalizeNewlines(head), fields).replace(/\n+$/, '\n');
  return updated.replaceAll('\n', newlineOf(head || source)) + lines.join('');
}

/** Where a record belongs once it has this type. */
function fileFor(file: string, was: string, type: string): string {
  if (isDurable(was) === isDurable(type)) return file;
  return file.replace(/^(local\/(?:personal\/)?)?(?:decisions|notes)\//, `$1${folderOf(type)}/`);
}

function rewrite(project: Project, file: string, changes: RecordChanges): MemoryDocument {
  const saved = readFileSync(storePath(project, file));
  const source = decodeText(saved);
  const before = parseDocument(file, source);
  const { id, type } = before.summary;
  if (changes.text !== undefined && isDurable(type)) {
    throw new UserError(
      `A ${type} is superseded, not overwritten.`,
      `Run: mixai remember "…" --type ${type} --supersedes ${id}\nFor a slip, open ${shownPath(project, file)} in an editor.`,
    );
  }
  const fields = changedFields(project, before, changes);
  const worded = withWords(project, source, before, changes);
  const text = Object.keys(fields).length > 0 ? withFields(worded, fields) : worded;
  const target = fileFor(file, type, String(fields.type ?? type));
  const after = parseDocument(target, text);
  const bytes = encodeAsSaved(shownPath(project, file), saved, text);
  if (target === file) {
    if (text !== source) writeStoreFile(project, file, bytes);
  } else if (createStoreFile(project, target, bytes)) removeFile(storePath(project, file));
  else
    throw new UserError(`${posix.dirname(target)}/ already has a record named ${id}.`, 'Rename one of the two files.');
  return after;
}

/** Changes a record in place. Its id, other keys, comments, encoding and line endings stay. */
export async function editRecord(project: Project, selector: string, changes: RecordChanges): Promise<ShownRecord> {
  const catalog = withCatalog(project, (opened) => opened);
  const { summary } = selectRecord(project, catalog, selector);
  if (Object.values(changes).every((value) => value === undefined)) {
    throw new UserError(
      'There is nothing to change.',
      `Give a title or a tag, or open ${shownPath(project, summary.file)} in an editor.`,
    );
  }
  const supersedes = changes.supersedes && supersededIds(project, catalog, changes.supersedes, summary.place);
  const circular = [summary.id, catalog.supersededBy(summary) ?? []].flat().flatMap((id) => [id, aliasOf(id)]);
  if (supersedes?.some((id) => circular.includes(id))) {
    throw new UserError(
      'A record cannot supersede itself or its own successor.',
      'Save a new record that supersedes the current one.',
    );
  }
  const holdsWith = changes.holdsWith?.map((other) => selectRecord(project, catalog, other).summary);
  const hidden = holdsWith?.find(({ place }) => place !== 'shared' && summary.place === 'shared');
  if (hidden) {
    throw new UserError(
      `${hidden.id} is private, so a shared record must not name it.`,
      `Run: mixai memory edit ${hidden.id} --holds-with ${summary.id}`,
    );
  }
  const ids = { supersedes, holdsWith: holdsWith?.map(({ id }) => id) };
  return withLock(project, 'edit', () =>
    toShown(project, catalog, rewrite(project, summary.file, { ...changes, ...ids })),
  );
}
