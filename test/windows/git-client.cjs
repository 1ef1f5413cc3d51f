// Every Windows process of the tests loads this first. No git for Windows can be had, so it passes each call of
// git.exe to the Linux git through files, which git-server.mjs answers.
const childProcess = require('node:child_process');
const { EventEmitter } = require('node:events');
const { existsSync, readFileSync, renameSync, writeFileSync } = require('node:fs');
const { join } = require('node:path');
const { PassThrough } = require('node:stream');

const PATIENCE_MS = 60_000;
const isGit = (program) => /\\git\.exe$/i.test(program);

function callGit(args, { cwd, env, input }) {
  const name = join(__dirname, 'calls', `${process.pid}-${process.hrtime.bigint()}`);
  writeFileSync(name, JSON.stringify({ args, cwd, env, input: Buffer.from(input ?? '').toString('base64') }));
  renameSync(name, `${name}.call`);
  for (const start = Date.now(); !existsSync(`${name}.answer`); ) {
    if (Date.now() - start > PATIENCE_MS) throw new Error(`The Linux git did not answer: ${args.join(' ')}`);
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 10);
  }
  const { status, stdout, stderr } = JSON.parse(readFileSync(`${name}.answer`, 'utf8'));
  return { status, stdout: Buffer.from(stdout, 'base64'), stderr: Buffer.from(stderr, 'base64') };
}

function startGit(args, options) {
  const [stdin, stdout, stderr] = [new PassThrough(), new PassThrough(), new PassThrough()];
  const child = Object.assign(new EventEmitter(), { stdin, stdout, stderr });
  for (const handle of [child, stdin, stdout, stderr]) Object.assign(handle, { ref() {}, unref() {} });
  const chunks = [];
  const call = () => callGit(args, { ...options, input: Buffer.concat(chunks.splice(0)) });
  stdin.on('data', (chunk) => {
    chunks.push(chunk);
    // A process that is kept for many batches answers each as it ends.
    if (/^end-[\da-f-]{36}\n$/m.test(chunk.toString())) stdout.write(call().stdout);
  });
  stdin.on('end', () => {
    const answer = call();
    stdout.end(answer.stdout);
    stderr.end(answer.stderr);
    setImmediate(() => child.emit('close', answer.status));
  });
  return child;
}

const { spawn, spawnSync } = childProcess;
childProcess.spawn = (program, ...rest) => (isGit(program) ? startGit(...rest) : spawn(program, ...rest));
childProcess.spawnSync = (program, ...rest) => (isGit(program) ? callGit(...rest) : spawnSync(program, ...rest));
