// What the tests of `mixai run` share.
import { expect } from 'vitest';
import { DRIVERS } from './drivers.ts';
import { RELEASES } from './releases.mjs';
import { stage } from './stage.ts';

export const TASK = 'Add discount codes to the cart. Never touch src/legacy.js.';
export const ANSWER = 'Discount codes are in.';
export const FILES = { 'src/legacy.js': 'module.exports = {};\n' };

export const idOf = (name) => RELEASES[name].command;
export const ruleFor = (name, steps, when = 'Add discount codes') => ({ api: DRIVERS[name].api, when, steps });

export async function run(workspace, args) {
  const started = Date.now();
  const { status, stdout, stderr } = await workspace.mixaiAsync(['run', '--json', '--timeout', '90', ...args]);
  expect([0, 1], stderr).toContain(status);
  return { ...JSON.parse(stdout), status, stderr, seconds: ((Date.now() - started) / 1000).toFixed(1) };
}

/** The tokens of every reply so far. Anthropic's API counts the cache beside the input, and the others within it. */
export function served(model) {
  const replies = model.requests.filter(({ step }) => !step.error);
  const fromAnthropic = replies.filter(({ api }) => api === 'anthropic').length;
  return {
    inputTokens: 700 * replies.length + 300 * fromAnthropic,
    outputTokens: 50 * replies.length,
    cacheReadTokens: 300 * replies.length,
    totalTokens: 1050 * replies.length + 500 * fromAnthropic,
  };
}

export const spent = (workspace, ...flags) => workspace.json(['memory', 'spend', ...flags]).total;

/** A stage on which `name` is tried first, and an agent of another API takes over. */
export async function stageWithSuccessor(name) {
  const successor = name === 'claude' ? 'codex' : 'claude';
  const config = JSON.stringify({ routing: { order: [idOf(name)] } });
  return { successor, ...(await stage([name, successor], { files: { ...FILES, '.mixai/config.json': config } })) };
}
