import { basename, dirname, join } from 'node:path';
import { type Host, realPath } from '../../util/index.ts';
import type { Conversation, EmitEvent } from '../conversation.ts';
import { subagentEdits } from '../reading/calls.ts';
import { asString, type Json, readObject, stringOf } from '../reading/json.ts';
import { readLines, readObjects } from '../reading/lines.ts';
import { newestFirst } from '../reading/newest.ts';
import { SkippedRecords, skipIfUnreadable } from '../reading/skipped.ts';
import { ownFile } from '../reading/turns.ts';
import { markAncestors, type RowLinks, readLinks } from './chain.ts';
import { RowReader } from './rows.ts';
import { claudeHome, projectsFolder, transcriptsIn } from './store.ts';
import { asKnownRow, BOOKKEEPING_ROW, CONVERSATION_ROWS, toolResultsOf } from './user-rows.ts';

const FORK_ORIGINS_TRIED = 30;
const MAX_PLANNING_TRANSCRIPTS = 3;

export async function read(host: Host, { path }: Conversation, emit: EmitEvent): Promise<void> {
  readTranscript(host, path, emit, []);
}

/** A plan that is carried out in a fresh conversation was made in another, under the rules that the user gave there. */
function readPlanning(host: Host, named: string, emit: EmitEvent, later: string[]): void {
  const path = ownFile(projectsFolder(host), named);
  if (!path?.endsWith('.jsonl') || later.includes(path) || later.length > MAX_PLANNING_TRANSCRIPTS) return;
  skipIfUnreadable(host, path, () => readTranscript(host, path, emit, later));
}

/** `later` are the transcripts that go on from this one. */
function readTranscript(host: Host, path: string, emit: EmitEvent, later: string[]): void {
  const id = basename(path, '.jsonl');
  const thread = new RowReader(
    emit,
    (task) => taskSubject(host, id, task),
    (planning, until) => {
      // The planning conversation may have been resumed for something else since.
      const emitIfEarlier: EmitEvent = (event) => (event.at && until && event.at > until ? undefined : emit(event));
      readPlanning(host, planning, emitIfEarlier, [...later, realPath(path)]);
    },
  );
  const subagents = new RowReader((event) => subagentEdits(event).forEach(emit));
  const links = readLinks(path);
  const origin = links.openingCompaction && findForkOrigin(host, path, links.openingCompaction);
  if (origin)
    readThread(host, origin.path, { ...origin.links, lineCount: origin.leaf - 1 }, origin.leaf, thread, subagents);
  readThread(host, path, links, links.lineCount, thread, subagents);
  thread.finish();
  for (const file of transcriptsIn(join(dirname(path), id, 'subagents'))) {
    skipIfUnreadable(host, file, () => {
      for (const row of readObjects(file)) subagents.read(row);
    });
  }
}

/**
 * Reads every row but the rewound ones. Being off the chain is not enough to be rewound:
 * the calls and results of parallel tools hang off it too. A rewound branch starts with a prompt.
 */
function readThread(
  host: Host,
  path: string,
  links: RowLinks,
  leaf: number,
  thread: RowReader,
  subagents: RowReader,
): void {
  const onChain = markAncestors(links, leaf);
  const rewound = new Set<unknown>();
  const skipped = new SkippedRecords(host, path);
  let lineNumber = 0;
  for (const line of readLines(path)) {
    if (++lineNumber > links.lineCount) break;
    // These copies of the request are most of a transcript's bytes.
    if (line.startsWith('{"type":"api-request') && line.endsWith('}')) continue;
    const record = skipped.parse(line, lineNumber);
    if (!record) continue;
    const row = asKnownRow(record) ?? record;
    if (row !== record) skipped.tookPlainMessage();
    if (!CONVERSATION_ROWS.has(row.type) && !BOOKKEEPING_ROW.test(stringOf(row.type))) skipped.unknown(row.type);
    if (row.isSidechain) subagents.read(row);
    else if (
      row.uuid &&
      !onChain[lineNumber] &&
      (isPrompt(row) || rewound.has(row.parentUuid ?? row.logicalParentUuid))
    ) {
      rewound.add(row.uuid);
    } else thread.read(row);
  }
  skipped.report(thread.emit);
}

function isPrompt(row: Json): boolean {
  return row.type === 'user' && !row.isMeta && !row.isCompactSummary && toolResultsOf(row).length === 0;
}

/** A fork copies rows only from the last compaction on. The earlier ones are in the file that has its first row. */
function findForkOrigin(
  host: Host,
  forkPath: string,
  firstRowId: string,
): { path: string; links: RowLinks; leaf: number } | undefined {
  const candidates = newestFirst(transcriptsIn(dirname(forkPath))).filter((path) => path !== forkPath);
  for (const path of candidates.slice(0, FORK_ORIGINS_TRIED)) {
    const links = skipIfUnreadable(host, path, () => readLinks(path));
    const leaf = links?.rowsById.get(firstRowId) ?? -1;
    if (links && leaf > (links.firstRow ?? 0)) return { path, links, leaf };
  }
  return undefined;
}

function taskSubject(host: Host, session: string, task: string): string | undefined {
  if (!/^\w+$/.test(task)) return undefined;
  return asString(readObject(join(claudeHome(host), 'tasks', session, `${task}.json`))?.subject);
}
