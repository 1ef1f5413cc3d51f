#!/usr/bin/env node
// Stands in for a Claude Code that meets its usage limit at once, and then waits for the user.
const { mkdirSync, writeFileSync } = require('node:fs');
const { dirname, join } = require('node:path');
const { id, rows } = require('./conversation.json');

const home = process.env.CLAUDE_CONFIG_DIR;

function write(file, values) {
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, values.map((value) => `${JSON.stringify(value)}\n`).join(''));
}

if (process.argv.length === 2) {
  write(
    join(home, 'projects', process.cwd().replace(/[^A-Za-z0-9]/g, '-'), `${id}.jsonl`),
    rows.map((row) => ({ ...row, timestamp: new Date() })),
  );
  write(join(home, `sessions/${process.pid}.json`), [{ pid: process.pid, sessionId: id }]);
  setTimeout(() => console.log('Nobody ended me.'), 90_000);
}
