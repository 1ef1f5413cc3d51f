// Times `export` on generated transcripts of 200 MB. A turn is a request, eight reads and edits, two test runs and two
// replies, with none of the agents' bookkeeping rows. With 1 KB outputs that makes about 10,000 turns.
// The unit is a parse: the time of a bare `readline` and `JSON.parse` of the same file. The peer is continues, with
// `inspect --write-md`.
//
// --continues="COMMAND" is timed on each transcript of the first size, with its session's id in place of {id}.
import { appendFileSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { estimateTokenCount } from 'tokenx';
import { ClaudeTranscript, CodexTranscript } from '../support/transcripts.mjs';
import { inWorkspace, memoryRow, Peer, timeAndMemory, timed, timeRatio } from './measure.mjs';

export const isScaled = true;

const BARE_PARSE = `const input = require('fs').createReadStream(process.argv[1]);
require('readline').createInterface({ input }).on('line', (line) => JSON.parse(line));`;

const sourceCode = (lines, seed) =>
  Array.from(
    { length: lines },
    (_, line) => `  const total${line} = items.filter((item) => item.key === ${seed}).map(toCents); // line ${line}`,
  ).join('\n');
const testLog = (lines, seed) =>
  Array.from({ length: lines }, (_, line) => `ok ${line} - case ${seed} passes in 3 ms`).join('\n');
const REPLY =
  'The helper now rounds down, and the totals stay in cents. I ran the suite again, because the fixtures had changed. ';

/** One turn of work: a request, then reads, edits and test runs whose output has `lines` lines. */
function addTurn(transcript, turn, lines) {
  transcript.user(`Tweak helper ${turn} so that it handles an empty cart.`);
  for (let step = 0; step < 8; step++) {
    transcript.runs(`cat src/helper${turn % 500}.js`, sourceCode(lines, turn)).edits(`src/helper${turn % 500}.js`);
    if (step % 4 === 3) transcript.runs('npm test', testLog(lines, turn), step === 3 ? 1 : 0).says(REPLY.repeat(3));
  }
}

function writeLongTranscript(transcript, bytes, lines) {
  transcript.user('Add discount codes to the cart. Never touch legacy.js.').save();
  for (let turn = 0; statSync(transcript.path).size < bytes; turn++) {
    transcript.rows = [];
    addTurn(transcript, turn, lines);
    appendFileSync(transcript.path, transcript.text());
  }
}

/** The densest shape costs the most for each byte, so it alone is taken to the larger size. */
const SHAPES = [
  { label: 'Claude Code, 1 MB outputs', Transcript: ClaudeTranscript, lines: 12_000 },
  { label: 'Claude Code, 8 KB outputs', Transcript: ClaudeTranscript, lines: 100 },
  { label: 'Codex, 8 KB outputs', Transcript: CodexTranscript, lines: 100 },
  { label: 'Claude Code, 1 KB outputs', Transcript: ClaudeTranscript, lines: 12, isDense: true, withNative: true },
  { label: 'Codex, 1 KB outputs', Transcript: CodexTranscript, lines: 12, isDense: true },
];

function* measureExport(workspace, { label, Transcript, lines, withNative }, continues, scale) {
  const transcript = new Transcript(workspace);
  writeLongTranscript(transcript, 200e6 * scale, lines);
  const before = () => {
    for (const folder of ['.mixai', '.git/mixai']) rmSync(workspace.path(folder), { recursive: true, force: true });
  };
  const baseline = ['-e', BARE_PARSE, transcript.path];
  const { ratio, ms, mib } = timeRatio(workspace, ['export'], {
    runs: scale > 1 ? 3 : 7,
    baseline,
    before,
    memory: true,
  });
  const tokens = estimateTokenCount(workspace.read('.mixai/HANDOFF.md'));
  const command = scale === 1 && continues?.replace('{id}', transcript.id);
  const peers = command ? [new Peer('continues', command, 10).run(workspace)] : [];
  const name = `\`export\`, 200 MB, ${label}`;
  yield { name, value: ratio, unit: ' parses', ms, cost: ms, atMost: 2, peers };
  yield memoryRow(name, mib, 150);
  if (!withNative) return;
  yield { name: 'Its HANDOFF.md', value: tokens, unit: ' tokens', atMost: 4000, holdsAtScale: true };
  before();
  const native = timeAndMemory(workspace, ['switch', 'gemini', '--native', '--no-launch']);
  yield memoryRow('`switch --native` from it', native.mib, 150);
}

function* measureSessions(workspace, scale) {
  // Codex's first line holds its instructions.
  const meta = { base_instructions: { text: 'x'.repeat(19_000) } };
  for (let index = 0; index < 2010 * scale; index++) {
    const cwd = index < 10 * scale ? workspace.root : join(workspace.base, `other-${index % (200 * scale)}`);
    for (const Transcript of [ClaudeTranscript, CodexTranscript])
      new Transcript(workspace, { cwd, meta }).user('Fix the cart.').says('Done.').save();
  }
  const name = "`sessions` beside 2,000 of other projects' in each of two agents";
  yield* timed(workspace, name, ['sessions'], { atMost: 10, runs: scale > 1 ? 3 : 9 });
}

export default async function* ({ continues }, scale) {
  const project = { files: { 'a.js': '' } };
  for (const shape of SHAPES.filter(({ isDense }) => isDense || scale === 1))
    yield* inWorkspace(project, (workspace) => measureExport(workspace, shape, continues, scale));
  yield* inWorkspace(project, (workspace) => measureSessions(workspace, scale));
}
