// Scores `export` on published conversations; without --conversations=FILE[,FILE…], this part is left out.
// A FILE holds { cases: [{ agent, repo, commit, path, cutAtLine, labels }] }. `labels` has an `objective` and lists of
// `instructions`, `findings`, `nextSteps` and `durable` rules. Each is present when the text has every keyword of one group
// in its `any`; the objective also has the `lines` of the messages that state it.
// --sources=FOLDER holds the git directory of owner/name at FOLDER/owner+name/repo. OpenCode's cases need sqlite3.
//
// The conversations were published by their authors with the Entire CLI, and each is cut in mid-task. A model wrote the
// labels before any handoff was seen. They quote other people's words, so they are not in this repository. The baseline
// is the last 4,000 tokens of what was said. Junk is any standing instruction that matches no labelled one, which
// counts more than a reader would.
//
// Two figures in docs/benchmarks.md are not repeated here. For comprehension, a model wrote five questions from each
// whole transcript, two others answered from the handoff or from a tail of the same length, and a fourth graded blind.
// For failing checks, a model read those of the 150 conversations of SWE-ContextBench Lite that the rules were not
// developed on.
import { readFileSync } from 'node:fs';
import { basename, resolve } from 'node:path';
import { inWorkspace, median } from './measure.mjs';
import { plantTranscript } from './public-transcripts.mjs';

const BUDGET_TOKENS = 4000;
const KINDS = {
  findings: { name: 'findings', atLeast: 0.92 },
  instructions: { name: 'instructions', atLeast: 0.9 },
  nextSteps: { name: 'next steps', atLeast: 0.9 },
};

/** Four characters a token, and one for each CJK character. */
function tokens(text) {
  const wide = text.match(/[\u3000-\u9fff\uac00-\ud7af\uff00-\uffef]/g)?.length ?? 0;
  return Math.ceil(wide + (text.length - wide) / 4);
}

/** Case, Markdown's marks and the kind of apostrophe do not count. */
const plain = (text) =>
  text
    .toLowerCase()
    .replace(/[\\`*]|^> ?/gm, '')
    .replaceAll('’', "'")
    .replace(/\s+/g, ' ')
    .trim();
const has = (text, { any }) => any.some((group) => group.every((keyword) => plain(text).includes(plain(keyword))));
const section = (handoff, title) =>
  handoff
    .split(/^## /m)
    .find((part) => part.startsWith(`${title}\n`))
    ?.slice(title.length) ?? '';
const bullets = (text) => text.split('\n').filter((line) => line.startsWith('- '));

/** Right when the request that leads the section is a labelled one. Being listed among the follow-ups is not enough. */
function leadsWithTask(handoff, objective, messages) {
  const lead = /(?:^>.*\n?)+/m.exec(section(handoff, 'Objective'))?.[0] ?? '';
  const opening = plain(lead).slice(0, 80);
  const isLabelled = ({ line, text }) => objective.lines.includes(line) && plain(text).includes(opening);
  return opening !== '' && (messages.some(isLabelled) || has(lead, objective));
}

function tailOf(messages) {
  let tail = messages
    .map(({ role, text }) => `${role}: ${text}`)
    .join('\n')
    .slice(-4 * BUDGET_TOKENS);
  while (tokens(tail) > BUDGET_TOKENS) tail = tail.slice(20);
  return tail;
}

function* exportCase(workspace, { agent, repo, commit, path, cutAtLine, labels }, sources) {
  const gitDir = resolve(sources, repo.replace('/', '+'), 'repo');
  const messages = plantTranscript(
    workspace,
    agent,
    workspace.git('--git-dir', gitDir, 'show', `${commit}:${path}`),
    cutAtLine,
  );
  yield {
    labels,
    messages,
    handoff: workspace.read(workspace.json(['export', '--from', agent]).path),
    tail: tailOf(messages),
  };
}

function* rowsOf(set, results) {
  const share = (flags) => {
    const count = flags.filter(Boolean).length;
    return { value: count / (flags.length || 1), note: `${count} of ${flags.length}` };
  };
  const leads = results.map(({ handoff, labels, messages }) => leadsWithTask(handoff, labels.objective, messages));
  yield { name: `${set}: opens with the request in hand`, ...share(leads), atLeast: 0.8 };
  for (const [kind, { name, atLeast }] of Object.entries(KINDS)) {
    const keptBy = (text) =>
      share(results.flatMap((result) => result.labels[kind].map((fact) => has(result[text], fact))));
    const { value, note } = keptBy('handoff');
    yield { name: `${set}: ${name}`, value, note: `${note}; the tail ${keptBy('tail').note}`, atLeast };
  }
  const junk = results.flatMap(({ handoff, labels }) =>
    bullets(section(handoff, 'Standing instructions')).map(
      (line) => ![...labels.instructions, ...labels.durable].some((fact) => has(line, fact)),
    ),
  );
  yield { name: `${set}: junk among standing instructions`, ...share(junk), atMost: 0.3 };
  yield {
    name: `${set}: median size`,
    value: median(results.map(({ handoff }) => tokens(handoff))),
    unit: ' tokens',
    atMost: BUDGET_TOKENS,
  };
}

export default async function* ({ conversations, sources }) {
  for (const file of conversations?.split(',') ?? []) {
    const results = [];
    for (const item of JSON.parse(readFileSync(file, 'utf8')).cases) {
      const project = { files: { 'README.md': '# Project\n' } };
      for await (const result of inWorkspace(project, (workspace) => exportCase(workspace, item, sources)))
        results.push(result);
    }
    yield* rowsOf(`Handoffs, ${basename(file, '.json')}`, results);
  }
}
