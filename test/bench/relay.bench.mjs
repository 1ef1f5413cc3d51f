// The relay in a terminal of tmux's, between stand-ins for the agents. Linux only.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { addFakeAgents, openInClaude, saveLive } from '../support/relay.mjs';
import { ClaudeTranscript, CodexTranscript } from '../support/transcripts.mjs';
import { CLI, systemProgram } from '../support/workspace.mjs';
import { inWorkspace, memoryRow } from './measure.mjs';

const SETTLE_MS = 12_000;
const IDLE_MS = 30_000;
const MS_PER_TICK = 10;

function cpuMs(pid) {
  const fields = readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ')[1].split(' ');
  return fields.slice(11, 15).reduce((sum, ticks) => sum + Number(ticks), 0) * MS_PER_TICK;
}

async function* idle(name, pid) {
  await sleep(SETTLE_MS);
  const before = cpuMs(pid);
  await sleep(IDLE_MS);
  yield { name, value: (100 * (cpuMs(pid) - before)) / IDLE_MS, unit: '% of a core', atMost: 1 };
  yield memoryRow(name, Number(/VmRSS:\s+(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))[1]) / 1024, 80);
}

async function* measure(workspace) {
  workspace.write({ '.mixai/gateway.config.json': '{"relay":{"countdownSeconds":0}}' });
  for (let index = 0; index < 500; index++) {
    for (const Transcript of [ClaudeTranscript, CodexTranscript])
      new Transcript(workspace, { cwd: join(workspace.base, `other-${index % 50}`) })
        .user('Fix it.')
        .says('Done.')
        .save();
  }
  const starts = addFakeAgents(workspace, ['claude', 'codex']);
  const start = async (count) => {
    for (const deadline = Date.now() + 60_000; Date.now() < deadline; await sleep(20))
      if (starts()[count - 1]) return starts()[count - 1];
    throw new Error(`Agent ${count} never started.`);
  };
  const tmux = (...args) => workspace.run(systemProgram('tmux'), ['-S', join(workspace.base, 'tmux'), ...args]);
  tmux('-f', '/dev/null', 'new-session', '-d', process.execPath, CLI, 'relay', 'claude', 'codex');
  try {
    const claude = await start(1);
    const transcript = new ClaudeTranscript(workspace).user('Add discount codes to the cart. Never touch legacy.js.');
    for (let step = 0; step < 500; step++)
      transcript.runs(`cat ${step}.js`, 'const a = 1;\n'.repeat(800)).edits('cart.ts');
    openInClaude(claude, saveLive(transcript));
    yield* idle('`relay`, idle, in a conversation of 6 MB', claude.ppid);
    saveLive(transcript.hitsLimit());
    const limitedAt = Date.now();
    const seconds = ((await start(2)).at - limitedAt) / 1000;
    yield {
      name: "From its limit to the next agent's start, less the countdown",
      value: seconds,
      unit: ' s',
      atMost: 3,
    };
    yield* idle('`relay`, idle afterwards, going by transcripts alone beside 500 others', claude.ppid);
  } finally {
    tmux('kill-server');
  }
}

export default () => inWorkspace({ files: { 'cart.ts': 'export function total() {}\n' } }, measure);
