// Times day-one search over Claude Code conversations that were never exported: 300 made-up ones of about 400 KB each.
// With --history=FILE and --sources=FOLDER it takes SWE-ContextBench's instead, and scores the ranking too. FILE holds
// { repo, commit, issues: { ISSUE: [TASK…] } }, and FOLDER has that repository's git directory at owner+name/repo.
//
// That is the 300 conversations of SWE-ContextBench Lite. The data has no licence, and is not in this repository. Each
// query is the first line of one of 50 later issues, and the answer is the conversation that worked on the related
// task. A model transcribed those links. The fields and one weight were chosen on these queries, so expect less
// elsewhere.
import { readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { ClaudeTranscript, claudeFolder } from '../support/transcripts.mjs';
import { inWorkspace, memoryRow, timeAndMemory, timed, wallTime } from './measure.mjs';

export const isScaled = true;

const CONVERSATIONS = 300;
const VOCABULARY = 20_000;
const CASES = 'cases/SWEContextBench Lite';
const PARSE_ALL = `for (const name of fs.readdirSync(process.argv[1]))
  for (const line of fs.readFileSync(process.argv[1] + '/' + name, 'utf8').split('\\n')) if (line) try { JSON.parse(line) } catch {}`;

/** A few words are common and most are rare, as in real text. */
function wordSource() {
  let seed = 1;
  const word = () => {
    seed = (seed * 48271) % 2147483647;
    const rank = Math.floor(VOCABULARY ** (seed / 2147483647));
    return `w${rank.toString(20).replace(/\d/g, (digit) => 'klmnopqrst'[digit])}`;
  };
  return (count) => Array.from({ length: count }, word).join(' ');
}

function plantMadeUp(workspace, scale) {
  const words = wordSource();
  const output = 'a line of a file that the agent read, which is most of a transcript\n'.repeat(45);
  for (let number = 0; number < CONVERSATIONS * scale; number++) {
    const chat = new ClaudeTranscript(workspace).user(words(150));
    for (let step = 0; step < 30; step++) {
      chat.says(words(50), 'tool_use').tool('Read', { file_path: 'src/a.js' }, output, { details: { output } });
      chat.runs(`npm test -- ${words(8)}`, output, step % 10 === 0 ? 1 : 0).edits(`src/${words(1)}.js`);
    }
    chat.says(words(200)).save();
  }
  return [{ query: words(8) }];
}

/** Each copy beyond the first gets new ids. Gives each issue's first line, with the conversations that bear on it. */
function plantPublished(workspace, scale, { repo, commit, issues }, sources) {
  const git = (...args) => workspace.git('--git-dir', resolve(sources, repo.replace('/', '+'), 'repo'), ...args);
  const paths = git('ls-tree', '-rz', '--name-only', commit, `${CASES} Past Experience`).split('\0');
  const taskOf = new Map();
  for (const path of paths.filter((name) => name.endsWith('.jsonl'))) {
    const text = git('show', `${commit}:${path}`).replace(/"cwd":"[^"]*"/g, `"cwd":${JSON.stringify(workspace.root)}`);
    const session = /"sessionId":"([^"]+)"/.exec(text)[1];
    taskOf.set(session, /instance_id: ([\w.-]+__[\w.-]+-\d+)/.exec(text)?.[1]);
    for (let copy = 0; copy < scale; copy++)
      workspace.write({
        [join(claudeFolder(workspace, workspace.root), `${session}${copy || ''}.jsonl`)]: `${text}\n`,
      });
  }
  return Object.entries(issues).map(([issue, tasks]) => ({
    query: JSON.parse(git('show', `${commit}:${CASES}/${issue}.json`))
      .problem_statement.trim()
      .split('\n')[0],
    isRight: ({ session }) => tasks.includes(taskOf.get(session)),
  }));
}

function* measure(workspace, { history, sources }, scale) {
  workspace.json(['config', 'set', 'keep.historyDays', '0']);
  const questions = history
    ? plantPublished(workspace, scale, JSON.parse(readFileSync(history, 'utf8')), sources)
    : plantMadeUp(workspace, scale);
  const search = ({ query }) => ['memory', 'search', '--', query];
  const parse = wallTime(workspace, process.execPath, ['-e', PARSE_ALL, claudeFolder(workspace, workspace.root)]);
  const { ms, mib } = timeAndMemory(workspace, search(questions[0]));
  const name = `${CONVERSATIONS} conversations`;
  // The budget is of the published conversations. The made-up ones parse twice as fast, and have more words to index.
  const atMost = history && 8;
  yield { name: `History: first answer, ${name}`, value: ms / parse, unit: ' parses', ms, cost: ms, atMost };
  yield memoryRow(`History: first answer, ${name}`, mib, 250);
  const [later] = timed(workspace, `History: later search, ${name}`, search(questions[0]));
  yield { ...later, atMost: scale > 1 ? 30 : 10, holdsAtScale: true };
  if (!history || scale > 1) return;
  const ranks = questions.map((question) => workspace.json(search(question)).hits.findIndex(question.isRight));
  for (const [count, atLeast] of [
    [1, 0.68],
    [5, 0.86],
    [10, 0.92],
  ]) {
    const value = ranks.filter((rank) => rank >= 0 && rank < count).length / ranks.length;
    yield { name: `History: the right conversation among the first ${count}`, value, atLeast };
  }
}

export default async function* (options, scale) {
  yield* inWorkspace({ files: { 'README.md': '# Project\n' } }, (workspace) => measure(workspace, options, scale));
}
