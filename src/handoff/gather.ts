import type { ConversationEvent } from '../agents/index.ts';
import { latestHandoff, readHandoff, type StoredHandoff, wholeHandoff } from '../memory/index.ts';
import type { Project, StoreFileWriter } from '../project/index.ts';
import { stripControls } from '../util/index.ts';
import { asksToResume } from '../wording/index.ts';
import { parseCarriedWork } from './document/parse.ts';
import { Extractor } from './extract/extractor.ts';
import { TouchedFiles } from './extract/files.ts';
import { ReplayMarks } from './native/marks.ts';
import { OwnNote } from './own-note.ts';
import { findContinuedPrompt, findHandoffPrompt } from './prompt.ts';
import type { TrackedWork, WorkState } from './state.ts';
import { withoutTaskContext } from './task-prompt.ts';
import { hasOutput, hasText, TranscriptLog, withBoundedOutput } from './transcript.ts';
import type { GitState } from './workplace/git-state.ts';

/** Anything that can tell what happened as events: an agent's conversation, or a record of the work kept elsewhere. */
export interface WorkSource {
  /** An agent's id. */
  by: string;
  /** The source's name in the handoff. */
  name: string;
  session?: string;
  /** The folder from which its relative paths start. */
  cwd: string;
  /** The branch of its work, when that is not the one that is checked out. */
  branch?: string;
  /** The opening prompts of the project's other conversations. */
  neighbours?: string[];
  /** Set when the source is a task. */
  tracked?: TrackedWork;
  /** The body of a handoff for the work that the conversation was given at its start, which no stored handoff has. */
  inherited?: string;
  /** The reason why no conversation could be read, if none could. `read` may set it. */
  unread?: string;
  read(emit: (event: ConversationEvent) => void): Promise<void>;
}

export interface GatherContext {
  project: Project;
  workplace: Project;
  git?: GitState;
  transcript: Pick<StoreFileWriter, 'write' | 'length'>;
  /** What the user told mixai itself, which may hold instructions too. */
  asides: string[];
  /** A listener for the conversation's events, without the text that mixai itself added. */
  listen?: (event: ConversationEvent) => void;
}

/** Reads a source once, writing its transcript and working out where the work stands. */
export async function gatherWork(
  source: WorkSource,
  context: GatherContext,
): Promise<{ work: WorkState; sourceChars: number }> {
  const { project, workplace, git, transcript, asides, listen } = context;
  const uncommitted = git?.uncommitted.map(({ path }) => path) ?? [];
  const extractor = new Extractor(source.name, new TouchedFiles(workplace, source.cwd, uncommitted));
  const log = new TranscriptLog(transcript, source.name);
  const ownNote = new OwnNote();
  let sourceChars = 0;

  const carry = (id: string, body: string): boolean => {
    const work = parseCarriedWork(body);
    if (!work) return false;
    extractor.carry(id, work);
    ownNote.forget();
    log.add(`Continued from the handoff ${id}.`);
    return true;
  };
  const carryStored = (handoff: StoredHandoff | undefined): boolean =>
    handoff !== undefined && carry(handoff.id, wholeHandoff(project, handoff));

  /** A prompt may hold only a part of its handoff, so the stored one comes first. */
  const carryPrompt = ({ id, inside }: { id: string; inside: string }): boolean =>
    carryStored(readHandoff(project, id)) || carry(id, inside);

  /** The user's own words in a message. A handoff in it is carried over, not quoted. */
  const ownWords = (text: string): string => {
    const prompt = findHandoffPrompt(text);
    if (prompt) carryPrompt(prompt);
    else if (asksToResume(text) && !extractor.hasRequest) carryStored(latestHandoff(workplace));
    return prompt?.around ?? text;
  };

  const record = (event: ConversationEvent): void => {
    log.add(event);
    listen?.(event);
  };

  const marks = new ReplayMarks();
  await source.read((raw) => {
    sourceChars += hasOutput(raw) ? raw.output.length : hasText(raw) ? raw.text.length : 0;
    const origin = marks.classify(raw);
    if (origin !== 'own') {
      // A replayed message is not read again, because the handoff before it already covers its work.
      if (origin.replays?.kind === 'user') extractor.recall(origin.replays.text);
      if (origin.replays) record(origin.replays);
      return;
    }
    const event =
      raw.kind === 'user'
        ? { ...raw, text: ownWords(withoutTaskContext(stripControls(raw.text))) }
        : withBoundedOutput(raw);
    if (event.kind === 'user' && !event.text.trim()) return;
    extractor.add(ownNote.take(event));
    record(event);
    // An agent that fetched earlier work for itself goes on with that work.
    const fetched = event.kind === 'tool' && event.name.endsWith('continue_task') && findContinuedPrompt(event.output);
    if (fetched) carryPrompt(fetched);
  });
  log.finish();
  // "Continue" and nothing else can only mean the work that was handed over last.
  if (!extractor.hasRequest && !source.tracked) {
    const previous = source.inherited ? undefined : latestHandoff(workplace);
    const earlier = parseCarriedWork(previous ? wholeHandoff(project, previous) : (source.inherited ?? ''));
    if (earlier) extractor.inherit(previous?.id, earlier);
  }
  return { work: { ...extractor.finish(asides, source.tracked), ownNote: ownNote.note }, sourceChars };
}
