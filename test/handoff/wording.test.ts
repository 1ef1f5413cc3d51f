// What the handoff makes of how people and agents phrase things. The labels are model-labelled.

import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { parseCarriedWork } from '../../src/handoff/document/parse.ts';
import { forReviewers, shortenHandoff } from '../../src/handoff/document/refit.ts';
import { renderHandoff } from '../../src/handoff/document/render.ts';
import { titleOf } from '../../src/handoff/document/title.ts';
import { Extractor } from '../../src/handoff/extract/extractor.ts';
import { TouchedFiles } from '../../src/handoff/extract/files.ts';
import { estimateTokens } from '../../src/ledger/index.ts';
import { handoffSections } from '../../src/memory/handoff-sections.ts';
import { durableDecision, durableInstruction } from '../../src/wording/index.ts';

/** A string is a user's message, `{ page }` a handoff that is carried in, and anything else an event. */
function digest(...steps) {
  const work = new Extractor('Agent', new TouchedFiles({ root: '/shop' }, '/shop', []));
  for (const step of steps.flat()) {
    if (step.page) work.carry('earlier', parseCarriedWork(step.page));
    else work.add(typeof step === 'string' ? { kind: 'user', text: step } : step);
  }
  return work.finish([]);
}

const pageOf = (steps, maxTokens = 4000) =>
  renderHandoff({ work: digest(...steps), agentName: 'Agent', leftOutOfPatch: [] }, maxTokens).body;
const sectionsOf = (...steps) => handoffSections(pageOf(steps));
const says = (text) => ({ kind: 'assistant', text });
const runs = (command, output, failed) => ({ kind: 'command', command, output, failed });
const EDIT = { kind: 'edit', path: 'src/discount.js' };
const DONE = { kind: 'stop', endedBy: 'completed' };
const GOAL = 'Add discount codes to the cart. SAVE10 takes 10% off.';

const wordFor = (number) => `${number + 100}`.replace(/\d/g, (digit) => 'bakedition'[digit]);

/** Turns that say nothing new, each about 150 tokens long. */
const chatter = (turns) =>
  Array.from({ length: turns }, (_, turn) => [
    `Tidy the spacing in helper ${turn}`,
    says(`Now let me open helper ${turn}.`),
    says(`Helper ${turn} is tidy. ${'The spacing follows the other helpers in the folder. '.repeat(10)}`),
  ]).flat();

