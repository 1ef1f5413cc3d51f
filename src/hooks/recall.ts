import { type MemoryRecord, recordsSharingTerms, topicTerms } from '../memory/index.ts';
import type { Project } from '../project/index.ts';
import { subjectTerms } from '../wording/index.ts';

const MAX_RECORDS = 3;
/** A longer prompt is mostly pasted, and shares words with everything. */
const PROMPT_CHARS = 1500;
const SHORT_PROMPT_TERMS = 30;
const UNSPACED = /^[\u0e00-\u0e7f\u3040-\u9fff\uac00-\ud7af]/;

/** Scripts without spaces give a term for each character and each pair. Only a pair says anything. */
const termsOf = (text: string): string[] => topicTerms(text).filter((term) => term.length > 1);
const pairsOf = (terms: string[]): string[][] => terms.slice(1).map((term, index) => [terms[index] ?? '', term]);

/** One shared word may be chance. The prompt must share a title phrase, two title words, or most of its own words. */
function isClearlyRelevant({ title }: MemoryRecord, shared: string[], prompt: string[]): boolean {
  const weigh = (terms: string[]): number => terms.reduce((sum, term) => sum + (UNSPACED.test(term) ? 0.67 : 1), 0);
  const titleTerms = termsOf(title);
  const inTitle = shared.filter((term) => titleTerms.includes(term));
  const promptPairs = new Set(pairsOf(prompt).map(String));
  const hasPhrase = pairsOf(titleTerms).some(
    (pair) => promptPairs.has(String(pair)) && pair.some((term) => shared.includes(term) && !UNSPACED.test(term)),
  );
  const promptTerms = new Set(prompt).size;
  if (promptTerms > SHORT_PROMPT_TERMS) return weigh(inTitle) >= 3 || (hasPhrase && inTitle.length >= 2);
  return hasPhrase || weigh(inTitle) >= 2 || (weigh(shared) >= 2 && shared.length * 2 >= promptTerms);
}

/** The few records that clearly bear on a prompt and that the conversation has not had yet. Usually none. */
export async function recallForPrompt(
  project: Project,
  prompt: string,
  given: Set<string>,
): Promise<{ text: string; ids: string[] }> {
  const words = prompt.slice(0, PROMPT_CHARS);
  const terms = termsOf(words);
  const subjects = subjectTerms(words);
  const informative = terms.filter((term) => subjects.has(term) || /[^a-z]/.test(term));
  const candidates =
    terms.length >= 2 && informative.length > 0 ? recordsSharingTerms(project, new Set(informative)) : [];
  const bearing = candidates
    .filter(({ record, shared }) => isClearlyRelevant(record, shared, terms))
    .slice(0, MAX_RECORDS);

  const unseen = bearing.map(({ record }) => record).filter(({ id }) => !given.has(id));
  return unseen.length > 0 ? (await import('./recalled.ts')).describeRecalled(project, unseen) : { text: '', ids: [] };
}
