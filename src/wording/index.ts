export { rivalNamesOf } from './alternatives.ts';
export { type Convention, conventionsOf } from './conventions.ts';
export { findDecisions } from './decisions.ts';
export { type Disagreement, disagreementOf, mayDisagree, readStatement, type Statement } from './disagreements.ts';
export { durableDecision, durableInstruction } from './durable.ts';
export { demandsFix, findExcuse, reportsFailure } from './excuses.ts';
export { holdsLesson } from './findings.ts';
export { stepsReportedDone } from './finished.ts';
export { asInstruction, endsWithRequest, isRule, isStanding, liftsInstruction } from './instructions.ts';
export { contradicts } from './lapses.ts';
export { findLasting } from './lasting.ts';
export { nextStepsIn } from './next-steps.ts';
export { mayChangeSense, wordsOfName } from './renames.ts';
export { mayChangeMeaning } from './repairs.ts';
export {
  afterRetraction,
  answers,
  asksToResume,
  isOnlyRules,
  onlyWrapsUp,
  picksOption,
  QUESTION_CHARS,
  substanceOf,
} from './requests.ts';
export { chosenTerms, mayReverse, reversalBy } from './reversals.ts';
export { anyOf } from './rules.ts';
export { isPastedLine, type Sentence, sentencesOf, splitSentences } from './sentences.ts';
export {
  goneCells,
  isIllustration,
  isLogEntry,
  isOtherLanguage,
  looksInvented,
  mentionsOtherProject,
  reportsRemoval,
  type Stance,
  setsRightBesideWrong,
  showsWhatToAvoid,
  stanceAt,
  stanceUnder,
  tellsOfChange,
  tellsOfExtraction,
  weakest,
} from './stance.ts';
export { overlap, subjectTerms } from './terms.ts';
export { isFinding, isNarration, recencyOf, weightOf } from './weights.ts';
