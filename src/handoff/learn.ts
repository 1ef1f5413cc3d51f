import { type Conversation, type ConversationEvent, requireAgent } from '../agents/index.ts';
import { BY_USER, type NewRecord } from '../memory/index.ts';
import type { Project } from '../project/index.ts';
import { scrub } from '../secrets/index.ts';
import { errorMessage, stripControls } from '../util/index.ts';
import { durableDecision, durableInstruction, findDecisions, sentencesOf } from '../wording/index.ts';
import { listConversations } from './conversations.ts';
import { DecisionList } from './extract/decisions.ts';
import { InstructionList } from './extract/instructions.ts';
import { findHandoffPrompt } from './prompt.ts';

const MAX_CONVERSATIONS = 50;

/** The lasting decisions and rules of this project's latest conversations, without those that a later one took back. */
export async function findPastStatements(project: Project): Promise<NewRecord[]> {
  const decisions = new DecisionList();
  const instructions = new InstructionList();
  const origins = new Map<string, Pick<NewRecord, 'by' | 'source' | 'date'>>();

  const observe = ({ agent, id, updatedAt }: Conversation, event: ConversationEvent): void => {
    if (event.kind !== 'user' && event.kind !== 'assistant') return;
    const text = stripControls(findHandoffPrompt(event.text)?.around ?? event.text);
    for (const decision of findDecisions(text)) decisions.add(decision);
    if (event.kind === 'user') instructions.observe(sentencesOf(text));
    const date = new Date(Date.parse(event.at ?? '') || updatedAt);
    for (const statement of [...decisions.all, ...instructions.all])
      if (!origins.has(statement))
        origins.set(statement, { by: event.kind === 'user' ? BY_USER : agent, source: `${agent}:${id}`, date });
  };

  for (const conversation of (await listConversations(project)).slice(0, MAX_CONVERSATIONS).reverse()) {
    try {
      const transcripts = await requireAgent(conversation.agent).transcripts?.();
      await transcripts?.read(project.host, conversation, (event) => observe(conversation, event));
    } catch (error) {
      project.host.warn(`Could not read all of ${conversation.path}: ${errorMessage(error)}`);
    }
  }
  const lasting = (texts: string[], judge: typeof durableDecision): NewRecord[] =>
    texts.flatMap((text) => {
      const statement = judge(scrub(project, text), origins.get(text)?.by === BY_USER ? 'user' : 'assistant');
      return statement ? { ...statement, ...origins.get(text) } : [];
    });
  return [...lasting(instructions.all, durableInstruction), ...lasting(decisions.all, durableDecision)];
}
