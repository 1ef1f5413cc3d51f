import { applyPlan, type Plan, planBytes, planText } from '../../edits/index.ts';
import { updateFrontMatter } from '../../markdown/index.ts';
import { ensureStore, type Project, readStoreFile, storePath } from '../../project/index.ts';
import { plural, readBytes, UserError, unique } from '../../util/index.ts';
import { byDate, type Catalog, type Entry } from '../catalog/catalog.ts';
import { withRecords } from '../catalog/open.ts';
import { selectRecord } from '../catalog/select.ts';
import { shownPath } from '../store/scan.ts';
import { forgetRecords, planForgetting } from './forget.ts';
import { opensWithTitle } from './format.ts';
import { BY_USER, conversationOf, isHandoffId } from './inbox.ts';
import { mayHoldCredential } from './propose.ts';
import { type Listing, type MemoryRecord, readRecords, toListing } from './read.ts';
import { saveRecord } from './save.ts';
import { folderOf } from './types.ts';

export interface Review {
  accepted: Listing[];
  rejected: Listing[];
  /** The proposals that are still waiting, oldest first. */
  inbox: MemoryRecord[];
}

/** Ids, or unique starts or ends of ids. */
export interface Verdicts {
  /** The proposals to accept for the team. */
  accept?: string[];
  /** The proposals to accept for this machine only. */
  acceptLocally?: string[];
  reject?: string[];
}

type Audience = 'shared' | 'local';

const isSuspect = ({ title, body, facts, questions, tags, files }: MemoryRecord): boolean =>
  mayHoldCredential({ title, text: body, facts, questions, tags, files });

function waiting(project: Project, catalog: Catalog): MemoryRecord[] {
  const entries = catalog.records().filter(({ summary }) => summary.place === 'inbox');
  entries.sort((a, b) => byDate(a.summary, b.summary));
  return readRecords(project, catalog, entries);
}

function selectWaiting(project: Project, catalog: Catalog, selectors: string[]): Entry[] {
  const entries = unique(selectors.map((selector) => selectRecord(project, catalog, selector)));
  const stray = entries.find(({ summary }) => summary.place !== 'inbox');
  if (!stray) return entries;
  throw new UserError(`${stray.summary.id} is not in the inbox.`, 'Run "mixai memory review" for what is.');
}

/** Moves a proposal out of the inbox. It keeps its id, and any edit made to it. */
function planAcceptance(
  project: Project,
  catalog: Catalog,
  { summary }: Entry,
  place: Audience,
): { record: Listing; plan: Plan } {
  const file = `${place === 'local' ? 'local/' : ''}${folderOf(summary.type)}/${summary.id}.md`;
  const [from, to] = [storePath(project, summary.file), storePath(project, file)];
  if (readBytes(to))
    throw new UserError(
      `${shownPath(project, file)} already exists.`,
      `Rename or reject ${shownPath(project, summary.file)}.`,
    );
  // A handoff's id holds words of its conversation that were not accepted.
  const written =
    place === 'shared' && isHandoffId(summary.source)
      ? planText(project, to, () =>
          updateFrontMatter(readStoreFile(project, summary.file) ?? '', { source: 'handoff' }),
        )
      : planBytes(project, to, readBytes(from));
  return {
    record: toListing(project, catalog, { ...summary, file, place }),
    plan: [...written, ...planBytes(project, from, undefined)],
  };
}

function reject(project: Project, ids: string[]): Listing[] {
  return ids.length > 0 ? forgetRecords(project, planForgetting(project, ids)).forgotten : [];
}

