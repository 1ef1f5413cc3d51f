import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { listRecords } from '../../src/memory/index.ts';
import { projectOf } from '../support/sandbox.ts';
import { CHECKOUT } from '../support/workspace.mjs';

export const fixturePath = (name) => join(CHECKOUT, 'test/fixtures/imports', name);
export const fixture = (name) => readFileSync(fixturePath(name), 'utf8');

export const recordsOf = (workspace) => listRecords(projectOf(workspace));
export const recordTitled = (workspace, title) => recordsOf(workspace).find((record) => record.title === title);

/** The items left out, by the start of their reason. */
export const skippedFor = ({ skipped }, reason) =>
  skipped.filter((each) => each.reason.includes(reason)).flatMap(({ items }) => items);

/** Imports, and checks what holds for every source: a dry run tells the truth, and a second run changes nothing. */
export function importTwice(workspace, args, options) {
  const state = () =>
    workspace
      .stored()
      .filter((file) => !file.startsWith('.git/mixai/cache/'))
      .map((file) => [file, workspace.read(file)]);
  const withoutIds = ({ records, ...rest }) => ({ ...rest, records: records.map(({ id, path, ...record }) => record) });
  const before = state();
  const planned = workspace.json(['import', ...args, '--dry-run'], options);
  expect(state()).toEqual(before);

  const report = workspace.json(['import', ...args], options);
  expect(withoutIds(report)).toEqual({ ...withoutIds(planned), dryRun: false });

  const after = state();
  const again = workspace.json(['import', ...args], options);
  expect(again.records.filter(({ action }) => action !== 'known')).toEqual([]);
  expect(again).toMatchObject({ graph: { entities: 0, observations: 0, relations: 0 }, changes: [] });
  expect(state()).toEqual(after);
  return report;
}