describe('the request in hand', () => {
  test.each([
    'continue',
    'Yes please, go ahead.',
    'ok thanks! keep going',
    '继续',
    'Commit that and push.',
    'make it blue',
    'I hit my usage limit, please continue where you left off',
    'still failing, same error',
    'whatever you think is best',
    'What is left to do?',
    "yeah let's add that",
    'Implement the plan.',
    'That worked!!',
    'Never use floating point for money amounts in any payment module.',
  ])('stays after %j', (message) => {
    expect(digest(GOAL, EDIT, says('The codes are in.'), message, 'continue').objective).toBe(GOAL);
  });

  test.each([
    'Now make shipping free from 50 euros.',
    'Why does the total come out as 899.1?',
    'Fix the lint errors.',
    'ok now add pagination',
    '2 more things: rename the sender and log each retry',
    "Add a CSV export, but don't touch the tax module",
    'okay, the fix is pushed, now merge the parent branch; there is a conflict in the router',
    'no. add CSV export to the reports page',
    '帮我实现用户登录页面的验证码功能',
  ])('moves to %j, and lists the one before', (message) => {
    const steps = [GOAL, EDIT, says('The codes are in. Shall I fix the docs too?'), message, 'continue'];
    expect(digest(...steps).objective).toBe(message);
    expect(sectionsOf(...steps).objective).toBe(`> ${message}\n\nEarlier requests, oldest first:\n\n- ${GOAL}`);
  });

  test.each([
    'yes',
    'B',
    '2',
    'both, default 2',
    'the second one please',
    'skip permanent errors',
    'retries, they cost the most in production',
  ])('the answer %j comes with its question and the request that it serves', (answer) => {
    const question = 'A) Lower the retries\nB) Skip permanent errors\n\nRetries or errors, or both?';
    expect(sectionsOf('Why do dead links hammer the crawler?', says(question), answer, EDIT).objective).toMatch(
      new RegExp(
        `^> Why do dead links.*Agent then said.*Lower the retries.*or both.*user answered:\\*\\* ${answer}$`,
        's',
      ),
    );
  });

  test('an accepted plan leads, with the words that asked for it, and its details end with it', () => {
    const plan = {
      kind: 'user',
      form: 'plan',
      text: '# Plan: Discount table\n\n- Never cache the table\n- Always seed it',
    };
    const accepted = [`${GOAL} Never touch the tax module.`, says(plan.text), plan];
    const during = pageOf(accepted);
    expect(during).toMatch(/^# Discount table\n[\s\S]*Always seed it\n>\n> \*\*The user had asked:\*\* Add discount/);
    expect(during.split('Always seed it')).toHaveLength(2);
    const after = sectionsOf(...accepted, EDIT, 'Now make shipping free from 50 euros.');
    expect(after.objective).toContain('- Accepted plan: Discount table');
    expect(after.instructions).toBe('- Never touch the tax module.');
  });

  test('a goal stays in view behind any number of requests', () => {
    const goal = { kind: 'user', form: 'goal', text: 'All cart tests pass' };
    expect(sectionsOf(chatter(5), goal, chatter(40)).objective).toContain('- Goal: All cart tests pass');
  });

  test.each([
    'Sorry, wrong window.',
    'ignore my last message please',
    'nvm',
    'that was meant for another session',
    'oops, scratch that. continue',
  ])('is not a message that was taken back by %j', (retraction) => {
    const page = pageOf([GOAL, EDIT, 'Rewrite it all in Rust. Never use npm.', says('Rust it is.'), retraction]);
    expect(page).toContain(`## Objective\n\n> ${GOAL}\n\n##`);
    expect(page).not.toMatch(/Rust|npm/);
  });

  test('a message that led to edits is not taken back, and "ignore that warning" takes nothing back', () => {
    expect(pageOf([GOAL, 'Port the parser to Rust', EDIT, 'never mind'])).toContain('Port the parser');
    expect(pageOf([GOAL, says('It is the query. Is that warning new?'), 'ignore that, fix the query'])).toContain(GOAL);
    expect(pageOf([GOAL, says('There is a warning.'), 'ignore that warning from the linter'])).toContain(GOAL);
  });
});

describe('the title', () => {
  test.each([
    ['Do not add any dependencies. Add SAVE10 in a new file.', 'Add SAVE10 in a new file'],
    ['ok so, the avatars come out rotated on iOS', 'the avatars come out rotated on iOS'],
    ['Implement this:\n\n# Discount codes\n\n1. Add a table', 'Discount codes'],
  ])('of %j is %j', (request, title) => {
    expect(titleOf(request)).toBe(title);
  });

  test('names the work, where the last request only wraps it up', () => {
    const titleAfter = (...steps) => /^# (.*)/.exec(pageOf(steps))[1];
    const work = ['Make JSON the default report', EDIT, says('Done.')];
    for (const last of [
      'then commit, and update the changelog',
      'commit and psuh',
      'Commit all your recent changes.',
      'Looks good! Run the tests and open a PR please',
      'can you push this to origin/main?',
    ]) {
      expect(titleAfter(...work, last), last).toBe(work[0]);
      expect(sectionsOf(...work, last).objective).toContain(last);
    }
    for (const last of ['Push notifications arrive twice', 'Commit, then add a CSV report', 'Fix the commit hook'])
      expect(titleAfter(...work, last)).toBe(last);
    expect(titleAfter('Run the tests and open a PR')).toBe('Run the tests and open a PR');
  });

  test('starts where a long sentence differs from its neighbours', () => {
    const opening = 'Please work on the following ticket from our tracker and open a pull request when done:';
    const prompts = [`${opening} SHOP-12 refunds are late`, `${opening} SHOP-14 search is slow`];
    expect(prompts.map((one) => titleOf(one, prompts))).toEqual(['SHOP-12 refunds are late', 'SHOP-14 search is slow']);
  });

  test('skips what the neighbours open with too', () => {
    const prompt = (id, problem) => `Solve the ticket below with great care.\nticket: ${id}\nsummary: ${problem}`;
    const prompts = [prompt('A-1', 'Refunds are sent twice'), prompt('A-2', 'Avatars come out rotated')];
    expect(prompts.map((one) => titleOf(one, prompts))).toEqual(['Refunds are sent twice', 'Avatars come out rotated']);
  });
});

describe('what was found', () => {
  test('the message that a bare answer replied to goes on along a chain, and into a small space', () => {
    const reply = says('The root cause is that the proxy strips Retry-After. Should the cap be 3 or 5?');
    const page = pageOf([`${'The retries misbehave in many ways. '.repeat(120)}Can you find out why?`, reply, '5']);
    const later = sectionsOf({ page }, 'Now build a CSV export');
    expect(later.findings).toMatch(/proxy strips Retry-After.*3 or 5\?\n\n\*\*User:\*\*\n> 5/);
    expect(shortenHandoff(page, 2000)).toMatch(/find out why\?.*proxy strips.*answered:\*\* 5/s);
  });

  test('a handoff of format 1 passes on its latest request, its dead ends and its last exchanges', () => {
    const page = [
      '## Objective\n\n> Fix the retries\n\nSince then, the user has asked:\n\n- Now build a CSV export',
      '## Tried and failed\n\n- Pooling did not help.',
      '## Last exchanges\n\n**Codex:**\n\n> The export needs a stream.',
    ].join('\n\n');
    expect(sectionsOf({ page }, 'continue')).toMatchObject({
      objective: '> Now build a CSV export\n\nEarlier requests, oldest first:\n\n- Fix the retries',
      findings: expect.stringMatching(/Pooling did not help.*needs a stream/s),
    });
  });

  const CAUSE = 'The root cause is that `loadRates` caches by currency alone, so staging serves stale rates.';

  test('a finding from the middle of an early message outlasts its greeting and later chatter', () => {
    const reply = says(`Great question! Let me look into it. ${CAUSE} Let me know if you want more.`);
    const reports = Array.from({ length: 200 }, (_, n) =>
      says(`The ${wordFor(n)} helper now matches the ${wordFor(n + 1)} one.`),
    );
    const page = pageOf(['Why are the prices wrong on staging?', reply, 'Tidy all the helpers', reports], 1000);
    expect(page).toContain(`> Why are the prices wrong on staging?\n\n**Agent:**\n> ${CAUSE}\n`);
    expect(page).not.toContain('Great question');
    expect(estimateTokens(page)).toBeLessThan(1000);
  });

  test('it outlasts a conversation that is too long to hold in memory, as does a rule', () => {
    const steps = [chatter(300), 'Why are the prices wrong? Never touch legacy.js.', says(CAUSE), chatter(3000)];
    expect(digest(...steps).messages.length).toBeLessThan(2000);
    expect(sectionsOf(...steps)).toMatchObject({
      findings: expect.stringContaining(CAUSE),
      instructions: '- Never touch legacy.js.',
    });
  });

  test('an item keeps the line that says what its list is', () => {
    const reply = says('Ruled out so far:\n- the CDN, since it happens on localhost too\n- `clockSkew`, which is 0');
    expect(pageOf([GOAL, reply, chatter(100)], 900)).toMatch(/Ruled out so far:.*\n> - /);
  });

  test('at any budget, a reply stands under its own question, in order, and the page reads back', () => {
    const turn = fc.record({ sentences: fc.integer({ min: 0, max: 12 }), isLong: fc.boolean(), isRule: fc.boolean() });
    fc.assert(
      fc.property(
        fc.array(turn, { minLength: 2, maxLength: 30 }),
        fc.integer({ min: 500, max: 2500 }),
        (turns, budget) => {
          const steps = turns.flatMap(({ sentences, isLong, isRule }, n) => [
            `Explain module q${n}x please. ${isRule ? 'Be brief, not long. ' : ''}${isLong ? `It worries me q${n}x. `.repeat(20) : ''}`,
            says(Array.from({ length: sentences }, (_, k) => `Part a${n}x fails because of item${n}_${k}.`).join(' ')),
          ]);
          const page = pageOf(steps, budget);
          let asked = -1;
          for (const [, kind, n] of handoffSections(page).findings.matchAll(/\b([qa])(\d+)x/g)) {
            if (kind === 'a') expect(Number(n)).toBe(asked);
            else expect(Number(n)).toBeGreaterThanOrEqual(asked);
            asked = Number(n);
          }
          expect(estimateTokens(page)).toBeLessThanOrEqual(budget);
          const { objective, messages } = parseCarriedWork(page);
          expect(objective).toBe(steps.at(-2).trim());
          for (const [index, { speaker, text }] of messages.entries())
            if (speaker === 'Agent') expect(messages[index - 1].text).toContain(`q${/a(\d+)x/.exec(text)[1]}x`);
        },
      ),
      { seed: 13, numRuns: 60 },
    );
  });

  test.each([
    ['Decision: store sessions in Redis.', says('Decision: store sessions in Postgres instead of Redis.')],
    ['Decision: store sessions in Redis.', "Actually, let's store sessions in Postgres instead."],
    ['I decided to store sessions in Redis.', says("Redis is not available, so I'm going with Postgres for sessions.")],
    ["I'm going with pg-boss for the queue.", says('Switching from pg-boss to BullMQ, because of the lock.')],
    ["I'll go with a status allowlist, because 429 is transient.", "No, don't use a status allowlist."],
  ])('%j is marked when %j follows, here or after a handoff', (first, later) => {
    const before = [GOAL, says(`${first}\nDecision: cache pages for a minute.`), DONE];
    for (const steps of [before, [{ page: pageOf(before) }]]) {
      const { findings } = sectionsOf(...steps, 'Look at the failing deploy next', later);
      expect(findings).toContain(`> [replaced later] ${first}\n> Decision: cache pages`);
    }
  });

  test.each([
    'For the rate limits I used a Map instead of Redis.',
    'We store sessions in Redis instead of cookies.',
    'Sessions are not slow.',
  ])('%j replaces no decision', (later) => {
    expect(digest(GOAL, says('Decision: store sessions in Redis.'), says(later)).replaced).toEqual([]);
  });

  test('a command that failed is noted until it succeeds, and a search that finds nothing never is', () => {
    const { findings } = sectionsOf(
      GOAL,
      runs('npm install sharp', 'npm error gyp failed', true),
      runs('grep -r coupon src', '', true),
      runs('docker compose up', 'busy', true),
      runs('docker compose up', 'up', false),
    );
    expect(findings).toMatch(/\*\*Agent:\*\*\n> \[`npm install sharp` failed: `npm error gyp failed`\]$/);
  });

  test('a smaller space gets the same selection, and a reviewer gets no back and forth', () => {
    const page = pageOf([`${GOAL} Never touch legacy.js.`, says(`Let me read it. ${CAUSE}`), chatter(100)]);
    const short = shortenHandoff(page, 1500);
    expect(short.length).toBeLessThanOrEqual(1500);
    for (const kept of ['> Tidy the spacing in helper 99', '- Never touch legacy.js.', CAUSE])
      for (const text of [short, forReviewers(page)]) expect(text).toContain(kept);
    expect(handoffSections(forReviewers(page)).findings).not.toMatch(/\*\*User:|let me/i);
  });
});

describe('next steps', () => {
  const TODOS = { kind: 'todos', todos: [{ text: 'Write applyDiscount', status: 'pending' }] };

  test('quote what the agent was about to do, and only while that is its last word', () => {
    const reply = says('The table is in. Now let me wire it into the checkout.');
    expect(sectionsOf(GOAL, reply, EDIT).next).toBe('Agent last said:\n\n- Now let me wire it into the checkout.');
    expect(sectionsOf({ page: pageOf([GOAL, reply]) }).findings).toContain('wire it into the checkout');
    expect(sectionsOf(GOAL, reply, EDIT, says('It is wired in.'), DONE).next).toBe('');
    expect(sectionsOf(GOAL, reply, DONE, 'ok go ahead', says('The file is long.')).next).toContain('wire it into');
    expect(sectionsOf(GOAL, reply, 'Stop, and explain the tax module').next).toBe('');
    expect(sectionsOf(GOAL, says('Done.\n\nStill to do:\n- expiry dates'), DONE).next).toContain('- expiry dates');
  });

  test('say how old the todo list is', () => {
    expect(sectionsOf(GOAL, TODOS).next).toContain('last updated at the end of the conversation');
    expect(sectionsOf(GOAL, TODOS, EDIT, EDIT, 'go on').next).toContain('1 message of the user and 2 tool calls ago');
    expect(sectionsOf({ page: pageOf([GOAL, TODOS]) }, EDIT).next).toContain('of the handoff before this one');
  });
});

describe('standing instructions', () => {
  const instructionsIn = (...messages) => digest(...messages).instructions;

  test.each(['Please don’t touch cart.js for now.', 'do not commit these imported notes'])('%j is one', (sentence) => {
    expect(instructionsIn(`Add discount codes. ${sentence}`, 'Now make shipping free.')).toEqual([sentence]);
  });

  test.each([
    'Make sure every amount is in cents.',
    'tabs not spaces',
    'this needs to work on Python 3.8',
    'I hate default exports',
    "Don't fix anything, just look.",
    "Don't push yet.",
    'Do not edit files.',
    'The sidebar should always be hidden.',
    'the mirror is read only, we always overwrite',
  ])('%j is in doubt after a later request, and is quoted as the user said it', (sentence) => {
    const { instructions, findings } = sectionsOf(chatter(9), `Look at the checkout. ${sentence}`, chatter(60));
    expect(instructions).toBe('');
    expect(findings).toContain(sentence);
  });

  test.each([
    ["Don't write tests for now.", 'Now write the tests'],
    ["Don't write any code, just explain.", 'Now implement the cache'],
    ['Never add new dependencies.', 'a dependency is fine here'],
    ['Do not change the schema.', 'add an attempts column to the schema'],
    ['Always use npm.', 'We switched, so use pnpm'],
  ])('%j no longer plainly binds after %j', (rule, later) => {
    expect(instructionsIn(`${GOAL} ${rule}`)).toEqual([rule]);
    expect(instructionsIn(`${GOAL} ${rule}`, later)).toEqual([]);
  });

  test.each(['Why is the schema so large?', 'Read the schema and explain it', 'Add a cache, and use pnpm'])(
    'a rule stands after %j',
    (later) => {
      expect(instructionsIn('Add codes. Do not change the schema. Always use pnpm.', later)).toHaveLength(2);
    },
  );

  test('the details of a plan that the user typed end with it', () => {
    const plan = 'Here is the plan, implement it.\n1. Add a queue\n2. Do not retry on 404\nNever push to main.';
    expect(instructionsIn(plan, 'Now build a CSV export')).toEqual(['Never push to main.']);
  });

  test.each([' ', '\n'])('one that follows private text and %j is one', (gap) => {
    expect(instructionsIn(`Fix the login.${gap}[private] Never run the e2e suite.`)).toEqual([
      '[private] Never run the e2e suite.',
    ]);
  });

  test('one that is about the step at hand stands while its request does', () => {
    expect(instructionsIn("Look at the checkout. Don't fix anything.", 'go on')).toEqual(["Don't fix anything."]);
  });

  test.each([
    "I don't know why it fails.",
    'It prints "do not use this API".',
    'It says:\n```\nDo not edit this file.\n```',
    '> You must restart the server.',
    'Error: value must not be null',
    'npm WARN deprecated\nWARNING: You must always pin the base image',
    'still not working',
    'Module not found',
  ])('%j is none', (message) => {
    expect(instructionsIn(message)).toEqual([]);
  });

  test('an item of a list of prohibitions keeps its heading', () => {
    expect(instructionsIn('Port it.\n\nDo not:\n- add threads\n\nOut of scope:\n- Admin UI')).toEqual([
      'Do not: add threads',
      'Out of scope: Admin UI',
    ]);
  });

  test('a rule of common words can be lifted, and a backslash that ends a line is not part of one', () => {
    expect(instructionsIn("Don't edit the tests.\\\nNever push.\\\n", 'You can edit the tests now.')).toEqual([
      'Never push.',
      'You can edit the tests now.',
    ]);
  });

  test('every item of a list of rules is one, and a rule that was lifted gives way', () => {
    expect(instructionsIn('Add codes.\n\nConstraints:\n- TypeScript only\n- under 200 lines')).toEqual([
      'TypeScript only',
      'under 200 lines',
    ]);
    expect(instructionsIn("Don't touch cart.js for now. Never use floats.", 'You can touch cart.js now.')).toEqual([
      'Never use floats.',
      'You can touch cart.js now.',
    ]);
  });
});

describe('records', () => {
  const recordsOf = (step) => {
    const { instructions, decisions } = digest(step).statements;
    return [
      ...instructions.map((text) => durableInstruction(text)),
      ...decisions.map(({ text, byUser }) => durableDecision(text, byUser ? 'user' : 'assistant')),
    ]
      .filter(Boolean)
      .map(({ type, title }) => `${type}: ${title}`);
  };

  test.each([
    ['We always use integer cents.', 'constraint: We always use integer cents'],
    ['We use pnpm, not npm.', 'constraint: We use pnpm, not npm'],
    ['Remember: money is always stored as cents.', 'constraint: Money is always stored as cents'],
    ['Oh and never commit generated files.', 'constraint: Never commit generated files'],
    ['In this repo we use pnpm for everything.', 'constraint: In this repo we use pnpm for everything'],
    ['I prefer named exports over default exports.', 'preference: I prefer named exports over default exports'],
    ["Let's go with Postgres because we need transactions.", "decision: Let's go with Postgres"],
    [says('**Decision:** sessions live in Redis. That way they survive a deploy.'), 'decision: Sessions live in Redis'],
    [
      says('I chose zod over yup because it infers types. Now I will write the schema.'),
      'decision: I chose zod over yup',
    ],
    [
      says("I'll use a Map instead of an object because the keys are numbers."),
      "decision: I'll use a Map instead of an object",
    ],
  ])('%j lasts', (step, record) => {
    expect(recordsOf(step)).toEqual([record]);
  });

  test.each([
    "Don't touch cart.js for now.",
    'Do not add any dependencies.',
    'Never do that again.',
    'Never touch the schema in this PR.',
    'Should we always use cents?',
    "Let's go with option 2 because it is simpler.",
    'We never got the webhook.',
    'We always have trouble with the flaky suite.',
    'Always nice to see green tests.',
    'You always skip the formatter.',
    'In this repo the tests are broken.',
    'I prefer the blue one.',
    says("I haven't decided between Redis and Memcached."),
    says('If we chose Redis over Postgres, it might be faster.'),
    says("I'll use grep instead of the search tool because it is faster."),
    says('I decided to read the tests first because they show the API.'),
    says('Decision: skip the flaky test for now.'),
    says('We always use tabs, according to the README.'),
  ])('%j does not', (step) => {
    expect(recordsOf(step)).toEqual([]);
  });
});

describe('decisions', () => {
  const decisionsIn = (...steps) => digest(...steps).statements.decisions.map(({ text }) => text);

  test.each([
    "I'm going with pg-boss. We already run Postgres.",
    '**Decision:** server-side sessions.\n**Why:** revocation must be immediate.',
    'Switching to an in-memory cache since there is a single instance.',
    'I used a Map instead of an object. The keys are numbers.',
    "We're going to use UUIDv7 because it sorts by time.",
    'SQLite is the better fit: there is one writer.',
  ])('%j is one, with its reason', (text) => {
    expect(decisionsIn(says(`${text} Let me write it.`))).toEqual([text.replace('\n', ' ')]);
  });

  test('what follows a choice is not always its reason', () => {
    expect(decisionsIn("Let's use Postgres. Add the migration.", says('I went with zod. All tests pass.'))).toEqual([
      "Let's use Postgres.",
      'I went with zod.',
    ]);
  });
});
