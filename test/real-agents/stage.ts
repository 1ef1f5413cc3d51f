import { rmSync, symlinkSync } from 'node:fs';
import { networkInterfaces } from 'node:os';
import { dirname, join } from 'node:path';
import { onTestFailed, onTestFinished } from 'vitest';
import { sandbox } from '../support/sandbox.ts';
import { CLI } from '../support/workspace.mjs';
import { DRIVERS } from './drivers.ts';
import { MockModel } from './mock/server.ts';
import { NODE_24, RELEASES, releaseProgram } from './releases.mjs';

/** A throwaway project in which `mixai` and these real agents are on PATH and talk to a mock model. */
export async function stage(agents, options = {}) {
  const outside = Object.keys(networkInterfaces()).filter((name) => name !== 'lo');
  if (outside.length > 0)
    throw new Error(`The agents could reach ${outside}. Run these tests with "npm run test:agents".`);
  // A try that is retried would leave no trace of its cause.
  onTestFailed(({ task }) => console.warn(task.result.errors.at(-1).stack.slice(0, 4000)));
  const workspace = sandbox(options);
  const model = await new MockModel().start();
  onTestFinished(() => model.stop());
  // The agents need a shell and the usual tools.
  Object.assign(workspace.env, {
    PATH: `${workspace.bin}:/usr/bin:/bin`,
    SHELL: '/bin/bash',
    TERM: 'xterm-256color',
    DO_NOT_TRACK: '1',
  });
  symlinkSync(CLI, join(workspace.bin, 'mixai'));
  if (agents.some((name) => RELEASES[name].needsNode24)) {
    rmSync(join(workspace.bin, 'node'));
    symlinkSync(NODE_24, join(workspace.bin, 'node'));
    delete workspace.env.NODE_DISABLE_COMPILE_CACHE;
    workspace.env.NODE_COMPILE_CACHE = join(dirname(NODE_24), '../compile-cache');
  }
  for (const name of agents) {
    symlinkSync(releaseProgram(name), join(workspace.bin, RELEASES[name].command));
    DRIVERS[name].configure(workspace, model.url);
  }
  /** Runs one turn of an agent without a terminal. */
  const ask = (name, prompt, args = []) => {
    const { headless, promptOnStdin } = DRIVERS[name];
    return workspace.runAsync(RELEASES[name].command, [...headless, ...args, ...promptOnStdin], { input: prompt });
  };
  return { workspace, model, ask };
}
