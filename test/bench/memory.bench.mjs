// Times search over generated records of about 800 bytes, with embeddings off. The query's words are the commonest, so
// nearly all records match, and the files that they cite do not exist.
// Retrieval is scored on five conversations of LoCoMo (Maharana et al., ACL 2024, arXiv:2402.17753), with each turn
// saved as a record. Weights were chosen on its questions. The data is for non-commercial use, and is not in this
// repository.
//
// --locomo=FILE holds [{ records: [{ id, text }], questions: [{ question, evidence }] }].
import { readFileSync, rmSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { syntheticRecords, syntheticTranscript } from '../memory/synthetic.mjs';
import { bundleRooms } from '../support/bundle.mjs';
import { inWorkspace, timed } from './measure.mjs';

export const isScaled = true;

export const SEARCH = ['memory', 'search', 'why does the payment retry time out in the worker queue?'];
const TRANSCRIPT_MIB = 30;

function* speed(workspace, count, atMost, scale) {
  const size = `${count.toLocaleString('en')} records`;
  const records = syntheticRecords(count * scale);
  const paths = Object.keys(records);
  workspace.write(records);
  const isHuge = count * scale > 10_000;
  const search = (name, options) => timed(workspace, name, SEARCH, { runs: isHuge ? 3 : 9, ...options });
  const clear = () => rmSync(workspace.path('.git/mixai'), { recursive: true, force: true });
  const change = (round) => workspace.write({ [paths[round]]: `# Changed in round ${round}\n` });
  if (count < 10_000) workspace.mixai(SEARCH);
  else yield* search(`First index, ${size}`, { atMost: 120, runs: isHuge ? 1 : 3, before: clear, memory: true });
  yield* search(`Search, ${size}`, { atMost });
  yield* search(`Search after a change, ${size}`, { atMost, before: change, memory: 120 });
  if (count < 10_000 || scale > 1) return;
  workspace.write({ '.git/mixai/handoffs/2026-01-01-long/TRANSCRIPT.md': syntheticTranscript(TRANSCRIPT_MIB << 20) });
  yield* search(`First index of a transcript of ${TRANSCRIPT_MIB} MiB`, { runs: 1 });
  yield* search(`Search, ${size} and that transcript`, { memory: 120 });
}

export async function* retrieval(workspace, file, { name = 'Retrieval', recall = 0.637 } = {}) {
  const { embedAll, openProject, saveRecords, searchMemory } = await import(
    pathToFileURL(await bundleRooms(workspace))
  );
  const host = { ...workspace, platform: process.platform, now: () => new Date(), warn: console.error };
  const scores = [];
  for (const [index, { records, questions }] of JSON.parse(readFileSync(file, 'utf8')).entries()) {
    workspace.write({ [`${index}/README.md`]: '' });
    const project = openProject({ ...host, cwd: workspace.path(String(index)) });
    const saved = await saveRecords(
      project,
      records.map(({ text }) => ({ text })),
    );
    await embedAll(project);
    const ours = new Map(records.map(({ id }, at) => [id, saved[at].id]));
    for (const { question, evidence } of questions) {
      const found = (await searchMemory(project, { query: question })).hits.map(({ id }) => id);
      const ranks = evidence.map((id) => found.indexOf(ours.get(id)) + 1).filter(Boolean);
      scores.push({ recall: ranks.length / evidence.length, reciprocal: 1 / Math.min(...ranks) });
    }
  }
  const mean = (key) => scores.reduce((sum, score) => sum + score[key], 0) / scores.length;
  const note = `${scores.length} questions`;
  yield { name: `${name}, recall@10`, value: mean('recall'), atLeast: recall, note };
  yield { name: `${name}, MRR@10`, value: mean('reciprocal'), atLeast: 0.48, note };
}

export default async function* ({ locomo }, scale) {
  yield* inWorkspace({}, (workspace) => speed(workspace, 1000, 7, scale));
  yield* inWorkspace({}, (workspace) => speed(workspace, 10_000, 15, scale));
  if (locomo && scale === 1) yield* inWorkspace({ git: false }, (workspace) => retrieval(workspace, locomo));
}
