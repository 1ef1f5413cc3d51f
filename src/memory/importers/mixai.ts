import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { type Plan, planText } from '../../edits/index.ts';
import { gitList } from '../../git/index.ts';
import { formatDate, stringifyFrontMatter } from '../../markdown/index.ts';
import { type Project, projectPath, STORE_FOLDER } from '../../project/index.ts';
import { scrub, withoutPrivate } from '../../secrets/index.ts';
import {
  confine,
  groupBy,
  isFolder,
  isInside,
  isObject,
  listFolder,
  newlineOf,
  renderTemplate,
  resolveInside,
  UserError,
} from '../../util/index.ts';
import { slugify } from '../ids.ts';
import { cleanLine } from '../records/fields.ts';
import { deriveTitle } from '../records/format.ts';
import { matchType, RECORD_TYPES } from '../records/types.ts';
import { ARCHIVE } from '../store/layout.ts';
import type { ImportContents, ImportRequest, IncomingRecord, Skip } from './importer.ts';
import { dateOf, type Row, readSourceText, readTables, textOf, typeOfKind, unpack } from './rows.ts';

const DATABASE = 'memory.db';
const CHECKPOINTS = 'checkpoints';

/** The original Mixai CLI, which keeps unredacted checkpoints and a database in a folder named like ours. */
export async function readOriginalMixai({
  project,
  path = project.root,
  skip,
}: ImportRequest): Promise<ImportContents> {
  const given = isFolder(path) ? path : dirname(path);
  const folder = isFolder(path) && isFolder(join(path, STORE_FOLDER)) ? confine(path, STORE_FOLDER) : given;
  const database = isFolder(path) ? confine(folder, DATABASE) : path;
  if (!existsSync(database) && !isFolder(join(folder, CHECKPOINTS))) {
    throw new UserError(
      `There is no ${DATABASE} or ${CHECKPOINTS}/ of the original Mixai CLI in ${folder}.`,
      `Give the ${STORE_FOLDER} folder that it wrote.`,
    );
  }
  return {
    from: [folder],
    records: existsSync(database) ? await readItems(database, skip) : [],
    files: listFolder(confine(folder, CHECKPOINTS)).flatMap(({ name }) => readCheckpoint(project, folder, name, skip)),
    plan: isInside(project.root, folder) && folder !== project.root ? planIgnoring(project, folder) : [],
  };
}

async function readItems(database: string, skip: Skip): Promise<IncomingRecord[]> {
  const { memory_items: items, summaries = [] } = await readTables(database, ['memory_items', 'summaries'], skip);
  if (!items)
    throw new UserError(`${database} has no memory_items table.`, `Give the original Mixai CLI's ${DATABASE}.`);
  return [
    ...toRecords('item', items, (row) => ({
      type: matchType(textOf(row.category), RECORD_TYPES) ?? typeOfKind(row.kind),
      importance: Math.min(10, Math.max(1, Math.round(Number(row.importance)))) || undefined,
    })),
    ...toRecords('summary', summaries, () => ({ type: 'what-changed', tags: ['summary'] })),
  ];
}

function toRecords(kind: string, rows: Row[], ownFields: (row: Row) => Partial<IncomingRecord>): IncomingRecord[] {
  const keyOf = (row: Row): string => `${kind}/${textOf(row.id)}/${textOf(row.created_at)}`;
  const predecessors = groupBy(rows, (row) => row.superseded_by || undefined);
  return rows.map((row) => {
    const isRetired = (textOf(row.status) || 'active') !== 'active';
    return {
      key: keyOf(row),
      replaces: row.id ? predecessors.get(row.id)?.map(keyOf) : undefined,
      text: textOf(row.text),
      status: row.superseded_by || row.status === 'superseded' ? 'superseded' : isRetired ? 'archived' : undefined,
      date: dateOf(row.created_at),
      ...ownFields(row),
    };
  });
}

/** Checkpoints quote conversations at length, so their copies go where search finds them and git does not. */
function readCheckpoint(project: Project, folder: string, name: string, skip: Skip): { path: string; text: string }[] {
  const read = (file: string): string | undefined => {
    const path = isFolder(join(folder, CHECKPOINTS, name)) && resolveInside(folder, join(CHECKPOINTS, name, file));
    return path ? readSourceText(path) : undefined;
  };
  const handoff = read('HANDOFF.md');
  if (handoff === undefined) {
    skip(`${CHECKPOINTS}/${name}`, 'no HANDOFF.md in it');
    return [];
  }
  if (read('WORKSPACE.patch')?.trim()) skip(`${CHECKPOINTS}/${name}`, "a checkpoint's patch, which stays where it is");
  const asEvidence = (text: string): string => scrub(project, withoutPrivate(text));
  const manifest = unpack(read('manifest.json'));
  const field = (group: string, key: string): string | undefined =>
    isObject(manifest) && isObject(manifest[group])
      ? cleanLine(project, asEvidence(textOf(manifest[group][key])))
      : undefined;
  const date = dateOf(name.replace(/T(\d\d)-(\d\d)-(\d\d).*/, 'T$1:$2:$3'));
  const objective = field('summary', 'latestObjective');
  const fields = {
    title: objective && deriveTitle(objective),
    date: date && formatDate(date),
    by: field('source', 'provider'),
    branch: field('workspaceSnapshot', 'branch'),
  };
  const target = `${ARCHIVE}/handoffs/${slugify(name)}`;
  const transcript = read('TRANSCRIPT.md');
  return [
    { path: `${target}/HANDOFF.md`, text: stringifyFrontMatter(fields, asEvidence(handoff)) },
    ...(transcript ? [{ path: `${target}/TRANSCRIPT.md`, text: asEvidence(transcript) }] : []),
  ];
}

/** Adds our ignore rules that the folder lacks. A rule in a parent folder could later be removed to share memory. */
function planIgnoring(project: Project, folder: string): Plan {
  const template = renderTemplate('gitignore');
  const rules = template.split('\n').filter((line) => line.startsWith('/'));
  const pathspecs = rules.map((rule) => `${projectPath(project, folder)}${rule}`);
  const [tracked] = (project.repository && gitList(project, ['ls-files', '-z', '--', ...pathspecs])) || [];
  if (tracked) {
    project.host.warn(
      `Git tracks unredacted files such as ${tracked}, so ignoring has no effect on them. Untrack them with "git rm -r --cached".`,
    );
  }
  return planText(project, join(folder, '.gitignore'), (text) => {
    if (text === undefined) return template;
    const lines = text.split('\n').map((line) => line.trimEnd());
    // A later `!` line can take a rule back.
    const inForce = lines.slice(lines.findLastIndex((line) => line.startsWith('!')) + 1);
    const missing = inForce.includes('*') ? [] : rules.filter((rule) => !inForce.includes(rule));
    if (missing.length === 0) return text;
    const separator = text === '' || text.endsWith('\n') ? [] : [''];
    return text + [...separator, '# Not for git: some of these are not redacted', ...missing, ''].join(newlineOf(text));
  });
}