/** Accepts and rejects proposals, and lists the rest. A rejected one is forgotten, so it is not proposed again. */
export function reviewInbox(project: Project, verdicts: Verdicts = {}): Review {
  const { acceptances, refused, suspects } = withRecords(project, (catalog) => {
    const select = (selectors: string[] = []): Entry[] => selectWaiting(project, catalog, selectors);
    const shared = select(verdicts.accept);
    const local = select(verdicts.acceptLocally);
    const unwanted = select(verdicts.reject);
    const both = [...shared, ...local].find((entry) => unwanted.includes(entry));
    if (both) throw new UserError(`${both.summary.id} cannot be both accepted and rejected.`, 'Name it once.');
    return {
      acceptances: [
        ...shared.map((entry) => planAcceptance(project, catalog, entry, 'shared')),
        ...local.map((entry) => planAcceptance(project, catalog, entry, 'local')),
      ],
      refused: unwanted.map(({ summary }) => summary.id),
      suspects: readRecords(project, catalog, shared).filter(isSuspect),
    };
  });
  if (verdicts.accept?.length) ensureStore(project);
  const edits = acceptances.flatMap(({ plan }) => plan);
  applyPlan(project, edits);
  for (const { id } of suspects)
    project.host.warn(`${id} looks as if it holds a credential. Read it before you commit it.`);
  return {
    accepted: acceptances.map(({ record }) => record),
    rejected: reject(project, refused),
    inbox: withRecords(project, (catalog) => waiting(project, catalog)),
  };
}

/** Accepts a proposal with new wording. It makes a new record, so that the file name keeps none of the old words. */
export async function rewordProposal(
  project: Project,
  selector: string,
  text: string,
  place: Audience,
): Promise<Listing> {
  const [proposal] = withRecords(project, (catalog) =>
    readRecords(project, catalog, selectWaiting(project, catalog, [selector])),
  );
  if (!proposal)
    throw new UserError(`${selector} has just left the inbox.`, 'Run "mixai memory review" for what is there.');
  const { type, tags, files, supersedes, importance, rule } = proposal;
  const { id } = await saveRecord(project, { text, type, tags, files, supersedes, importance, ...rule, place });
  // If the same words were saved, saving has already removed the proposal from the inbox.
  if (withRecords(project, (catalog) => waiting(project, catalog)).some((one) => one.id === proposal.id))
    reject(project, [proposal.id]);
  return withRecords(project, (catalog) => toListing(project, catalog, selectRecord(project, catalog, id).summary));
}

/** All that a proposal says, as one text. */
export function wordsOf({ title, body, facts }: MemoryRecord): string {
  const text = opensWithTitle(body, title) ? body : `${title}\n${body}`;
  return [text.trim(), ...facts.map((fact) => `- ${fact}`)].join('\n');
}

function provenanceOf({ by, source, date, conversation: key }: MemoryRecord): string {
  const conversation = conversationOf(key ?? source);
  const where = conversation
    ? `in ${conversation.agent} conversation ${conversation.session}`
    : source && `in ${isHandoffId(source) ? 'handoff ' : ''}${source}`;
  const who = by && `by ${by === BY_USER ? 'the user' : by}`;
  return [source ? 'Said' : 'Saved', who, date && `on ${date.slice(0, 10)}`, where].filter(Boolean).join(' ');
}

export function renderProposal(proposal: MemoryRecord): string {
  const { id, type, supersedes } = proposal;
  const lines = [
    `${provenanceOf(proposal)}:`,
    wordsOf(proposal),
    ...(proposal.questions ?? []).map((question) => `Answers: ${question}`),
    ...(supersedes.length > 0 ? [`It would replace ${supersedes.join(', ')}.`] : []),
    ...(isSuspect(proposal) ? ['This looks as if it holds a credential. Reword it before you share it.'] : []),
  ];
  return `${id}  (${type})\n${lines.join('\n').replace(/^(?=.)/gm, '  ')}`;
}

export function renderReview({ accepted, rejected, inbox }: Review): string {
  const outcomes = [
    ...accepted.map(({ path, place }) => `Accepted ${path}${place === 'local' ? ', for this machine only' : ''}`),
    ...rejected.map(({ id }) => `Rejected ${id}`),
    ...(rejected.length > 0 ? ['To bring back what was rejected: mixai memory forget --undo'] : []),
  ];
  const rest =
    inbox.length === 0
      ? 'The inbox is empty.'
      : `The inbox has ${plural(inbox.length, 'proposal')}. To decide: mixai memory review --accept ID, or --reject ID\nWith --accept, --text "…" rewords one, and --local keeps it out of git.`;
  return outcomes.length > 0 ? [...outcomes, rest].join('\n') : [...inbox.map(renderProposal), rest].join('\n\n');
}
