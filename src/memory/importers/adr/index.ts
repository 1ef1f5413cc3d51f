import { basename, posix, resolve } from 'node:path';
import { parseChanges, RAW_DIFF } from '../../../git/index.ts';
import { openHistory, type Project, projectPath } from '../../../project/index.ts';
import { isInside, relativePath, UserError } from '../../../util/index.ts';
import type { ImportContents, ImportRequest, IncomingRecord } from '../importer.ts';
import { relink } from '../relink.ts';
import { readSourceText } from '../rows.ts';
import { findAdrFolders, listDocuments } from './find.ts';
import { type Adr, parseAdr } from './parse.ts';
import { isUndecided } from './status.ts';

interface FoundAdr extends Adr {
  /** The path from the project's root. For a file outside the project, it starts with the name of the file's folder. */
  key: string;
  isInProject: boolean;
}

/** Architecture decision records become decisions. The originals stay, and each record cites its own. */
export async function readAdrs({ project, path, skip }: ImportRequest): Promise<ImportContents> {
  const found = await findAdrFolders(path ?? project.root, (path ?? project.root) === project.root, skip);
  // A repository may hold only ADRs, with no folder for them.
  const folders = found.length === 0 && path ? [path] : found;
  const adrs = new Map<string, FoundAdr>();
  for (const folder of folders) {
    if (isInside(project.store, folder)) continue;
    for (const file of await listDocuments(folder, skip)) {
      const isInProject = isInside(project.root, file);
      const key = isInProject ? projectPath(project, file) : relativePath(resolve(folder, '..'), file);
      const adr = readAdr(file);
      if (typeof adr === 'string') skip(key, adr);
      else adrs.set(key, { ...adr, key, isInProject });
    }
  }
  if (adrs.size === 0) {
    throw new UserError(
      `There is no markdown ADR in ${folders.join(', ') || 'the usual folders'}.`,
      'Give the folder that holds them.',
    );
  }
  const all = [...adrs.values()];
  const added = await datesAdded(project, all);
  const predecessors = linkSuccessors(all);
  const records = all.map((adr) => ({
    ...toRecord(adr),
    date: adr.date ?? added.get(adr.key),
    replaces: predecessors.get(adr),
  }));
  const unread = all.filter(({ status }) => status === undefined);
  const [held, accepted] = [unread.filter(isHeld), unread.filter((adr) => !isHeld(adr))];
  const cautions = [
    { reason: 'a status that could not be read, so it waits in the inbox', items: held.map(({ key }) => key) },
    { reason: 'no status found, so it counts as accepted', items: accepted.map(({ key }) => key) },
  ];
  return { from: folders, records, cautions: cautions.filter(({ items }) => items.length > 0) };
}

/** The ADR, or the reason why the file is not imported. */
function readAdr(file: string): Adr | string {
  try {
    return parseAdr(basename(file), readSourceText(file) ?? '');
  } catch (error) {
    if (error instanceof UserError) return error.message.replace(file, 'it');
    throw error;
  }
}

/** A decision that may have been withdrawn waits in the inbox, where no agent is given it. */
const isHeld = ({ status, mayHaveStatus }: Adr): boolean => status === undefined && mayHaveStatus;

function toRecord(adr: FoundAdr): IncomingRecord {
  const { key, title, body, status, tags, facts, isInProject } = adr;
  return {
    key,
    type: 'decision',
    // An agent that sees only the title must not take a proposal for a decision.
    title: isUndecided(status) ? `${title} (${status})` : title,
    text: isInProject ? relink(body, (target) => `../../${posix.join(encodeURI(posix.dirname(key)), target)}`) : body,
    status,
    place: isHeld(adr) ? 'inbox' : undefined,
    files: isInProject ? [key] : [],
    tags: ['adr', ...tags],
    facts,
  };
}

/** For each ADR, the keys of those that it supersedes. Either side may say so, and a mere proposal supersedes nothing. */
function linkSuccessors(all: FoundAdr[]): Map<FoundAdr, string[]> {
  const numberOf = ({ key }: FoundAdr): number => Number(/^(?:adr[-_ ]?)?(\d+)/i.exec(posix.basename(key))?.[1]);
  const stemOf = (path: string): string =>
    posix.basename(path.replaceAll('%20', ' ')).replace(/\.(?:mdx?|markdown)$/i, '');
  const find = (from: FoundAdr, reference: string): FoundAdr[] => {
    const isNumber = /^\d+$/.test(reference);
    const matches = all.filter(
      (adr) => adr !== from && (isNumber ? numberOf(adr) === Number(reference) : stemOf(adr.key) === stemOf(reference)),
    );
    const nearby = matches.filter(({ key }) => posix.dirname(key) === posix.dirname(from.key));
    return [nearby, matches].find(({ length }) => length === 1) ?? [];
  };
  const predecessors = new Map(all.map((adr) => [adr, [] as string[]]));
  for (const adr of all) {
    const isInForce = !isUndecided(adr.status) && !isHeld(adr) && adr.status !== 'rejected';
    for (const old of isInForce ? adr.supersedes.flatMap((each) => find(adr, each)) : []) {
      predecessors.get(adr)?.push(old.key);
      old.status = 'superseded';
    }
    for (const successor of adr.supersededBy.flatMap((each) => find(adr, each)))
      predecessors.get(successor)?.push(adr.key);
  }
  return predecessors;
}

/** When git first saw each ADR that gives no date. */
async function datesAdded(project: Project, adrs: FoundAdr[]): Promise<Map<string, Date>> {
  const undated = adrs.filter(({ date, isInProject }) => !date && isInProject).map(({ key }) => key);
  if (undated.length === 0) return new Map();
  const added = parseChanges((await openHistory(project).log([...RAW_DIFF, '--diff-filter=A'], undated)).output);
  return new Map(added.flatMap(({ path, commit }) => (commit ? [[path, new Date(commit.authoredAt)]] : [])));
}
