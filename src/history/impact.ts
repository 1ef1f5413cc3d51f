import { posix } from 'node:path';
import { findAgent } from '../agents/index.ts';
import { CodeView, definitionsAt, Lines, parseAnchor } from '../code/index.ts';
import { blame } from '../git/index.ts';
import { findImpact, type Impact, renderImpact } from '../memory/index.ts';
import type { Project } from '../project/index.ts';
import { clip, oneLine, plural, relativePath, UserError } from '../util/index.ts';
import { sentencesOf, substanceOf, weightOf } from '../wording/index.ts';
import { authorFinder, type Certainty, type Edit } from './authorship.ts';
import { conversationsEditing, type EditingConversation } from './edits.ts';

/** A conversation that edited the code. */
export interface ConversationBehind {
  /** For `memory show`, which opens the edit with the turns around it. */
  id: string;
  agent: string;
  session: string;
  date: string;
  branch?: string;
  /** Set when a line or a definition was asked about. `file` means that the file was edited, but not that part. */
  match?: Certainty | 'file';
  request?: string;
  explanation?: string;
}

export interface ImpactWithHistory extends Impact {
  conversations: ConversationBehind[];
  conversationsOmitted: number;
}

const DEFAULT_LIMIT = 5;
const MAX_CONVERSATIONS_READ = 200;
const QUOTE_CHARS = 280;
/** `PATH:12`, with a column or an end as compilers and editors give them, or GitHub's `PATH#L12`. */
const WITH_LINE = /^(.+?)(?::|#L)(\d+)(?::\d+|-L?(\d+))?:?$/;
const CERTAINTIES = ['wrote', 'likely', 'file'];

/** The user's last substantial request before the edit. A bare "yes" does not say what the edit was for. */
function requestBefore({ passages }: EditingConversation, { passage }: Edit): string | undefined {
  const asked = passages.slice(0, passage + 1).filter(({ role }) => role === 'user');
  const { step } = asked.findLast(({ text }) => !substanceOf(text).isBare) ?? asked.at(-1) ?? {};
  const opening = asked.find((one) => one.step === step);
  return opening && clip(oneLine(opening.text), QUOTE_CHARS);
}

/** What the agent said in that turn, from the sentence that best explains code with these names. */
function explanationOf({ passages }: EditingConversation, { passage }: Edit, names: string[]): string | undefined {
  const start = passages.findLastIndex(({ role }, index) => role === 'user' && index <= passage);
  const end = passages.findIndex(({ role }, index) => role === 'user' && index > passage);
  const quotes = passages.slice(start + 1, end < 0 ? undefined : end).flatMap(({ role, text }, index) => {
    const sentences = role === 'agent' ? sentencesOf(text).map((sentence) => sentence.text) : [];
    const nearness = 1 + 1 / (1 + Math.abs(start + 1 + index - passage));
    return sentences.map((sentence, place) => {
      const named = names.filter((name) => sentence.includes(name)).length;
      const announces = /:\W*$/.test(sentence) ? 0.3 : 1;
      const score = weightOf(sentence, false) * (1 + Math.min(2, named)) * nearness * announces;
      return { score, text: sentences.slice(place).join(' ') };
    });
  });
  const [best] = quotes.sort((a, b) => b.score - a.score);
  return best && clip(oneLine(best.text), QUOTE_CHARS);
}

/** The lines asked about, counted from 0. Undefined when it is the whole file. */
async function linesAsked(view: CodeView, target: string, range: number[]): Promise<number[] | undefined> {
  const place = parseAnchor(target);
  const lines = new Lines(view.read(place.path) ?? '');
  const [symbol] = place.symbol ? await definitionsAt(view, place) : [];
  const [first, last = first] = symbol ? [lines.lineAt(symbol.start), lines.lineAt(symbol.end - 1)] : range;
  if (first === undefined || last === undefined) return undefined;
  if (first < 1 || first > lines.count || last < first) {
    const length = view.read(place.path) === undefined ? 'is no text file here' : `has ${plural(lines.count, 'line')}`;
    throw new UserError(`${place.path} ${length}.`, 'Check the line, or give the path alone.');
  }
  return Array.from({ length: Math.min(last, lines.count) - first + 1 }, (_, index) => first - 1 + index);
}

async function conversationsBehind(
  project: Project,
  target: string,
  range: number[],
  seconds?: number,
): Promise<ConversationBehind[]> {
  const view = new CodeView(project);
  const { path } = parseAnchor(target);
  const text = view.read(path);
  const lines = await linesAsked(view, target, range);
  const blamed = text === undefined ? [] : blame(project, path);
  const folder = relativePath(project.repository?.root ?? project.root, project.root);
  const names = new Set([path, ...blamed.map((line) => posix.relative(`/${folder}`, `/${line.path}`))]);
  const matches = (edited: string): boolean => names.has(edited) || path === '.' || edited.startsWith(`${path}/`);
  const found = await conversationsEditing(project, matches, { limit: MAX_CONVERSATIONS_READ, seconds });
  const allEdits = found.flatMap(({ edits }) => edits);
  const authors = lines?.map(authorFinder(project, text ?? '', blamed, allEdits)).filter((one) => one !== undefined);
  const allLines = text?.split('\n') ?? [];
  const code = lines?.map((line) => allLines[line]).join('\n') ?? '';
  const identifiers = new Set(code.match(/\b\w*(?:[a-z][A-Z]|\w_\w)\w*/g));
  const described = found.flatMap((conversation): ConversationBehind[] => {
    const { id, agent, session, branch, updatedAt, edits } = conversation;
    const own = authors?.filter(([edit]) => edits.includes(edit)) ?? [];
    const [edit = edits.at(-1), certainty] = own.find(([, one]) => one === 'wrote') ?? own[0] ?? [];
    if (!edit) return [];
    const explanation = explanationOf(conversation, edit, [edit.path.split('/').at(-1) ?? '', ...identifiers]);
    const [date, request] = [edit.at ?? updatedAt, requestBefore(conversation, edit)];
    const match = lines && (certainty ?? 'file');
    return [{ id: `${id}#${edit.passage + 1}`, agent, session, date, branch, match, request, explanation }];
  });
  const rank = ({ match = 'file' }: ConversationBehind): number => CERTAINTIES.indexOf(match);
  return described.sort((a, b) => rank(a) - rank(b) || b.date.localeCompare(a.date));
}

/** What memory says of some code, and the conversations that edited it. `seconds` bounds reading new ones. */
export async function impact(
  project: Project,
  { target: given, limit, seconds }: { target: string; limit?: number; seconds?: number },
): Promise<ImpactWithHistory> {
  const [, file, ...ends] = WITH_LINE.exec(given.trim()) ?? [];
  const range = ends.flatMap((end) => (end ? Number(end) : []));
  const known = await findImpact(project, { target: file ?? given, limit });
  const all = await conversationsBehind(project, known.target, range, seconds);
  const conversations = all.slice(0, limit ?? DEFAULT_LIMIT);
  return { ...known, conversations, conversationsOmitted: all.length - conversations.length };
}

const MATCH_LABELS = {
  wrote: 'wrote this code',
  likely: 'likely wrote this code, but its edit does not prove it',
  file: 'edited the file, with no match for this code',
};

export function renderImpactWithHistory({ conversations, conversationsOmitted, ...known }: ImpactWithHistory): string {
  if (conversations.length === 0) return renderImpact(known);
  const entries = conversations.map(({ id, agent, date, branch, match, request, explanation }) => {
    const name = findAgent(agent)?.name ?? agent;
    const about = [name, date.slice(0, 10), branch && `on ${branch}`, match && MATCH_LABELS[match]].filter(Boolean);
    const quotes = [request && `User: ${request}`, explanation && `${name}: ${explanation}`].filter(Boolean);
    return [`${id}  (${about.join(', ')})`, ...quotes].join('\n  ');
  });
  const more = conversationsOmitted > 0 ? [`${conversationsOmitted} more did not fit the limit.`] : [];
  return [renderImpact(known), '', 'Conversations that edited it (not reviewed):', ...entries, ...more].join('\n');
}
