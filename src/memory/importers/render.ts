import { clip, joinLines, limitList, oneLine, plural } from '../../util/index.ts';
import type { ImportReport } from './run.ts';
import type { ImportedRecord } from './save.ts';

const ROWS_SHOWN = 20;
const ITEMS_SHOWN = 4;
const ITEM_CHARS = 80;

const bounded = (rows: string[], limit: number): string[] =>
  limitList(rows, limit, (count) => `and ${count} more (see --json)`);

function recordRow({ action, type, title, place }: ImportedRecord): string {
  const notes = [action === 'revised' && 'revised', place !== 'shared' && 'kept out of git'].filter(Boolean);
  return `${type.padEnd(16)}  ${clip(title, ITEM_CHARS)}${notes.length > 0 ? ` (${notes.join(', ')})` : ''}`;
}

export function renderImport({ from, dryRun, records, graph, changes, skipped, cautions = [] }: ImportReport): string {
  const written = records.filter(({ action }) => action !== 'known');
  const known = records.length - written.length;
  const gains = [
    plural(written.length, 'record'),
    plural(graph.entities, 'entity', 'entities'),
    plural(graph.observations, 'observation'),
    plural(graph.relations, 'relation'),
    plural(changes.length, 'file'),
  ].filter((count) => !count.startsWith('0 '));
  const rows = [...written.map(recordRow), ...changes.map(({ action, path }) => `${action.padEnd(16)}  ${path}`)];
  const describe = ({ reason, items }: ImportReport['skipped'][number]): string => {
    const clipped = items.map((item) => clip(oneLine(item), ITEM_CHARS));
    return `  ${items.length} × ${reason}\n      ${bounded(clipped, ITEMS_SHOWN).join('; ')}`;
  };
  const origin = bounded(from, ITEMS_SHOWN).join(', ');
  return joinLines([
    gains.length > 0
      ? `${dryRun ? 'Would import' : 'Imported'} from ${origin}: ${gains.join(', ')}`
      : `Nothing new in ${origin}.`,
    ...bounded(rows, ROWS_SHOWN).map((row) => `  ${row}`),
    written.some(({ place }) => place === 'inbox') && 'To accept or reject them: mixai memory review',
    known > 0 && `Already in memory: ${plural(known, 'record')}`,
    ...(cautions.length > 0 ? ['To check:', ...cautions.map(describe)] : []),
    ...(skipped.length > 0 ? ['Left out:', ...skipped.map(describe)] : []),
  ]);
}
