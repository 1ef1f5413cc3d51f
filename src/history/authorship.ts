import { type BlamedLine, previousChange } from '../git/index.ts';
import type { Project } from '../project/index.ts';
import { memoize } from '../util/index.ts';
import { lineHash, MORE_LINES } from './condense.ts';
import type { EditingConversation } from './edits.ts';

export type Edit = EditingConversation['edits'][number];

/** `wrote` is based on the edit's text and time. `likely` is based on time alone, or on text that is not unique. */
export type Certainty = 'wrote' | 'likely';

/** An edit is logged a little after it is made, and an agent may commit right after the edit. */
const CLOCK_SLACK_MS = 5000;
const NEIGHBOURS = [-1, 1, -2, 2];

const timeOf = ({ at }: Edit): number => Date.parse(at ?? '');

/** Finds the edit that put a line of a file there. `edits` are all those of that file, and lines count from 0. */
export function authorFinder(
  project: Project,
  text: string,
  blamed: BlamedLine[],
  edits: Edit[],
): (line: number) => [Edit, Certainty] | undefined {
  const hashes = text.split('\n').map(lineHash);
  const inOrder = edits.toSorted((a, b) => timeOf(a) - timeOf(b) || 0);
  const windowStart = memoize((key: string) => previousChange(project, JSON.parse(key)));
  return (line) => {
    const origin = blamed[line];
    // An edit after the commit only repeated the line, as the rewrite of a whole file does.
    const early = inOrder.filter((edit) => !origin?.commit || !(timeOf(edit) > origin.time + CLOCK_SLACK_MS));
    if (early.length === 0) return undefined;
    const since = origin ? windowStart(JSON.stringify(origin.commit ? origin : { path: origin.path })) : 0;
    const inWindow = early.filter((edit) => timeOf(edit) > since);
    // A squashed branch's edits may be older than the file's previous commit.
    const writerOf = (hash: string | undefined): Edit | undefined => {
      const has = ({ lines }: Edit): boolean => hash !== undefined && lines?.includes(hash) === true;
      return inWindow.find(has) ?? early.findLast(has);
    };
    const isUnique = (at: number): boolean => hashes.indexOf(hashes[at]) === hashes.lastIndexOf(hashes[at]);
    const writer = writerOf(hashes[line]);
    if (writer && isUnique(line)) return [writer, 'wrote'];
    const [neighbour] = NEIGHBOURS.map((step) => line + step)
      .filter((at) => blamed[at]?.commit === origin?.commit && isUnique(at))
      .flatMap((at) => writerOf(hashes[at]) ?? []);
    const guess =
      neighbour ?? writer ?? inWindow.findLast(({ lines = [] }) => lines.length === 0 || lines.includes(MORE_LINES));
    return guess && [guess, 'likely'];
  };
}
