import { basename, posix, resolve } from 'node:path';
import { git } from '../../../git/index.ts';
import { type Project, projectPath } from '../../../project/index.ts';
import { isInside, relativePath, UserError } from '../../../util/index.ts';
import type { ImportContents, ImportRequest, IncomingRecord } from '../importer.ts';
import { relink } from '../relink.ts';
import { readSourceText } from '../rows.ts';
import { findAdrFolders, listDocuments } from './find.ts';
import { type Adr, parseAdr } from './parse.ts';

interface Found extends Adr {
  /** The path from the project's root or, for a file outside the project, from the folder above its own. */
  key: string;
  isInProject: boolean;
}

/** Statuses of a decision that nobody has taken yet. */
const UNDECIDED =
  /^(?:propos|draft|pending|open|discuss|review|refine|rfc|wip|tbd|postpone|defer|(?:on|in|under) (?!use|force))/;
const WITHDRAWN = /^(?:withdrawn|revert|revers|obsolete|abandoned|retired|declined|not accepted)/;

/** Architecture decision records become decisions. The originals stay, and each record cites its own. */
export async function readAdrs({ project, path, skip }: ImportRequest): Promise<ImportContents> {
  const found = await findAdrFolders(path ?? project.root, (path ?? project.root) === project.root, skip);
  // A repository can be nothing but ADRs.
  const folders = found.length === 0 && path ? [path] : found;
  const adrs = new Map<string, Found>();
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
  const added = datesAdded(project, all);
  const predecessors = linkSuccessors(all);
  const records = all.map((adr) => ({
    ...toRecord(adr),
    date: adr.date ?? added.get(adr.key),
    replaces: predecessors.get(adr),
  }));
  return { from: folders, records };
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

const isUndecided = ({ status = '' }: Adr): boolean => UNDECIDED.test(status);

function toRecord(adr: Found): IncomingRecord {
  const { key, title, body, status, tags, facts, isInProject } = adr;
  return {
    key,
    type: 'decision',
    // An agent that sees only the title must not take a proposal for a decision.
    title: isUndecided(adr) ? `${title} (${status})` : title,
    text: isInProject ? relink(body, (target) => `../../${posix.join(encodeURI(posix.dirname(key)), target)}`) : body,
    status: WITHDRAWN.test(status ?? '') ? 'deprecated' : status,
    files: isInProject ? [key] : [],
    tags: ['adr', ...tags],
    facts,
  };
}

/** For each ADR, the keys of those that it supersedes. Either side may say so, and a mere proposal supersedes nothing. */
function linkSuccessors(all: Found[]): Map<Found, string[]> {
  const numberOf = ({ key }: Found): number => Number(/^(?:adr[-_ ]?)?(\d+)/i.exec(posix.basename(key))?.[1]);
  const stemOf = (path: string): string =>
    posix.basename(path.replaceAll('%20', ' ')).replace(/\.(?:mdx?|markdown)$/i, '');
  const find = (from: Found, reference: string): Found[] => {
    const isNumber = /^\d+$/.test(reference);
    const matches = all.filter(
      (adr) => adr !== from && (isNumber ? numberOf(adr) === Number(reference) : stemOf(adr.key) === stemOf(reference)),
    );
    const nearby = matches.filter(({ key }) => posix.dirname(key) === posix.dirname(from.key));
    return [nearby, matches].find(({ length }) => length === 1) ?? [];
  };
  const predecessors = new Map(all.map((adr) => [adr, [] as string[]]));
  for (const adr of all) {
    const isInForce = !isUndecided(adr) && adr.status !== 'rejected';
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
function datesAdded(project: Project, adrs: Found[]): Map<string, Date> {
  const undated = adrs.filter(({ date, isInProject }) => !date && isInProject);
  const dates = new Map<string, Date>();
  if (undated.length === 0 || !project.repository) return dates;
  const folders = new Set(undated.map(({ key }) => `:(literal)${posix.dirname(key)}`));
  const options = ['--diff-filter=A', '--no-renames', '--relative', '--name-only', '--format=%x00%aI'];
  for (const commit of git(project, ['log', ...options, '--', ...folders])?.split('\0') ?? []) {
    const [date = '', ...files] = commit.split('\n');
    for (const file of files) dates.set(file, new Date(date));
  }
  return dates;
}
