import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { CHECKOUT } from '../support/workspace.mjs';

/** The agents' releases that the tests run. Each gets its own folder, so that two majors can live side by side. */
export const RELEASES = {
  claude: {
    spec: '@anthropic-ai/claude-code@2.1.358',
    command: 'claude',
    installScript: '@anthropic-ai/claude-code/install.cjs',
  },
  codex: { spec: '@openai/codex@0.177.3', command: 'codex' },
  gemini: { spec: '@google/gemini-cli@0.72.0', command: 'gemini' },
  copilot: { spec: '@github/copilot@1.0.102', command: 'copilot' },
  pi: { spec: '@earendil-works/pi-coding-agent@1.11.0', command: 'pi', needsNode24: true },
  qwen: { spec: '@qwen-code/qwen-code@0.24.4', command: 'qwen', needsNode24: true },
  opencode: { spec: '@opencode/cli@2.2.5', command: 'opencode', installScript: '@opencode/cli/postinstall.mjs' },
  kilo: { spec: '@kilocode/cli@7.7.7', command: 'kilo' },
  cline: { spec: 'cline@3.0.76', command: 'cline' },
  opencode1: { spec: 'opencode-ai@1.19.5', command: 'opencode', installScript: 'opencode-ai/postinstall.mjs' },
};

/** For a release with `needsNode24`. */
export const NODE_24 = join(CHECKOUT, '.cache/node24/bin/node');

export async function installNode24() {
  if (existsSync(NODE_24)) return;
  const args = ['create', '--yes', '--quiet', '--prefix', dirname(dirname(NODE_24)), '-c', 'conda-forge', 'nodejs=24'];
  const [status] = await once(spawn('micromamba', args, { stdio: 'inherit' }), 'exit').catch(() => []);
  if (status !== 0)
    throw new Error(
      `Some agents, and the newest npm, need Node 24. Install micromamba, or link a Node 24 at ${NODE_24}.`,
    );
}

export const releaseFolder = (name) =>
  join(CHECKOUT, '.cache/agents', RELEASES[name].spec.replace(/\W+/g, '-').replace(/^-/, ''));

export const releaseProgram = (name) => join(releaseFolder(name), 'node_modules/.bin', RELEASES[name].command);
