import { type Conversation, type ConversationEvent, positionAt, readOn, requireAgent } from '../agents/index.ts';
import { KEPT_FORMAT, type KeptConversation, type KeptHeader, withoutTaskContext } from '../handoff/index.ts';
import { type Project, projectFolders, workplaceOf } from '../project/index.ts';
import { clip, stripControls } from '../util/index.ts';
import { fileState } from './changes.ts';
import { Condenser } from './condense.ts';

const TITLE_CHARS = 600;

/** How many steps of the copy a whole read must leave in place: all, if the file has lost some and gained nothing. */
function stepsToSave({ header, steps }: KeptConversation, path: string, bytes: number, read: Condenser): number {
  const { transcript } = header;
  const hasGrown = transcript.path !== path || bytes > Number.parseInt(transcript.stamp, 10);
  const isDamaged = !hasGrown && path.endsWith('.jsonl') && read.isPartOf(steps);
  return isDamaged ? steps.length : (transcript.savedSteps ?? 0);
}

/** Reads a conversation, from where `earlier` ends if its transcript has only grown. Undefined when it is too long to wait for. */
export async function readConversation(
  project: Project,
  conversation: Conversation,
  earlier: KeptConversation | undefined,
  maxBytes: number,
): Promise<KeptConversation | undefined> {
  const { host } = project;
  const { agent: agentId, id: session, path, cwd, startedIn = cwd, isNotResumable } = conversation;
  const agent = requireAgent(agentId);
  const place = { host, root: workplaceOf(project, cwd).root, roots: projectFolders(project).roots };
  const { stamp, bytes } = fileState(path);
  const from = earlier?.header.transcript.path === path ? earlier.header.transcript.position : undefined;
  const growth = from && (await readOn(host, agent, { session, transcript: path }, from));
  let condenser = new Condenser(place, startedIn, earlier?.steps);
  let position = growth?.position;
  let savedSteps = earlier?.header.transcript.savedSteps;
  for (const event of growth?.steps ?? []) condenser.add(event);
  let steps = growth && condenser.finish();
  // Secrets are masked wherever they recur. They are never stored, so the whole transcript is read each time.
  if (!steps || condenser.hasSecrets) {
    if (bytes > maxBytes) return undefined;
    condenser = new Condenser(place, startedIn);
    const add = (event: ConversationEvent): void => condenser.add(event);
    const transcripts = await agent.transcripts?.();
    await transcripts?.read(host, conversation, add);
    if (earlier && transcripts?.onlyAppends) savedSteps = stepsToSave(earlier, path, bytes, condenser) || undefined;
    if (earlier && savedSteps) condenser.startWith(earlier.steps.slice(0, savedSteps));
    steps = condenser.finish();
    position = stamp && fileState(path).stamp === stamp ? positionAt(path, bytes) : undefined;
  }
  const canReadOn = !condenser.hasSecrets && !steps.some(({ kind }) => kind === 'unknown-format');
  const isTrimmed = earlier?.header.isTrimmed;
  const title = isTrimmed
    ? ''
    : clip(condenser.scrub(stripControls(withoutTaskContext(conversation.title))), TITLE_CHARS);
  const header: KeptHeader = {
    ...{ format: KEPT_FORMAT, agent: agentId, session, title, cwd, branch: conversation.branch?.name },
    ...{ updatedAt: conversation.updatedAt.toISOString(), isNotResumable, isTrimmed },
    transcript: { path, stamp, position: canReadOn ? position : undefined, savedSteps },
  };
  // If the transcript has been emptied or damaged, the earlier copy's steps are kept.
  return { header, steps: steps.length > 0 ? steps : (earlier?.steps ?? []) };
}
