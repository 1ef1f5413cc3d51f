import { asString, type Json, parseObject } from '../reading/json.ts';
import { readLines } from '../reading/lines.ts';

const NO_PARENT = 0;
/** A reply or a tool result. These never start a branch, and are most of a transcript, so they are not parsed. */
const FOLLOWS_ON =
  /^\{"parentUuid":"[\w-]+","isSidechain":false,.{0,200}?(?:"role":"assistant"|"role":"user","content":\[\{"(?:tool_use_id"|type":"tool_result"))/;

/** The parent links between the rows of a transcript's main thread. A row is identified by its line number. */
export interface RowLinks {
  /** The parent of each row that does not follow on from the row before it. */
  jumps: Map<number, number>;
  /** The rows after which a branch could start, by id. */
  rowsById: Map<string, number>;
  firstRow?: number;
  /** The lines that were there when it was read; the agent may still be writing. */
  lineCount: number;
  /** The id of the compaction with which the file opens, as a fork of a compacted conversation does. */
  openingCompaction?: string;
}

const isCompaction = (row: Json): boolean => row.subtype === 'compact_boundary' || row.isCompactSummary === true;

/**
 * The first of two passes over a transcript. A parent is always an earlier row, so nothing can cycle,
 * and a missing one is stepped over, so one damaged line does not cost all that came before.
 */
export function readLinks(path: string): RowLinks {
  const links: RowLinks = { jumps: new Map(), rowsById: new Map(), lineCount: 0 };
  let unparsedLine: string | undefined;
  let isLinked = false;
  let previous = NO_PARENT;
  for (const line of readLines(path, 'latin1')) {
    links.lineCount++;
    if (FOLLOWS_ON.test(line)) {
      unparsedLine = line;
      isLinked = true;
    } else {
      const row = line.startsWith('{"type":"api-request') || !line.includes('"uuid"') ? undefined : parseObject(line);
      if (typeof row?.uuid !== 'string' || row.isSidechain) continue;
      const previousId = unparsedLine && asString(parseObject(unparsedLine)?.uuid);
      if (previousId) links.rowsById.set(previousId, previous);
      unparsedLine = undefined;
      const parentId = asString(row.parentUuid) ?? asString(row.logicalParentUuid);
      isLinked ||= parentId !== undefined;
      // With no parent, the user went back to before the first prompt.
      const startsOver = isLinked && row.parentUuid === null && !isCompaction(row) && row.type !== 'assistant';
      const parent = parentId ? (links.rowsById.get(parentId) ?? previous) : startsOver ? NO_PARENT : previous;
      if (parent !== previous) links.jumps.set(links.lineCount, parent);
      if (previous === NO_PARENT && isCompaction(row)) links.openingCompaction = row.uuid;
      links.rowsById.set(row.uuid, links.lineCount);
    }
    previous = links.lineCount;
    links.firstRow ??= previous;
  }
  return links;
}

/** Marks the lines from which the one at `leaf` descends. */
export function markAncestors({ jumps }: RowLinks, leaf: number): Uint8Array {
  const onChain = new Uint8Array(leaf + 1);
  for (let line = leaf; line > NO_PARENT; line = jumps.get(line) ?? line - 1) onChain[line] = 1;
  return onChain;
}
