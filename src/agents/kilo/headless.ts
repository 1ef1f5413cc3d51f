import type { HeadlessRequest, HeadlessRun } from '../headless.ts';
import { runOf } from '../opencode/headless.ts';
import { IN_PROCESS } from './variant.ts';

// No flag keeps Kilo from starting the servers in a project's `.kilo/mcp.json`, or those that an organisation sets.
export const canBeReadOnly = false;

export const prepare = async (request: HeadlessRequest): Promise<HeadlessRun> => ({
  ...runOf(request),
  env: IN_PROCESS,
});
