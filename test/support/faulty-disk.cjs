// Preloaded with `node --require`, this makes the disk fail as FAULT says, at the same call on every run:
//   count        fails nothing, and writes the number of changing calls to FAULT_LOG
//   kill:N       ends the process in the middle of the Nth changing call
//   full:N       has no space from the Nth changing call on
//   read-only    refuses every change
//   read-only-git   refuses every change in a .git folder, and says so when asked, as Codex's sandbox does
// The temporary folder is another disk.
const fs = require('node:fs');
const { tmpdir } = require('node:os');

const [mode, at] = process.env.FAULT.split(':');
const real = { ...fs };
const NEED_SPACE = [
  'writeFileSync',
  'appendFileSync',
  'writeSync',
  'copyFileSync',
  'mkdirSync',
  'openSync',
  'linkSync',
];
const NEED_NONE = ['renameSync', 'rmSync', 'rmdirSync', 'unlinkSync'];
const opened = new Map();
const isInGit = (path) => typeof path === 'string' && /^\/[^\n]*\/\.git(?:\/|$)/.test(path);
let calls = 0;
let isInside = false;

function changesDisk(name, [target, second]) {
  const path = typeof target === 'number' ? opened.get(target) : String(name === 'copyFileSync' ? second : target);
  if (!path || path.startsWith(tmpdir())) return false;
  if (name === 'openSync') return /[wa+]/.test(second);
  if (name === 'mkdirSync') return !real.existsSync(path);
  return name !== 'rmSync' || real.existsSync(path);
}

/** As a real disk does, it takes what still fits. */
function writeHalf(name, [target, content, options]) {
  const bytes = Buffer.from(content);
  return real[name](target, bytes.subarray(0, bytes.length >> 1), name === 'writeSync' ? 0 : options);
}

function refuse(code, name, [target, content]) {
  // A file is opened, and then the write fails, whose error has no path.
  const path = code === 'ENOSPC' && /write|append/.test(name) && content.length > 0 ? undefined : target;
  throw Object.assign(new Error(`${code}: ${name}`), { code, path, syscall: name.replace(/Sync$/, '') });
}

function call(name, args) {
  if (!changesDisk(name, args)) return real[name](...args);
  if (mode === 'read-only') refuse('EROFS', name, args);
  if (mode === 'read-only-git' && args.slice(0, 2).some(isInGit)) refuse('EROFS', name, args);
  calls++;
  if (!(calls >= Number(at)) || (mode === 'full' && NEED_NONE.includes(name))) return real[name](...args);
  const written = calls === Number(at) && /write|append/.test(name) ? writeHalf(name, args) : undefined;
  if (mode === 'kill') process.kill(process.pid, 'SIGKILL');
  // A bare write that has taken some bytes reports no error.
  return written || refuse('ENOSPC', name, args);
}

for (const name of [...NEED_SPACE, ...NEED_NONE]) {
  fs[name] = (...args) => {
    if (isInside) return real[name](...args);
    isInside = true;
    try {
      const result = call(name, args);
      if (name === 'openSync') opened.set(result, String(args[0]));
      return result;
    } finally {
      isInside = false;
    }
  };
}

if (mode === 'read-only-git') {
  fs.accessSync = (path, ...rest) =>
    isInGit(path) ? refuse('EROFS', 'accessSync', [path]) : real.accessSync(path, ...rest);
}
if (mode === 'count') process.on('exit', () => real.writeFileSync(process.env.FAULT_LOG, String(calls)));
