// A throwaway project with its own home and PATH. Plain JavaScript, so that benchmarks can use it too.
import { spawn, spawnSync } from 'node:child_process';
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, dirname, join, relative, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';

export const CHECKOUT = fileURLToPath(new URL('../..', import.meta.url));
export const CLI = join(CHECKOUT, 'dist/bin/mixai.js');

export function systemProgram(name) {
  const path = process.env.PATH.split(delimiter)
    .map((folder) => join(folder, name))
    .find(existsSync);
  if (!path) throw new Error(`The tests need ${name} on PATH.`);
  return path;
}

export class Workspace {
  constructor({ git = true, name = 'project', files = {}, parent = tmpdir() } = {}) {
    this.base = realpathSync(mkdtempSync(join(parent, 'mixai-test-')));
    this.root = join(this.base, name);
    this.home = join(this.base, 'home');
    this.bin = join(this.base, 'bin');
    const temporary = join(this.base, 'tmp');
    for (const folder of [this.root, this.home, this.bin, temporary]) mkdirSync(folder, { recursive: true });
    symlinkSync(process.execPath, join(this.bin, 'node'));
    symlinkSync(systemProgram('git'), join(this.bin, 'git'));
    this.env = {
      HOME: this.home,
      USERPROFILE: this.home,
      PATH: this.bin,
      TMPDIR: temporary,
      TZ: 'UTC',
      LANG: 'C.UTF-8',
      NODE_DISABLE_COMPILE_CACHE: '1',
      MIXAI_EMBEDDINGS: 'off',
      GIT_CONFIG_NOSYSTEM: '1',
      GIT_AUTHOR_NAME: 'Dev',
      GIT_AUTHOR_EMAIL: 'dev@example.com',
      GIT_COMMITTER_NAME: 'Dev',
      GIT_COMMITTER_EMAIL: 'dev@example.com',
    };
    if (git) this.git('init', '--quiet', '--initial-branch=main');
    this.write(files);
    if (git && Object.keys(files).length > 0) this.commit('Start');
  }

  path(file) {
    return resolve(this.root, file);
  }

  /** Writes `{ path: content }`, relative to the project. A null content deletes. */
  write(files) {
    for (const [file, content] of Object.entries(files)) {
      mkdirSync(dirname(this.path(file)), { recursive: true });
      if (content === null) rmSync(this.path(file), { recursive: true });
      else writeFileSync(this.path(file), content);
    }
  }

  read(file) {
    return readFileSync(this.path(file), 'utf8');
  }

  exists(file) {
    return existsSync(this.path(file));
  }

  /** Every file under a folder, relative to the project. */
  list(folder) {
    if (!this.exists(folder)) return [];
    return readdirSync(this.path(folder), { recursive: true, withFileTypes: true })
      .filter((entry) => entry.isFile())
      .map((entry) => relative(this.root, join(entry.parentPath, entry.name)))
      .sort();
  }

  /** Every file of the store and of its private state. */
  stored() {
    return [...this.list('.mixai'), ...this.list('.git/mixai')];
  }

  /** Runs a program to its end. Options: `cwd`, `env` (added to the workspace's), `input`. */
  run(command, args, { cwd = '.', env, input = '', timeout } = {}) {
    const options = { cwd: this.path(cwd), env: { ...this.env, ...env }, input, encoding: 'utf8', maxBuffer: 1 << 28 };
    const { status, stdout, stderr, error } = spawnSync(command, args, { ...options, timeout, killSignal: 'SIGKILL' });
    if (error && error.code !== 'EPIPE') throw error;
    return { status, stdout, stderr };
  }

  /** Like `run`, for programs that run side by side or talk to a server in this process. */
  runAsync(command, args, { cwd = '.', env, input = '' } = {}) {
    const child = spawn(command, args, { cwd: this.path(cwd), env: { ...this.env, ...env } });
    const result = { stdout: '', stderr: '' };
    for (const stream of ['stdout', 'stderr']) {
      child[stream].setEncoding('utf8').on('data', (text) => {
        result[stream] += text;
      });
    }
    child.stdin.on('error', () => {}).end(input);
    return new Promise((done, fail) => child.on('error', fail).on('close', (status) => done({ ...result, status })));
  }

  git(...args) {
    const { status, stdout, stderr } = this.run('git', args);
    if (status !== 0) throw new Error(`git ${args.join(' ')}: ${stderr}${stdout}`);
    return stdout.trimEnd();
  }

  /** Commits everything, optionally at an ISO date, and returns the commit's id. */
  commit(message, date) {
    this.git('add', '--all');
    const env = date ? { GIT_AUTHOR_DATE: date, GIT_COMMITTER_DATE: date } : {};
    const { status, stderr } = this.run('git', ['commit', '--quiet', '--allow-empty', '--message', message], { env });
    if (status !== 0) throw new Error(`git commit: ${stderr}`);
    return this.git('rev-parse', 'HEAD');
  }

  /** Runs the built CLI. */
  mixai(args, options) {
    return this.run(process.execPath, [CLI, ...args], options);
  }

  mixaiAsync(args, options) {
    return this.runAsync(process.execPath, [CLI, ...args], options);
  }

  /** Runs the built CLI with `--json` and returns the result. Throws on a usage or environment error. */
  json(args, options) {
    const { status, stdout, stderr } = this.mixai(['--json', ...args], options);
    if (status !== 0 && status !== 1) throw new Error(`mixai ${args.join(' ')} exited ${status}: ${stderr}`);
    return JSON.parse(stdout);
  }

  /** Puts a Node script on the workspace's PATH. */
  addProgram(name, source) {
    writeFileSync(join(this.bin, name), `#!${process.execPath}\n${source}`, { mode: 0o755 });
  }

  remove() {
    rmSync(this.base, { recursive: true, force: true, maxRetries: 3 });
  }
}
