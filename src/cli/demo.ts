import { spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { runGit } from '../git/index.ts';
import { reviewInbox } from '../memory/index.ts';
import { openProject } from '../project/index.ts';
import { findExecutable, type Host, realPath, renderTemplate, replaceFile, UserError } from '../util/index.ts';

export interface DemoStep {
  title: string;
  command: string;
  output: string;
  /** True when the step gave the expected result. */
  passed: boolean;
}

const RESET_AFTER_SECONDS = 3 * 3600;
const TRANSCRIPT = '.codex/sessions/2026/01/01/rollout-demo.jsonl';
const COMMITTED_FILES = {
  'package.json': '{ "scripts": { "test": "node --test" } }\n',
  'src/cart.js': 'export const total = (items) => items.reduce((sum, item) => sum + item.cents, 0);\n',
};
const AGENTS_WORK = {
  'src/discount.js':
    'const CODES = { SAVE10: 10 };\nexport const applyDiscount = (cents, code) => cents * (1 - CODES[code] / 100);\n',
};

/** A throwaway project, with a home of its own so that nothing of the user's is read. */
class DemoProject {
  private readonly root: string;
  private readonly host: Host;

  constructor(
    host: Host,
    folder: string,
    private readonly cliPath: string,
  ) {
    const home = join(folder, 'home');
    const { PATH, SystemRoot, TZ } = host.env;
    const env = {
      PATH,
      SystemRoot,
      TZ,
      HOME: home,
      USERPROFILE: home,
      GIT_CONFIG_NOSYSTEM: '1',
      MIXAI_EMBEDDINGS: 'off',
    };
    this.root = join(folder, 'shop');
    this.host = { ...host, home, env };
  }

  write(files: Record<string, string>): void {
    for (const [path, content] of Object.entries(files)) replaceFile(join(this.root, path), content);
  }

  read(path: string): string {
    return readFileSync(join(this.root, path), 'utf8');
  }

  plantTranscript(): void {
    const now = this.host.now();
    const reset = String(Math.floor(now.getTime() / 1000) + RESET_AFTER_SECONDS);
    const values = { root: JSON.stringify(this.root).slice(1, -1), now: now.toISOString(), reset };
    replaceFile(join(this.host.home, TRANSCRIPT), renderTemplate('demo/transcript.jsonl', values));
  }

  git(...args: string[]): void {
    const { status, stderr } = runGit({ host: this.host, root: this.root }, [
      '-c',
      'user.name=Demo',
      '-c',
      'user.email=demo@example.invalid',
      ...args,
    ]);
    if (status !== 0)
      throw new UserError(`The demo could not run "git ${args[0]}": ${stderr.trim()}`, 'Check that git works here.');
  }

  commit(message: string): void {
    this.git('add', '--all');
    this.git('commit', '--message', message);
  }

  /** The end of the id of the inbox's record with these words. */
  proposalAbout(words: string): string {
    const { inbox } = reviewInbox(openProject({ ...this.host, cwd: this.root }));
    return (
      inbox
        .find(({ title, body }) => `${title} ${body}`.includes(words))
        ?.id.split('-')
        .at(-1) ?? words
    );
  }

  /** Runs the real command, and passes if it exits as expected and prints `expected`. */
  mixai(title: string, args: string[], expected: string, exitCode = 0): DemoStep {
    const { status, stdout, stderr } = spawnSync(process.execPath, [this.cliPath, ...args], {
      cwd: this.root,
      env: this.host.env,
      encoding: 'utf8',
    });
    const passed = status === exitCode && stdout.includes(expected);
    const command = ['mixai', ...args.map((word) => (word.includes(' ') ? `"${word}"` : word))].join(' ');
    return { title, command, output: (passed ? stdout : stdout + stderr).trimEnd(), passed };
  }
}

/** Takes the real commands through a handoff, sharing, a search and a drift check, in a temporary repository. */
export function* runDemo(host: Host, cliPath: string): Generator<DemoStep> {
  if (!findExecutable(host, 'git'))
    throw new UserError('The demo needs git, which is not on PATH.', 'Install git and try again.');
  const folder = realPath(mkdtempSync(join(tmpdir(), 'mixai-demo-')));
  try {
    const shop = new DemoProject(host, folder, cliPath);
    shop.write(COMMITTED_FILES);
    shop.git('init', '--initial-branch=main');
    shop.commit('Add the cart');
    shop.write(AGENTS_WORK);
    shop.plantTranscript();

    const handoff = shop.mixai(
      'Codex hits its usage limit in the middle of a task. Hand the work to Claude Code.',
      ['switch', 'claude', '--no-launch'],
      'usage limit',
    );
    yield handoff;
    if (!handoff.passed) return;
    const text = shop.read('.mixai/HANDOFF.md').trimEnd();
    yield {
      title: 'This is what Claude Code starts with. No model wrote it.',
      command: 'cat .mixai/HANDOFF.md',
      output: text,
      passed: text.includes('SAVE10 rounds down'),
    };
    yield shop.mixai(
      'None of that can be committed yet. Share the handoff for the pull request, with what looks secret masked.',
      ['share', '--yes'],
      'Masked in 1 line',
    );
    yield shop.mixai(
      "Codex's decision waits in a private inbox. Accept it for the team.",
      ['memory', 'review', '--accept', shop.proposalAbout('plain object')],
      '.mixai/decisions/',
    );
    shop.commit('Add discount codes');
    yield shop.mixai(
      'Weeks later, any agent can ask why.',
      ['search', 'why not a database table', '--limit', '1'],
      'plain object',
    );
    shop.git('mv', 'src/discount.js', 'src/promotions.js');
    shop.commit('Rename discounts to promotions');
    yield shop.mixai(
      'Someone renames src/discount.js, and the decision still points at it. The check notices.',
      ['check'],
      'src/promotions.js',
      1,
    );
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
