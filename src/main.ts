#!/usr/bin/env node
const SUPPORTED = '20.19+, 22.13+ or 24+';

// V8 considers optimising a function after it has run this much bytecode, 67,584 by default. A search may have to index.
const BUDGET = 1_000_000;
const SEARCH_BUDGET = 350_000;

const argv = process.argv.slice(2);
const isHook = argv[0] === 'hook' && argv[1] && !argv.includes('--help') && !argv.includes('-h');
const runHook = async (args: string[]): Promise<void> =>
  (await import('./hooks/index.ts')).runHook(args, () => optimiseLater(BUDGET));

/** Later versions have other flags, and a compile cache that a changed flag would void. */
function setV8Flags(flags: string): void {
  if (process.versions.node.startsWith('20.')) process.getBuiltinModule('node:v8').setFlagsFromString(flags);
}

/**
 * On Node 20, a search, a check or a session's start spends a fifth of its CPU time on optimising functions that are
 * hardly called again, and on compiling each regular expression twice. This takes 5 ms, and would slow the reading of a
 * long transcript. It sets only numbers: after `--no-regexp-tier-up`, a pattern that has already run crashes the process.
 */
const optimiseLater = (budget: number): void => setV8Flags(`--interrupt-budget=${budget} --regexp-tier-up-ticks=0`);

/** A changed flag voids the compiled code of Node's own modules, which `check` loads late, and again in its thread. */
async function hurryCheck(): Promise<void> {
  // A pattern takes its ticks when it is made.
  setV8Flags('--regexp-tier-up-ticks=0');
  await import('./cli/commands/check.ts');
  setV8Flags('--regexp-tier-up-ticks=1');
  const atFirstPause = setImmediate(optimiseLater, BUDGET).unref();
  process.once('worker', (worker) => {
    clearImmediate(atFirstPause);
    worker.once('online', () => optimiseLater(BUDGET));
  });
  // Once all is written, this spares Node the time to take a large heap apart.
  process.once('beforeExit', () => process.exit());
}

function run(): void {
  // Node 22 and later can keep compiled chunks between runs.
  (process.getBuiltinModule('node:module') as { enableCompileCache?(): void }).enableCompileCache?.();
  // An agent waits for every hook, so a hook does not load the command line's parser.
  if (isHook) void runHook(argv.slice(1));
  else {
    void import('./cli/index.ts').then(async ({ runCli }) => {
      if (argv[0] === 'check') await hurryCheck();
      else if (/^(?:memory )?search\b/.test(argv.join(' '))) optimiseLater(SEARCH_BUDGET);
      process.exitCode = await runCli(argv, {
        serveMcp: async (host, options) => (await import('./mcp/index.ts')).serveMcp(host, options),
        runHook,
      });
    });
  }
}

/** npm only warns of `engines`, and a version manager may pick another Node in each folder. */
function refuseThisNode(): void {
  process.stderr.write(
    `mixai: Node ${process.versions.node} cannot run mixai.\nPut Node ${SUPPORTED} first on PATH.\n`,
  );
  // To an agent, a hook's exit code 2 is an order to stop.
  process.exitCode = isHook ? 0 : 2;
}

// This is the newest function that mixai cannot do without: Node 18, 21 and 22.0 to 22.2 lack it.
if (typeof process.getBuiltinModule === 'function') run();
else refuseThisNode();

export {};
