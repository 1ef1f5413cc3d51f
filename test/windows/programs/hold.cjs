// Keeps a file open, as a virus scanner does, while mixai runs: `hold.cjs FILE briefly|always MIXAI ARGUMENTS…`.
const { spawn } = require('node:child_process');
const { closeSync, openSync, readdirSync } = require('node:fs');
const { dirname } = require('node:path');

const [file, duration, ...args] = process.argv.slice(2);
const descriptor = openSync(file, 'r');
// The temporary file shows that mixai has come to the rename.
const looking = setInterval(() => {
  if (duration === 'always' || !readdirSync(dirname(file)).some((name) => name.endsWith('.tmp'))) return;
  clearInterval(looking);
  setTimeout(closeSync, 500, descriptor);
}, 50);
spawn(process.execPath, args, { stdio: 'inherit' }).on('exit', (status) => process.exit(status));
