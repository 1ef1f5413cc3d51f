import fc from 'fast-check';
import { expect, test } from 'vitest';
import { everyCommand } from '../faults/every-door.ts';
import { hookCall, IS_THOROUGH } from '../faults/support.ts';
import { serve } from '../mcp/serve.ts';
import { addAgent, claudeAtLimit, claudeReply } from '../run/support.ts';
import { ClaudeTranscript } from '../support/transcripts.mjs';
import { addWorktree, shop, stageable } from './support.ts';

// Each part of a conversation has a word of its own, so a failure names the part that got through.
const MARKER = /zq[a-z]+/gi;
const SEEDS = IS_THOROUGH ? [1, 2, 3, 4, 5, 6] : [1];

const converse = (folder) =>
  new ClaudeTranscript(folder)
    .user('Fix the zqrequest in `src/cart.js`. We always use zqrule for totals. Never email zqorder directly.')
    .plans({ 'Check the zqtodo': 'pending' })
    .says('Decision: use zqchoice instead of floats, because of zqreason. The root cause was a stale zqfinding.')
    .edits('src/cart.js')
    .tool('Read', { file_path: folder.path('zqread.txt') }, 'zqcontent')
    .runs('npm test -- zqcommand', 'FAIL `src/zqoutput.js`', 1)
    .user('Also mind the zqreply.')
    .says('Next I will try zqnext.')
    .hitsLimit()
    .save();

const HOOKS = [
  ['UserPromptSubmit', { prompt: 'Mend the zqprompt. We never store zqhookrule in logs.' }],
  ['PostToolUse', { tool_name: 'Bash', tool_input: { command: 'npm test zqhookcommand' }, tool_response: {} }],
  ['Stop', { last_assistant_message: 'I chose zqhookchoice instead of Redis because it is smaller.' }],
  ['SessionStart', { source: 'compact' }],
];

const TOOLS = [
  ['start_session', { goal: 'Count the zqgoal', next_steps: ['Weigh the zqstep'], decisions: ['Use zqtaskchoice'] }],
  ['append_progress', { text: 'Counted a zqprogress', goal: 'Count the zqgoal', notes: 'Mind the zqtasknote' }],
  ['generate_handoff', { note: 'See zqtoolnote' }],
  ['switch_to_provider', { target: 'codex', note: 'See zqswitchnote' }],
  ['context_brief', { objective: 'zqbrief' }],
  ['memory_search', { query: 'zqquery' }],
];

const GIVEN = { record: 'cents', task: 'job', handoff: 'work', file: 'src/cart.js' };
/** A task that a person starts is in git, and what an agent adds to it is shared with it. */
const isSharing = (args) =>
  args[0] === 'share' || args.includes('--share') || /^task (?:start|progress)/.test(args.join(' '));
const COMMANDS = [
  ...everyCommand(GIVEN).filter((args) => !isSharing(args)),
  ['export', '--note', 'See zqnote'],
  ['export', '--objective', 'Finish zqobjective'],
  ['run', '--write', '--provider', 'claude', 'Mend the zqrun. Never skip zqrunrule.'],
  ['check', '--update-baseline'],
  ['memory', 'compact'],
  ['memory', 'reindex'],
];

const GIT = [
  ['stash', '--include-untracked'],
  ['stash', 'pop'],
  ['clean', '-fd'],
  ['clean', '-fdx'],
  ['commit', '--all', '--allow-empty', '--message', 'Work'],
  ['add', '--all'],
  ['checkout', '-B', 'side'],
];

test.each(SEEDS)(
  'no word of a conversation is staged, whatever is run short of sharing (seed %i)',
  async (seed) => {
    const memory = { keepHandoffs: 1, compactAfter: 1 };
    const workspace = shop({
      '.mixai/config.json': JSON.stringify({ memory }),
      '.mixai/decisions/cents.md': 'Keep prices in cents.\n',
    });
    addAgent(workspace, 'claude', claudeAtLimit(undefined, [claudeReply({ type: 'text', text: 'Tried zqrunreply.' })]));
    const folders = [workspace, addWorktree(workspace, 'tree')];
    const servers = await Promise.all(folders.map((folder) => serve(folder, { name: 'claude-code' })));
    for (const folder of folders) converse(folder);
    const steps = [
      ...COMMANDS.map((args) => [args, (at) => folders[at].mixai(args, { timeout: 60_000 })]),
      ...HOOKS.map((hook) => [hook, (at) => folders[at].mixai(...hookCall(folders[at], ...hook))]),
      ...TOOLS.map(([name, input]) => [name, (at) => servers[at].client.callTool({ name, arguments: input })]),
      ...[...GIT, ...GIT].map((args) => [args, (at) => folders[at].run('git', args)]),
      ...[0, 1, 2].map(() => ['a conversation', (at) => converse(folders[at])]),
    ];
    const everyStep = fc.shuffledSubarray(steps, { minLength: steps.length });
    const places = fc.array(fc.nat(1), { minLength: steps.length, maxLength: steps.length });
    const [[sequence, where]] = fc.sample(fc.noBias(fc.tuple(everyStep, places)), { seed, numRuns: 1 });

    for (const folder of folders) folder.json(['export']);
    for (const [index, [name, act]] of sequence.entries()) {
      await act(where[index]);
      expect(stageable(folders[where[index]]).match(MARKER), `after step ${index}: ${JSON.stringify(name)}`).toBeNull();
    }
    for (const folder of folders) expect(stageable(folder).match(MARKER)).toBeNull();

    // The words were kept all along, and sharing does stage them.
    const kept = workspace
      .list('.git/mixai')
      .map((file) => workspace.read(file).toLowerCase())
      .join();
    for (const word of ['zqrequest', 'zqoutput', 'zqhookrule', 'zqgoal', 'zqrun', 'zqnote'])
      expect(kept).toContain(word);
    workspace.json(['export', '--share', '--session', converse(workspace).id]);
    expect(stageable(workspace)).toContain('zqrequest');
  },
  900_000,
);
