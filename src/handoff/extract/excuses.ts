import { demandsFix, findExcuse, reportsFailure } from '../../wording/index.ts';

const TEST_NAME = /\btest_\w+|\bTest[A-Z]\w+|[\w-]+\.(?:test|spec)\b/g;
const MAX_EXCUSES = 10;

export interface Failure {
  command: string;
  isTest: boolean;
  /** The number of edits before this failure. */
  edits: number;
  failedTests(): string[];
}

/** The failures that a sentence is about when it does not list their tests: the last one, or the last few. */
function meantBy(sentence: string, failures: Failure[]): Failure[] {
  const isOfBuild = /lint|\btype|build|compil|diagnostic|warning/i.test(sentence);
  const isOfTests = /\btests?\b/i.test(sentence);
  const names = sentence.match(TEST_NAME) ?? [];
  const fitting = failures.filter(
    ({ command, isTest, failedTests }) =>
      (isOfBuild === isOfTests || isTest === isOfTests) &&
      (names.length === 0 || names.some((name) => command.includes(name) && failedTests().length < 2)),
  );
  const isPlural = /\b(?:failures|tests|errors)\b/i.test(sentence);
  return isPlural ? fitting.filter(({ edits }) => edits === fitting.at(-1)?.edits) : fitting.slice(-1);
}

/** What the user and the agent have said to dismiss failures. */
export class Excuses {
  private said: { sentence: string; failures: Failure[] }[] = [];

  /** Takes a message, and notes the excuse in it, if any. `previous` is the agent's message just before. */
  observe(message: string, isFromUser: boolean, failures: Failure[], previous = ''): void {
    if (isFromUser && this.said.length > 0 && demandsFix(message)) this.said = [];
    const sentence = findExcuse(message, isFromUser && failures.length > 0 && reportsFailure(previous.slice(-500)));
    if (sentence) this.add(sentence, meantBy(sentence, failures));
  }

  add(sentence: string, failures: Failure[]): void {
    if (failures.length === 0 && !sentence.match(TEST_NAME)) return;
    this.said = [...this.said.slice(1 - MAX_EXCUSES), { sentence, failures }];
  }

  /** An excuse holds for another run only if no other test fails in it. */
  find(failure: Failure): string | undefined {
    const excuseFor = (test: string): (typeof this.said)[number] | undefined =>
      this.said.findLast(
        ({ sentence, failures }) =>
          failures.some(({ failedTests }) => failedTests().includes(test)) ||
          sentence.match(TEST_NAME)?.some((name) => test.match(TEST_NAME)?.includes(name)),
      );
    const found = failure.failedTests().map(excuseFor);
    const direct = this.said.findLast(({ failures }) => failures.includes(failure));
    return (direct ?? (found.every(Boolean) ? found[0] : undefined))?.sentence;
  }
}
