// A server that is slow, or is loading its model, delays one search a minute and not each one.
import { spawn } from 'node:child_process';
import { rmSync, statSync } from 'node:fs';
import { type Project, unlinkedLocalPath } from '../../project/index.ts';
import { OWNER_ONLY, replaceFile } from '../../util/index.ts';

const PAUSE_MS = 60_000;
/** Sends one request, and ends the pause when it is answered. */
const WAKER = `const [url, body, marker] = process.argv.slice(1);
fetch(url, { method: 'POST', body, redirect: 'error', signal: AbortSignal.timeout(300000) })
  .then(({ ok }) => ok && marker && require('node:fs').rmSync(marker, { force: true }))`;

const markerOf = (project: Project): string | undefined => unlinkedLocalPath(project, 'cache/ollama-pause');

export function isPaused(project: Project): boolean {
  const marker = markerOf(project);
  const since = marker && statSync(marker, { throwIfNoEntry: false })?.mtimeMs;
  return Math.abs(Date.now() - (since || 0)) < PAUSE_MS;
}

export function setPaused(project: Project, paused: boolean): void {
  const marker = markerOf(project);
  try {
    if (marker && paused) replaceFile(marker, '', OWNER_ONLY);
    else if (marker) rmSync(marker, { force: true });
  } catch {
    // Where private state is read-only, each search asks the server.
  }
}

/** Ollama gives up loading a model when its client leaves, so the request is left to a process that outlives this one. */
export function wake(project: Project, url: string, body: object): void {
  const options = { env: project.host.env, detached: true, stdio: 'ignore', windowsHide: true } as const;
  spawn(process.execPath, ['-e', WAKER, url, JSON.stringify(body), markerOf(project) ?? ''], options)
    .on('error', () => {})
    .unref();
}
