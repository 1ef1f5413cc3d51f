import { lazy } from '../util/index.ts';
import { batched } from './batched.ts';

/** Where git's answers are kept between runs. */
export interface AnswerCache {
  read(): Record<string, unknown>[];
  append(entries: object[]): void;
  replace(entries: object[]): void;
}

export interface Answer {
  stamp: string;
  question: string;
  answer: unknown;
  /** True when the clone lacked some content. A later run that uses the cached answer must report that too. */
  isIncomplete: boolean;
}

const MAX_KEPT = 1000;

/** The cached answers that are valid under one of the current stamps. */
export class Answers {
  private readonly asked = new Map<string, Promise<Answer>>();
  private needsPruning = false;

  constructor(
    private readonly cache: AnswerCache,
    private readonly stamps: () => string[],
    private readonly mayWrite: () => boolean,
  ) {}

  private readonly stored = lazy(() => {
    const [entries, stamps] = [this.cache.read() as unknown as Answer[], this.stamps()];
    const current = entries.filter(({ stamp }) => stamps.includes(stamp));
    this.needsPruning = current.length < entries.length;
    return new Map(current.map((entry) => [entry.question, entry]));
  });

  private readonly write = batched((entries: Answer[]) => {
    if (this.needsPruning) this.cache.replace([...[...this.stored().values()].slice(-MAX_KEPT), ...entries]);
    else this.cache.append(entries);
    this.needsPruning = false;
  });

  async to(question: string, ask: () => Promise<Answer>): Promise<Answer> {
    const askAndKeep = async (): Promise<Answer> => {
      const entry = await ask();
      if (this.mayWrite()) await this.write(entry);
      return entry;
    };
    const known = this.stored().get(question) ?? this.asked.get(question);
    if (known) return known;
    const asking = askAndKeep();
    this.asked.set(question, asking);
    return asking;
  }
}
