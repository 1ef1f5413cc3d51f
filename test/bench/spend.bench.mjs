// Compares `memory spend` with ccusage on published transcripts; without --ccusage="COMMAND", this part is left out.
// --spend=OWNER/NAME@COMMIT[:FOLDER][,…] names the trees whose Claude Code and Codex transcripts are counted.
// --sources=FOLDER holds the git directory of owner/name at FOLDER/owner+name/repo.
//
// The transcripts used so far were published in ingo-eichhorst/Irrlicht, entireio/external-agents,
// savekirk/session-bridge and PackmindHub/context-evaluator, and are not in this repository. They have no Claude Code
// fork and no Codex subagent.
import { basename, join, resolve } from 'node:path';
import { inWorkspace } from './measure.mjs';

const AGENTS = { claude: 'Claude Code', codex: 'Codex' };

/** A recording may join a thread and its fork. The fork's own header is followed by a copy of its parent's. */
function threadsIn(text) {
  const threads = [];
  let followsHeader = false;
  for (const line of text.split('\n')) {
    const id = line.includes('"type":"session_meta"') && JSON.parse(line).payload?.id;
    if (id && !followsHeader && !threads.some((thread) => thread.id === id)) threads.push({ id, lines: [] });
    threads.at(-1)?.lines.push(line);
    followsHeader = Boolean(id);
  }
  return threads;
}

/** Where the agent would keep this transcript, had it been made in the workspace. */
function filesOf({ root, home }, name, original) {
  const text = original.replace(/"cwd":"(?:[^"\\]|\\.)*"/g, `"cwd":${JSON.stringify(root)}`);
  if (/^.*"type":"session_meta"/.test(text)) {
    const folder = join(home, '.codex/sessions/2026/01/01');
    return threadsIn(text).map(({ id, lines }) => [
      join(folder, `rollout-2026-01-01T00-00-00-${id}.jsonl`),
      lines.join('\n'),
    ]);
  }
  const id = text.includes('"parentUuid"') && /"sessionId":"([\w-]+)"/.exec(text)?.[1];
  const folder = join(home, '.claude/projects', root.replace(/[^A-Za-z0-9]/g, '-'));
  return id ? [[join(folder, name.startsWith('agent-') ? `${id}/subagents/${name}` : `${id}.jsonl`), text]] : [];
}

/** Plants each conversation once: where a tree has several snapshots of it, the longest. */
function plant(workspace, tree, sources) {
  const [, repo, revision] = /^(.+?)@(.+)$/.exec(tree);
  const git = (...args) =>
    workspace.run('git', ['--git-dir', resolve(sources, repo.replace('/', '+'), 'repo'), ...args]).stdout;
  const files = {};
  for (const [, blob, path] of git('ls-tree', '-r', revision).matchAll(/ (\w+)\t(.+\.jsonl)$/gm)) {
    for (const [file, text] of filesOf(workspace, basename(path), git('cat-file', 'blob', blob)))
      if (text.length > (files[file]?.length ?? 0)) files[file] = text;
  }
  if (Object.keys(files).length === 0) throw new Error(`${tree} has no transcripts.`);
  workspace.write(files);
  return Object.keys(files);
}

function* compare(workspace, { ccusage, spend, sources }) {
  const files = spend.split(',').flatMap((tree) => plant(workspace, tree, sources));
  const { groups } = workspace.json(['memory', 'spend', '--sessions']);
  const [program, ...args] = ccusage.split(' ');
  for (const ours of groups) {
    const { key: agent, totalTokens, estimatedCostUsd, unpricedModels } = ours;
    const { totals } = JSON.parse(workspace.run(program, [...args, agent, 'daily', '--offline', '--json']).stdout);
    const name = `Spend, ${files.filter((file) => file.includes(`.${agent}`)).length} transcripts of ${AGENTS[agent]}`;
    const cost = totals.totalCost ?? totals.costUSD;
    const unpriced = unpricedModels.length > 0 ? `; no price for ${unpricedModels.join(', ')}` : '';
    yield {
      name: `${name}: tokens over ccusage's`,
      value: totalTokens / totals.totalTokens,
      note: `${totalTokens.toLocaleString('en')} and ${totals.totalTokens.toLocaleString('en')}`,
      atLeast: 0.99,
      atMost: 1.01,
    };
    yield {
      name: `${name}: cost over ccusage's`,
      value: estimatedCostUsd / cost,
      note: `$${estimatedCostUsd.toFixed(2)} and $${cost.toFixed(2)}${unpriced}`,
    };
  }
}

export default async function* (options) {
  if (options.ccusage) yield* inWorkspace({}, (workspace) => compare(workspace, options));
}
