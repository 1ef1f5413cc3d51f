// Stand-ins for agents in a terminal, and a clock for mixai that a test can move.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { CLI } from './workspace.mjs';

/** The command that runs mixai with a clock of its own, and a way to move that on, as sleep does. */
export function withClock(workspace) {
  const [shim, offset] = [join(workspace.base, 'clock.cjs'), join(workspace.base, 'offset')];
  const source = `const now = () => Real.now() + Number(require('fs').readFileSync(${JSON.stringify(offset)}, 'utf8'));
const Real = Date;
globalThis.Date = new Proxy(Real, { construct: (_, args) => new Real(...(args.length ? args : [now()])) });`;
  workspace.write({ [shim]: source, [offset]: '0' });
  let ahead = 0;
  return {
    mixai: [process.execPath, '--require', shim, CLI],
    now: () => Date.now() + ahead,
    sleep(ms) {
      ahead += ms;
      workspace.write({ [`${offset}.new`]: String(ahead) });
      workspace.run('/bin/mv', [`${offset}.new`, offset]);
    },
  };
}

/**
 * Puts programs on PATH that take the terminal as an agent does, start a child in a session of its own, and tidy up
 * nothing. `d` leaves a daemon, whose id goes to the file `daemon`. `q` quits with 7. Returns a function that lists their starts.
 */
export function addFakeAgents(workspace, names) {
  const log = join(workspace.base, 'starts.jsonl');
  workspace.write({ [log]: '' });
  for (const name of names) {
    workspace.addProgram(
      name,
      `const args = process.argv.slice(2);
if (!process.stdin.isTTY) process.exit(0);
const child = require('child_process').spawn('/bin/sleep', ['600'], { detached: true, stdio: 'ignore' });
require('child_process').execFileSync('/bin/stty', ['raw', '-echo'], { stdio: 'inherit' });
process.on('SIGWINCH', () => console.log('resized to', process.stdout.getWindowSize()[0]));
process.stdin.on('error', () => {}).on('data', (key) => {
  if (key.includes('q')) child.kill(), process.exit(7);
  if (key.includes('d')) require('child_process').spawn('/bin/sh', ['-c', '/bin/sleep 600 & echo $! >../daemon'], { detached: true, stdio: 'ignore' });
  if (key.includes('\\x03')) console.log('${name} saw Ctrl-C');
  if (key.includes('\\x1a')) process.kill(process.pid, 'SIGSTOP'), console.log('${name} is back');
});
if (args.includes('--exit-with-terminal')) process.stdin.on('close', () => process.exit(0)).on('end', () => process.exit(0));
for (const signal of ['SIGTERM', 'SIGHUP']) process.on(signal, () => process.kill(process.pid, 'SIGKILL'));
console.log('\\x1b[?1049h\\x1b[?25l\\x1b[?1000h${name} is working');
const { pid, ppid, env } = process;
const start = { name: '${name}', args, pid, ppid, child: child.pid, cwd: process.cwd(), folder: env.MIXAI_RELAY, at: Date.now() };
require('fs').appendFileSync(${JSON.stringify(log)}, JSON.stringify(start) + '\\n');`,
    );
  }
  return () => readFileSync(log, 'utf8').split('\n').slice(0, -1).map(JSON.parse);
}

/** Saves a transcript as a running agent would: its new rows have the present time. */
export function saveLive(transcript, now = Date.now()) {
  for (const row of transcript.rows.slice(transcript.savedRows ?? 0)) row.timestamp = new Date(now).toISOString();
  transcript.savedRows = transcript.rows.length;
  transcript.workspace.write({ [transcript.path]: transcript.text() });
  return transcript;
}

/** Says, as Claude Code does, which conversation one of its processes has open. */
export function openInClaude({ pid }, { workspace, id }) {
  workspace.write({ [join(workspace.home, `.claude/sessions/${pid}.json`)]: JSON.stringify({ pid, sessionId: id }) });
}

export function codexHitsLimit(transcript, resetsAtMs) {
  const primary = { used_percent: 100, resets_at: Math.ceil(resetsAtMs / 1000) };
  return transcript
    .event('token_count', { rate_limits: { primary } })
    .event('task_complete', { error: { message: 'Limit.', codex_error_info: 'usage_limit_exceeded' } });
}
