import { anyOf, plainWords, sentencesOf } from '../../memory/index.ts';

const MAX_SENTENCE_CHARS = 400;
const MAY_EXCUSE =
  /pre-?existing|related|already|before|without|known|flak|ignore|leav|skip|worry|scope|on main|on master|not (?:caused|ours|mine|from|fix)|n't (?:caused|fix)|forget|mind|drop|environment|separate/i;
const ABOUT_CHECKS = /fail|\berrors?\b|\btest|\bspecs?\b|\blint|\bbuild\b|\bsuite\b|\bred\b|flak/i;
const EXCUSE = anyOf(
  String.raw`\bpre-?existing\b|\b(?:unrelated|not related) to\b|\b(?:is|are|'s|seems?|looks?) unrelated\b|\bunrelated (?:\w+ )?(?:fail|error)`,
  String.raw`\balready (?:fail|broken|red)|\b(?:fail\w*|broken|errors?)\b(?!.*\bpass).{0,40}\b(?:(?:before|without) (?:my|our|th\w+|any) (?:\w+ )?(?:change|fix|edit|patch|work)|on (?:main|master)\b)`,
  String.raw`(?:\bnot|n't) (?:caused by|from|due to) (?:my|our|th\w+) (?:change|fix)|\bnot (?:ours|mine)\b|\bknown (?:to (?:fail|be)|fail|flak|issue|broken)|\b(?:is|are|'s) (?:just )?flaky\b|\bout of scope\b`,
  String.raw`\bfail.{0,60}\b(?:environment(?:al)?[- ](?:issue|problem|dependent|specific)|due to (?:\w+ ){0,2}environment)`,
  String.raw`(?:^|[,;:] |\b(?:please|just|can|I'll|I will|I'm|let's|so|and) )(?:(?:ignor(?:e|ing)|skip(?:ping)?|forget(?: about)?|never mind|drop) (?:it|them|that|those|th(?:e|is|ese) (?:\S+ ){0,3}(?:fail|tests?\b|errors?\b|lint|suite))|leav(?:e|ing) (?:\S+ ){1,5}(?:failing|red)\b|leav(?:e|ing) (?:it|them|that|those|(?:\S+ ){0,3}(?:tests?|fail\w+|errors?)) (?:alone|as is|for (?:now|later)))`,
  String.raw`\b(?:don't|do not|won't|will not|no need to) (?:worry about|bother with|fix)\b`,
);
/** A question, a plan to find out, a denial, or a sentence that owns a part of the failure. */
const UNSETTLED = anyOf(
  String.raw`\?$|\b(?:if|whether|unless|maybe|might|may|could)\b|^(?:now )?let me\b|\b(?:one|two|some|most|\d+) of\b|\binstead\b|[,;] fix\b`,
  String.raw`(?:\bnot|n't|\bnever|\bno longer) (?:a |an |just |be )?(?:pre-?existing|unrelated|flaky|already|ignore|skip|leave|fail)`,
  String.raw`\b(?:but|and|while)\b.*\b(?:mine|(?:is|are) (?:new|caused|from|related)|I broke|(?:need|have|going) to fix|I'll fix)\b|\b(?:I fixed|now pass)`,
);
const DEMAND =
  /(?:^|[.,!?] |\b(?:please|now|and|also|but|you|let's) )(?:(?:fix|mend|repair)\b.*(?:fail|\btests?\b|\btoo\b|anyway)|(?:make|get)\b.*\b(?:pass|green))/im;
const TEST_NAME = /\btest_\w+|\bTest[A-Z]\w+|[\w-]+\.(?:test|spec)\b/g;
const MAX_EXCUSES = 10;

export interface Failure {
  command: string;
  isTest: boolean;
  /** The number of edits before it. */
  edits: number;
  failedTests(): string[];
}

/** The first sentence that says that a failure was there before, or is to be left. */
function findExcuse(message: string): string | undefined {
  if (!MAY_EXCUSE.test(message) || !ABOUT_CHECKS.test(message)) return undefined;
  return sentencesOf(message).find(({ text }) => {
    if (text.length > MAX_SENTENCE_CHARS || !ABOUT_CHECKS.test(text)) return false;
    const words = plainWords(text);
    return EXCUSE.test(words) && !UNSETTLED.test(words) && !demandsFix(words);
  })?.text;
}

const demandsFix = (message: string): boolean => DEMAND.test(message.slice(0, 400));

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

/** What the user and the agent have said to explain failures away. */
export class Excuses {
  private said: { sentence: string; failures: Failure[] }[] = [];

  hear(message: string, isFromUser: boolean, failures: Failure[]): void {
    if (isFromUser && this.said.length > 0 && demandsFix(message)) this.said = [];
    const sentence = findExcuse(message);
    if (sentence) this.add(sentence, meantBy(sentence, failures));
  }

  add(sentence: string, failures: Failure[]): void {
    if (failures.length === 0 && !sentence.match(TEST_NAME)) return;
    this.said = [...this.said.slice(1 - MAX_EXCUSES), { sentence, failures }];
  }

  /** An excuse holds for another run only if no other test fails in it. */
  find(failure: Failure): string | undefined {
    const found = failure
      .failedTests()
      .map((test) =>
        this.said.findLast(
          ({ sentence, failures }) =>
            failures.some(({ failedTests }) => failedTests().includes(test)) ||
            sentence.match(TEST_NAME)?.some((name) => test.match(TEST_NAME)?.includes(name)),
        ),
      );
    const direct = this.said.findLast(({ failures }) => failures.includes(failure));
    return (direct ?? (found.every(Boolean) ? found[0] : undefined))?.sentence;
  }
}
