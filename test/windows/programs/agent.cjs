#!/usr/bin/env -S node --no-deprecation
// Stands in for an agent. It prints how it was started.
const { argv, execArgv } = process;
console.log(JSON.stringify({ args: argv.slice(2), flags: execArgv, cwd: process.cwd() }));
process.exitCode = argv.includes('--version') ? 0 : 7;
