import { homedir } from 'node:os';
import { isAbsolute, join } from 'node:path';

/** All that mixai knows of the machine. Rooms take it as a value, so a test can pass another platform or clock. */
export interface Host {
  cwd: string;
  home: string;
  env: NodeJS.ProcessEnv;
  platform: NodeJS.Platform;
  now(): Date;
  /** Shows a warning that is not part of the result, such as a skipped file or an ignored setting. */
  warn(message: string): void;
  /** True for a server, where it pays to keep indexes in memory and watch their files. */
  isLongRunning?: boolean;
  /** Shows how far a long job is, from 0 to 1. */
  progress?(job: string, share: number): void;
}

export function processHost(warn: (message: string) => void): Host {
  return {
    cwd: process.cwd(),
    home: homedir(),
    env: process.env,
    platform: process.platform,
    now: (): Date => new Date(),
    warn,
  };
}

export const withoutWarnings = (host: Host): Host => ({ ...host, warn(): void {} });

/** Where mixai keeps what belongs to this machine and to no one project. */
export function stateFolder({ env, home, platform }: Host): string {
  const configured = platform === 'win32' ? env.LOCALAPPDATA : env.XDG_STATE_HOME;
  return join(configured && isAbsolute(configured) ? configured : join(home, '.local/state'), 'mixai');
}

/** Where mixai keeps what it can download again. */
export function cacheFolder({ env, home, platform }: Host): string {
  const configured = [env.XDG_CACHE_HOME, platform === 'win32' && env.LOCALAPPDATA].find(
    (one) => one && isAbsolute(one),
  );
  return join(configured || join(home, platform === 'darwin' ? 'Library/Caches' : '.cache'), 'mixai');
}

/** A folder on this machine that mixai works in. A `Project` is one. */
export interface Place {
  host: Host;
  root: string;
}
