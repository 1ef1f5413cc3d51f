// npm run bench [-- PART… --option=VALUE…] runs the *.bench.mjs files here and prints one markdown table.
// Each exports a generator that takes the options and a scale, and yields the rows that table.mjs describes.
// One that also exports `isScaled` runs again with inputs `--scale` times as large (10; 1 leaves that out).
//
// It exits 1 if a row is not met. At the larger size a row's cost may grow no faster than its input, and the run needs
// 3 GB of temporary space.
// N× is the median wall time of the whole process over that of `node -e 0`, taken in turns in an empty environment.
// Ratios move by a tenth or more between runs. Memory is the peak resident size.
// No peer and no outside data is kept here: a row that needs them appears when its option is given.
import { mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { cpus, loadavg, tmpdir } from 'node:os';
import { join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { header, isMet, tableRow } from './table.mjs';

const { values: options, positionals: names } = parseArgs({ strict: false, allowPositionals: true });
const scale = Number(options.scale ?? 10);
const available = readdirSync(import.meta.dirname).flatMap((file) => file.match(/^(.+)\.bench\.mjs$/)?.[1] ?? []);
const unknown = names.find((name) => !available.includes(name));
if (unknown) throw new Error(`There is no benchmark "${unknown}". Choose from: ${available.join(', ')}.`);
if (!Number.isInteger(scale) || scale < 1) throw new Error('Give a whole number from 1, as in --scale=10.');

// Gigabytes are written, so they all go in one folder that is removed however the run ends.
const scratch = mkdtempSync(join(tmpdir(), 'mixai-bench-'));
process.env.TMPDIR = scratch;
process.on('exit', () => rmSync(scratch, { recursive: true, force: true, maxRetries: 3 }));
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => process.exit(130));

/** A failure becomes a row, so that it costs only the rest of its own part. */
async function rowsOf(name, measure, size) {
  const rows = [];
  try {
    for await (const row of measure(options, size)) {
      rows.push(row);
      // Signals are heard only when the event loop turns.
      await setImmediate();
    }
  } catch (error) {
    await setImmediate();
    console.error(error);
    rows.push({ name: `The rest of \`${name}\`, at scale ${size}`, failure: error.message });
  }
  return rows;
}

const load = loadavg()[0].toFixed(1);
console.log(`Node ${process.version}, ${cpus().length} × ${cpus()[0]?.model}, load ${load} at the start\n`);
console.log(header(scale));
const seconds = [];
for (const name of names.length > 0 ? names : available) {
  const start = performance.now();
  const { default: measure, isScaled } = await import(`./${name}.bench.mjs`);
  const rows = await rowsOf(name, measure, 1);
  const larger = isScaled && scale > 1 ? await rowsOf(name, measure, scale) : [];
  for (const row of [...rows, ...larger.filter(({ failure }) => failure)]) {
    const large = larger.find((other) => other !== row && other.name === row.name);
    console.log(tableRow(row, large, scale));
    if (isMet(row, large, scale) === false) process.exitCode = 1;
  }
  seconds.push(`${name} ${Math.round((performance.now() - start) / 1000)} s`);
}
console.error(`\n${seconds.join(', ')}`);
