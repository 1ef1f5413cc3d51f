import { appendJournal, type Project, readJournal } from '../project/index.ts';
import { sum } from '../util/index.ts';

const JOURNAL = 'ledger/savings.jsonl';

/** For each kind of saving, the baseline that it is measured against. */
const METHODS = {
  brief: 'against the whole records and checkpoint that it was drawn from',
  handoff: 'against the conversation that it sums up',
  search: 'against reading every hit whole',
  digest: 'against the files that it rolled up',
};

export interface Saving {
  kind: keyof typeof METHODS;
  deliveredTokens: number;
  sourceTokens: number;
}

export interface SavingsTotal {
  count: number;
  deliveredTokens: number;
  sourceTokens: number;
  /** Negative when more was delivered than the source held. */
  savedTokens: number;
}

export interface SavingsReport {
  estimated: true;
  method: string;
  kinds: (SavingsTotal & { kind: string; method: string })[];
  total: SavingsTotal;
  /** The latest, newest first. */
  events: (Saving & { date: string })[];
}

/** Records the tokens of an answer and of the source that it replaced. Never throws. */
export function recordSaving(project: Project, { kind, deliveredTokens, sourceTokens }: Saving): void {
  appendJournal(project, JOURNAL, [{ date: project.host.now().toISOString(), kind, deliveredTokens, sourceTokens }]);
}

function totalOf(savings: Saving[]): SavingsTotal {
  const deliveredTokens = sum(savings.map((saving) => saving.deliveredTokens));
  const sourceTokens = sum(savings.map((saving) => saving.sourceTokens));
  return { count: savings.length, deliveredTokens, sourceTokens, savedTokens: sourceTokens - deliveredTokens };
}

export function reportSavings(project: Project, { limit = 10 }: { limit?: number } = {}): SavingsReport {
  const events = readJournal(project, JOURNAL).flatMap(({ date, kind, deliveredTokens, sourceTokens }) =>
    Object.hasOwn(METHODS, String(kind)) && typeof deliveredTokens === 'number' && typeof sourceTokens === 'number'
      ? { date: String(date), kind: kind as Saving['kind'], deliveredTokens, sourceTokens }
      : [],
  );
  return {
    estimated: true,
    method:
      'Tokens are estimated from the text with tokenx, not billed by a vendor. ' +
      'A saving is real only where the agent would otherwise have read the source.',
    kinds: Object.entries(METHODS).map(([kind, method]) => ({
      kind,
      ...totalOf(events.filter((event) => event.kind === kind)),
      method,
    })),
    total: totalOf(events),
    events: events.slice(-limit).reverse(),
  };
}
