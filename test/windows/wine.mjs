// A throwaway Windows machine. The user's home and programs are on C:, and projects on D:.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import {
  closeSync,
  cpSync,
  mkdirSync,
  mkdtempSync,
  openSync,
  readFileSync,
  realpathSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { CHECKOUT, systemProgram } from '../support/workspace.mjs';
import { serveGit } from './git-server.mjs';

export const NODE_VERSION = '22.22.2';
export const NODE_FOLDER = join(CHECKOUT, `.cache/node-${NODE_VERSION}-windows`);
const USER = 'Ana María';
const TIME_LIMIT_MS = 100_000;

export class Windows {
  base = realpathSync(mkdtempSync(join(tmpdir(), 'mixai-wine-')));
  prefix = join(this.base, 'prefix');
  drives = { C: join(this.prefix, 'drive_c'), D: join(this.base, 'drive_d') };
  home = join(this.drives.C, 'users', USER);
  npm = join(this.home, 'AppData/Roaming/npm');
  node = join(this.drives.C, 'Program Files/nodejs/node.exe');
  git = join(this.drives.C, 'Program Files/Git/git.exe');
  cli = join(this.npm, 'node_modules/mixai/dist/bin/mixai.js');
  env = {
    HOME: join(this.base, 'home'),
    TMPDIR: this.base,
    PATH: '/usr/bin:/bin',
    LANG: 'C.UTF-8',
    USER,
    WINEPREFIX: this.prefix,
    WINEDEBUG: '-all',
    WINEDLLOVERRIDES: 'mscoree,mshtml,winemenubuilder.exe=',
    WINEPATH: [this.npm, dirname(this.node), dirname(this.git)].map((folder) => this.path(folder)).join(';'),
    NODE_OPTIONS: '--require C:\\git\\git-client.cjs',
    MIXAI_EMBEDDINGS: 'off',
  };

  /** What Windows calls a Linux path. */
  path(linux) {
    const [letter, folder] = Object.entries(this.drives).find(([, one]) => linux.startsWith(one));
    return `${letter}:${linux.slice(folder.length).replaceAll('/', '\\')}`;
  }

  async start() {
    for (const folder of [this.prefix, this.drives.D, this.env.HOME]) mkdirSync(folder);
    // The server outlives its last client by this many seconds, so it ends even when the tests are killed.
    for (const line of ['wineserver -p60', 'wine wineboot --init', 'wine winecfg -v win10']) {
      const [program, ...args] = line.split(' ');
      const { status, stderr } = await this.runOnLinux(program, args);
      if (status !== 0) throw new Error(`"${line}" ended with ${status}: ${stderr}`);
    }
    rmSync(join(this.prefix, 'dosdevices/z:'));
    symlinkSync(this.drives.D, join(this.prefix, 'dosdevices/d:'));

    cpSync(join(NODE_FOLDER, 'node.exe'), this.node);
    for (const name of ['dist', 'templates', 'package.json'])
      cpSync(join(CHECKOUT, name), join(this.npm, 'node_modules/mixai', name), { recursive: true });
    await this.addShim('mixai', this.cli);
    // Windows runs the rest of a line after this failed jump, which only avoids a question at Ctrl-C. Wine 8 does not.
    const shim = join(this.npm, 'mixai.cmd');
    writeFileSync(shim, readFileSync(shim, 'utf8').replace(/^endLocal & goto .* %COMSPEC% & /m, ''));

    const calls = join(this.drives.C, 'git/calls');
    for (const folder of [calls, dirname(this.git)]) mkdirSync(folder, { recursive: true });
    writeFileSync(this.git, '');
    cpSync(join(CHECKOUT, 'test/windows/git-client.cjs'), join(calls, '../git-client.cjs'));
    this.gitServer = serveGit(calls, this.drives, this.env.HOME);
  }

  async stop() {
    this.gitServer?.close();
    for (const flag of ['--kill', '--wait']) await this.runOnLinux('wineserver', [flag]);
    rmSync(this.base, { recursive: true, force: true, maxRetries: 3 });
  }

  /** Puts a script on PATH, with the code that Windows' npm uses for that. */
  addShim(name, script, folder = this.npm) {
    const cmdShim = createRequire(join(NODE_FOLDER, 'node_modules/npm/'))('cmd-shim');
    return cmdShim(script, join(folder, name));
  }

  /** The standard streams are files, since Node for Windows cannot use a Unix pipe. */
  async runOnLinux(program, args, { cwd = this.base, env, input = '' } = {}) {
    const folder = mkdtempSync(join(this.base, 'run-'));
    const files = ['stdin', 'stdout', 'stderr'].map((name) => join(folder, name));
    writeFileSync(files[0], input);
    const stdio = files.map((file, index) => openSync(file, index === 0 ? 'r' : 'w'));
    const options = { cwd, env: { ...this.env, ...env }, stdio, timeout: TIME_LIMIT_MS, killSignal: 'SIGKILL' };
    const [status] = await once(spawn(systemProgram(program), args, options), 'exit');
    for (const descriptor of stdio) closeSync(descriptor);
    return { status, stdout: readFileSync(files[1], 'utf8'), stderr: readFileSync(files[2], 'utf8') };
  }

  /** Runs a script in Windows' Node. */
  runNode(script, args, options) {
    return this.runOnLinux('wine', [this.path(this.node), this.path(script), ...args], options);
  }

  runInCmd(line, options) {
    return this.runOnLinux('wine', ['cmd', '/d', '/c', line], options);
  }
}
