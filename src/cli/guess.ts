import { findAgent } from '../agents/index.ts';
import { UserError } from '../util/index.ts';
import { shortName } from './names.ts';
import { nearest } from './suggest.ts';

/** Command names from other tools, keyed by the mixai command that does the same job. */
const EXPECTED: Record<string, string> = {
  setup: 'init initialize initialise install start new create configure bootstrap onboard',
  'switch AGENT': 'handoff handover hand-off transfer move swap use',
  'switch AGENT|continue': 'resume restore pickup',
  relay: 'failover fallback auto rotate',
  search: 'find query ask recall grep lookup history',
  'search|impact FILE': 'why explain blame',
  remember: 'add save note record decide decision rule learn store memorize',
  check: 'lint verify validate drift test audit',
  'check --fix|sync': 'fix repair mend',
  share: 'publish push commit',
  review: 'pr diff report',
  view: 'ui web open browse browser gui serve viewer',
  'memory list': 'list ls memories decisions rules notes',
  'memory show': 'show get cat read',
  'memory forget': 'delete remove rm',
  'memory review': 'inbox accept approve reject proposals',
  'memory spend --sessions': 'cost costs usage tokens spend',
  'memory compact': 'clean cleanup prune gc',
  'memory reindex': 'index rebuild',
  export: 'checkpoint snapshot',
  status: 'agents limits quota providers',
  sessions: 'conversations chats transcripts',
  doctor: 'health diagnose debug',
  'config list': 'settings options',
  'setup --undo|workspace undo|memory forget --undo': 'undo revert',
  'task start': 'task:add task:new task:create',
  'task done': 'task:complete task:finish task:close',
  'task list': 'task:ls todo',
  'task delete': 'task:remove task:rm',
  'config get|config list': 'config:show',
};

function expectedBy(word: string): string[] | undefined {
  return Object.entries(EXPECTED)
    .find(([, words]) => words.split(' ').includes(word))?.[0]
    .split('|');
}

function guessInGroup(group: string, word: string, names: string[]): (string | undefined)[] {
  const expected = expectedBy(`${group}:${word}`) ?? (group === 'memory' ? expectedBy(word) : undefined);
  const members = names.flatMap((name) => (name.startsWith(`${group} `) ? name.slice(group.length + 1) : []));
  const slip = nearest(word, members);
  return expected ?? [slip ? `${group} ${slip}` : names.find((name) => shortName(name) === word)];
}

function guessAlone(word: string, names: string[]): (string | undefined)[] {
  if (findAgent(word)) return [`switch ${word}`, `relay ${word}`];
  if (/\s/.test(word)) return ['search', 'run'];
  const firstWords = names.map((name) => shortName(name).split(' ')[0] ?? name);
  return expectedBy(word) ?? [names.find((name) => name.endsWith(` ${word}`)) ?? nearest(word, firstWords)];
}

/** The error for words that are no command, with the commands that they may stand for. */
export function unknownCommand(names: string[], first: string, second?: string): UserError {
  const guesses = second ? guessInGroup(first, second.toLowerCase(), names) : guessAlone(first.toLowerCase(), names);
  const lines = guesses.flatMap((guess) => (guess ? `"mixai ${shortName(guess)}"` : []));
  return new UserError(
    `There is no command "${second ? `${first} ${second}` : first}".`,
    lines.length > 0
      ? `Did you mean ${lines.join(' or ')}?`
      : `Run "mixai ${second ? `${first} --help` : '--help --all'}" for the list.`,
  );
}
