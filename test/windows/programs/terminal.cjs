// Runs a script as if in a terminal where nobody types: `terminal.cjs SCRIPT ARGUMENTS…`.
const { PassThrough } = require('node:stream');

const stdin = Object.assign(new PassThrough(), { setRawMode: () => stdin });
Object.defineProperty(process, 'stdin', { value: stdin });
for (const stream of [stdin, process.stdout, process.stderr]) stream.isTTY = true;
process.argv.splice(1, 1);
require(process.argv[1]);
