import { clip, oneLine } from '../../util/index.ts';
import { isRule, sentencesOf, subjectTerms } from '../../wording/index.ts';

const TITLE_CHARS = 72;
const READ_CHARS = 3000;
const MAX_NEIGHBOURS = 60;
/** A field of a template, as in `problem_statement: …` or `Task: …`. */
const FIELD_NAME = /^[\w-]+:\s+(?=\S+ \S)/;
const PLEASANTRY = /^(?:(?:thanks|thank you|great|good|nice|perfect|ok|okay|hi|hey|hello|so|\[image\])\W+)+/i;

/** Drops a long opening that another prompt shares, since it would fill the title before the part that differs. */
function withoutSharedOpening(sentence: string, others: string[]): string {
  if (sentence.length <= TITLE_CHARS) return sentence;
  const breaks = [...sentence.slice(0, 400).matchAll(/ /g)].map(({ index }) => index + 1);
  const end = breaks.findLast(
    (at) => at >= TITLE_CHARS / 2 && others.some((other) => other.includes(sentence.slice(0, at))),
  );
  return sentence.slice(end);
}

/** A line of the request that says what it is about. Sentences that other prompts have too are a template, and say nothing. */
export function titleOf(request: string, neighbours: string[] = []): string {
  const start = request.slice(0, READ_CHARS);
  const others = neighbours
    .filter((other) => other.trim() !== request)
    .slice(0, MAX_NEIGHBOURS)
    .map((other) => other.slice(0, READ_CHARS));
  const isOwn = (text: string): boolean => !others.some((other) => other.includes(text));
  const heading = /^(?:.*:\s+)?#{1,3} (?:Plan ?: )?(.+)/.exec(start)?.[1];
  const sentences = sentencesOf(start).map(({ text }) => text);
  const own = sentences
    .filter(isOwn)
    .map((text) => withoutSharedOpening(text, others).replace(PLEASANTRY, '').replace(FIELD_NAME, ''));
  const informative = own.filter(
    (text) => /\S \S+ \S|\P{ASCII}{4}/u.test(text) && !isRule({ text }) && subjectTerms(text).size > 0,
  );
  const opening =
    (heading && isOwn(heading) && /\S \S/.test(heading) ? heading : undefined) ??
    informative.slice(0, 3).find((text) => subjectTerms(text).size > 1 && !/[:：]$/.test(text)) ??
    informative[0] ??
    own.find(Boolean) ??
    sentences[0];
  return clip(oneLine(opening ?? start).replace(/[.:。]$/, ''), TITLE_CHARS) || 'Unfinished work';
}
