// Times the hooks on Claude Code's payloads, beside 1,000 records.
// Capture is scored on the 200 messages of test/fixtures/capture/held-out.tsv, in English and Chinese, of which 120 are
// hard negatives. A message counts as captured when anything is taken from it. Captures from commands and edits are not
// scored. One model wrote and labelled the messages and wrote the patterns, and real messages are longer, so expect
// less in use.
import { appendFileSync, rmSync, statSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { syntheticRecords } from '../memory/synthetic.mjs';
import { bundleRooms } from '../support/bundle.mjs';
import { ClaudeTranscript } from '../support/transcripts.mjs';
import { scoreCapture } from '../wording/held-out.mjs';
import { inWorkspace, timeRatio } from './measure.mjs';

export const isScaled = true;

const PROMPT = 'Why does the payment retry time out in the worker queue?';
const TEST_LOG = `${'ok 1 - a case passes in 3 ms\n'.repeat(200)}# pass 200\n# fail 0`;

async function* precision(workspace) {
  const { findLasting } = await import(pathToFileURL(await bundleRooms(workspace)));
  const { right, captured, wanted } = scoreCapture(findLasting);
  const share = (total) => ({ value: right / total, note: `${right} of ${total}` });
  yield { name: "Capture's precision", ...share(captured), atLeast: 0.8 };
  yield { name: "Capture's recall", ...share(wanted) };
}

/** The rows of one more turn, as text. */
function nextTurn(transcript, turn) {
  transcript.rows = [];
  transcript.user(`Tweak helper ${turn} so that it handles an empty cart.`);
  for (let step = 0; step < 4; step++) transcript.edits(`src/helper${turn % 50}.js`).runs('npm test', TEST_LOG);
  return transcript.says('The helper now returns zero for an empty cart, and the tests pass.').text();
}

function* speed(workspace, scale) {
  const transcript = new ClaudeTranscript(workspace).user(`${PROMPT} Never touch legacy.js.`).save();
  const addTurn = (turn) => appendFileSync(transcript.path, nextTurn(transcript, turn));
  const timed = (name, atMost, hook_event_name, fields, before) => {
    const input = JSON.stringify({
      session_id: transcript.id,
      transcript_path: transcript.path,
      hook_event_name,
      ...fields,
    });
    const { ratio, ms } = timeRatio(workspace, ['hook', 'claude'], { input, before, runs: 7 });
    return { name: `Hook: ${name}`, value: ratio, unit: '×', atMost, ms };
  };
  const edit = { tool_name: 'Edit', tool_input: { file_path: workspace.path('src/cart.js') } };
  const command = { tool_name: 'Bash', tool_input: { command: 'npm test' }, tool_response: { stdout: TEST_LOG } };
  const forgetCheckpoint = () => rmSync(workspace.path('.git/mixai/rolling'), { recursive: true, force: true });

  workspace.mixai(['memory', 'search', PROMPT]);
  yield timed('session start, 1,000 records', 10, 'SessionStart', { source: 'startup' });
  const short = timed('end of a turn, short transcript', undefined, 'Stop', {}, addTurn);
  yield short;
  yield timed('an edit', 3.5, 'PostToolUse', edit);
  yield timed('a command', 3.5, 'PostToolUse', command);
  yield timed('a prompt', 6, 'UserPromptSubmit', { prompt: PROMPT });
  const forgetCaptures = () => {
    for (const name of ['inbox', 'hooks/claims.jsonl'])
      rmSync(workspace.path(`.git/mixai/${name}`), { recursive: true, force: true });
  };
  const rule = { prompt: 'Always retry a payment in the worker queue.' };
  yield timed('a prompt that is captured', 6, 'UserPromptSubmit', rule, forgetCaptures);
  yield timed('session start, with a rolling checkpoint', 10, 'SessionStart', { source: 'compact' });

  const filler = Array.from({ length: 40 }, (_, turn) => nextTurn(transcript, turn)).join('');
  while (statSync(transcript.path).size < 200e6 * scale) appendFileSync(transcript.path, filler);
  yield timed('first sight of a transcript of 200 MB', undefined, 'Stop', {}, forgetCheckpoint);
  const long = timed('end of a turn, transcript of 200 MB', undefined, 'Stop', {}, addTurn);
  yield long;
  yield {
    name: 'The same, over the short transcript',
    value: long.value / short.value,
    atMost: 1.25,
    holdsAtScale: true,
  };
}

/** The dearest start: a handoff with a patch, commits and edits since, and tasks to look through. */
function* resuming(workspace) {
  const edit = (from, text) =>
    workspace.write(Object.fromEntries(Array.from({ length: 10 }, (_, n) => [`src/part${from + n}.js`, text])));
  rmSync(workspace.path('.git/mixai/rolling'), { recursive: true });
  const { id } = new ClaudeTranscript(workspace).user(PROMPT).save();
  for (let task = 0; task < 10; task++) workspace.json(['task', 'start', `Tidy part ${task}`]);
  edit(0, 'export const done = false;\n');
  workspace.json(['export', '--session', id]);
  for (const from of [5, 10, 15]) {
    edit(from, `export const done = ${from};\n`);
    workspace.commit(`Finish from ${from}`);
  }
  const input = JSON.stringify({ session_id: 'later', hook_event_name: 'SessionStart', source: 'startup' });
  const { stdout } = workspace.mixai(['hook', 'claude'], { input });
  if (!stdout.includes('3 new commits')) throw new Error(`The brief does not tell of the commits: ${stdout}`);
  const { ratio, ms } = timeRatio(workspace, ['hook', 'claude'], { input });
  const name = 'Hook: session start, with a handoff, commits since and ten tasks';
  yield { name, value: ratio, unit: '×', atMost: 10, ms };
}

export default (_, scale) =>
  inWorkspace({ files: { 'src/cart.js': '', ...syntheticRecords(1000 * scale) } }, async function* (workspace) {
    yield* speed(workspace, scale);
    yield* resuming(workspace);
    if (scale === 1) yield* precision(workspace);
  });
