import { systemProgram } from './workspace.mjs';

/** The command that runs another with no network but loopback. It fails, rather than skips, where there is none. */
export function withoutNetwork(command) {
  if (process.platform !== 'linux')
    throw new Error('These tests need Linux, to take the network away from what they start.');
  const asRoot = process.getuid() === 0 ? [] : ['--map-root-user'];
  const bringUpLoopback = ['sh', '-c', '"$0" link set lo up && exec "$@"', systemProgram('ip')];
  return [systemProgram('unshare'), ...asRoot, '--net', ...bringUpLoopback, ...command];
}
