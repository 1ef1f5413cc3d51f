import { existsSync } from 'node:fs';
import { type Conversation, requireAgent, type UsageRecord } from '../agents/index.ts';
import { BranchHistory } from '../git/index.ts';
import { listConversations } from '../handoff/index.ts';
import { type ModelCall, readCalls, type Usage } from '../ledger/index.ts';
import { type Project, workplaceOf } from '../project/index.ts';
import { errorMessage, memoize } from '../util/index.ts';
import { withoutRepeats } from './transcript.ts';

/** The purpose under which the user's own conversations are shown. */
export const SESSION_PURPOSE = 'session';

/** A start of an agent by mixai, a reply in a conversation, or a whole conversation with no token counts. */
export interface SpendEntry {
  agent: string;
  purpose: string;
  date: string;
  model?: string;
  branch?: string;
  usage?: Usage[];
}

/** mixai's own calls and, with `sessions`, this project's conversations. */
export async function readSpendEntries(project: Project, sessions: boolean): Promise<SpendEntry[]> {
  const calls = readCalls(project);
  const runs = calls.map((call) => ({ ...call, usage: call.usage?.map((charge) => ({ ...charge, isSum: true })) }));
  return [...runs, ...(sessions ? await conversationSpend(project, calls) : [])];
}

/** Tells the branch that a conversation was on at a time: the one that it named, unless git saw a checkout since. */
function branchFinder(project: Project): (conversation: Conversation, at: Date) => string | undefined {
  const historyAt = memoize((root: string) => new BranchHistory(workplaceOf(project, root)));
  // The reflog of a worktree that was removed is gone with it.
  const historyOf = memoize((cwd: string) => (existsSync(cwd) ? historyAt(workplaceOf(project, cwd).root) : undefined));
  return ({ cwd, branch }, at) => {
    const history = historyOf(cwd);
    const name = history?.checkedOutAt(at, branch && branch.at <= at ? branch.at : undefined) ?? branch?.name;
    if (name) return /^[\da-f]{40,}$/.test(name) ? undefined : name;
    return history?.mayHaveLeft({ date: at }) === false ? history.current : undefined;
  };
}

/** Counts each model call once, even if a fork copies it, and leaves out the calls that the ledger has. */
async function conversationSpend(project: Project, calls: ModelCall[]): Promise<SpendEntry[]> {
  const { host } = project;
  const callOf = new Map(calls.filter(({ usage }) => usage).map((call) => [`${call.agent} ${call.session}`, call]));
  const conversations = (await listConversations(project))
    .map((conversation) => ({ conversation, call: callOf.get(`${conversation.agent} ${conversation.id}`) }))
    // mixai's runs come first, then the oldest conversations, so that a copied call counts where it was made.
    .reverse()
    .sort((a, b) => Number(!a.call) - Number(!b.call));
  const branchAt = branchFinder(project);
  const [counted, cache] = [new Set<string>(), new Map<string, unknown>()];
  const entries: SpendEntry[] = [];
  for (const { conversation, call } of conversations) {
    const { agent, updatedAt, path } = conversation;
    const add = (record?: UsageRecord): void => {
      const at = new Date(Date.parse(record?.at ?? '') || updatedAt);
      const branch = record?.branch ?? branchAt(conversation, at);
      entries.push({ agent, purpose: SESSION_PURPOSE, date: at.toISOString(), branch, usage: record && [record] });
    };
    let records: UsageRecord[] | undefined;
    try {
      records = await (await requireAgent(agent).transcripts?.())?.usage?.(host, conversation, cache);
    } catch (error) {
      host.warn(`Cannot count the tokens of ${path}: ${errorMessage(error)}`);
    }
    if (!records && !call) add();
    for (const record of withoutRepeats(records ?? [])) {
      // The user may have gone on in a run's conversation.
      const isOfRun = call && !(Date.parse(record.at ?? '') > Date.parse(call.endedAt ?? ''));
      if (!isOfRun && !counted.has(`${agent} ${record.id}`)) add(record);
      counted.add(`${agent} ${record.id}`);
    }
  }
  return entries;
}
