import { symlinkSync } from 'node:fs';
import { expect, test } from 'vitest';
import { parseAdr } from '../../src/memory/importers/adr/parse.ts';
import { sandbox } from '../support/sandbox.ts';
import { importTwice, recordsOf, recordTitled, skippedFor } from './support.ts';

const nygard = (title, status) =>
  `# ${title}\n\nDate: 2020-01-02\n\n## Status\n\n${status}\n\n## Decision\n\nWe do it.\n`;

test.each([
  [
    nygard('5. Use X', 'Accepted\n\nAmended by [9. Y](0009-y.md)'),
    { title: 'Use X', status: 'accepted', supersededBy: [] },
  ],
  [nygard('5. Use X', 'Superceded by [9. Y](0009-y.md)'), { status: 'superseded', supersededBy: ['0009-y.md'] }],
  [nygard('ADR-005: Use X', 'Accepted, supersedes ADR 2 and ADR-0003'), { title: 'Use X', supersedes: ['2', '0003'] }],
  [nygard('X', 'Accepted\n\nSuperseded by ADR-7 on 2021-03-04'), { status: 'superseded', supersededBy: ['7'] }],
  [
    nygard('**Architecture Decision Record: X**', 'Supersedes https://example.com/pull/23'),
    { title: 'X', supersedes: [] },
  ],
  [nygard('X', 'Accepted').replaceAll(' ', '\u00a0'), { title: 'X', status: 'accepted' }],
  [nygard('X', 'Partially superseded by [7](0007-y.md)'), { status: 'partially superseded', supersededBy: [] }],
  [
    '---\nstatus: "superseded by ADR-0123"\ndate: 2024-05-06\n---\n# X',
    { supersededBy: ['0123'], date: new Date('2024-05-06') },
  ],
  [
    '---\ntitle: "ADR001: X"\ndecision-makers: [Ann, Bo]\n---\n## Context\nWhy',
    { title: 'X', body: '## Context\nWhy', facts: ['decision-makers: Ann, Bo'] },
  ],
  [
    '# X\n\n* **Status**: ✅ Accepted\n* Date: 3 March 2021\n- Tags: a, b <!-- optional -->',
    { status: 'accepted', date: new Date('2021-03-03'), tags: ['a', 'b'] },
  ],
  [
    '<!-- lint -->\n# 3 replicas\n\n| Status | On hold |\n| Date | 01/02/2020 |',
    { title: '3 replicas', status: 'on hold', date: undefined },
  ],
  [
    '# X\n\n| Status | Date | Team |\n|:--|:--|:--|\n| Rejected | 2025-01-07 | Core |',
    { status: 'rejected', date: new Date('2025-01-07') },
  ],
  ['# X\n\nDate | **Status**\n--- | ---\n2025-03-01 | Deprecated\n2024-01-07 | Accepted', { status: 'deprecated' }],
  ['# X\n\n| Status | Rejected |\n|---|---|\n| Date | 2025-01-07 |', { status: 'rejected' }],
  [`${nygard('X', 'Accepted')}\n| Option | Status |\n|---|---|\n| Kafka | Rejected |`, { status: 'accepted' }],
  ['# X\n\n## État\n\nRemplacé par [2. Y](0002-y.md)', { status: 'superseded', supersededBy: ['0002-y.md'] }],
  ['# X\n\n## Etat\n\nAcceptée\n\nRemplace [1. W](0001-w.md)', { status: 'accepted', supersededBy: [] }],
  ['# X\n\n- **Estado:** Rechazada\n- Fecha: 2024-02-03', { status: 'rejected', date: new Date('2024-02-03') }],
  ['# X\n\nステータス：廃止', { status: 'deprecated' }],
  [nygard('X', 'Vorgeschlagen'), { status: 'proposed' }],
  [nygard('X', '~~Accepted~~ Withdrawn'), { status: 'deprecated' }],
  [nygard('X', '- [ ] Rejected\n- [x] Accepted'), { status: 'accepted' }],
  [nygard('X', 'Hylätty'), { status: undefined, mayHaveStatus: true }],
  ['# X\n\n## Example\n\n```\nStatus: rejected\n```\n\nStatus: 404 is returned.', { status: undefined }],
])('reads %j', (text, expected) => {
  expect(parseAdr('0005-x.md', text)).toMatchObject(expected);
});

test('decisions arrive with their dates, links and successors', () => {
  const workspace = sandbox();
  workspace.write({
    '.adr-dir': 'notes/why\n',
    'notes/why/0001-use-mysql.md': nygard('1. Use MySQL', 'Accepted'),
    'notes/why/0002-use-postgres.md': nygard(
      '2. Use Postgres',
      'Accepted\n\nSupersedes [1](0001-use-mysql.md#decision)',
    ),
    'notes/why/0003-use-sqlite.md': nygard('3. Use SQLite', 'Proposed\n\nSupersedes [2](0002-use-postgres.md)'),
    'notes/why/0004-template-engine.md':
      '# Use Handlebars\r\n\r\n![a](../a.png), [b](https://b.example), `[c](c.md)`\r\n',
    'notes/why/0005-broken.md': '---\nstatus: [\n---\n# Broken',
    'notes/why/0006-other.adoc': '= Other',
    'notes/why/README.md': '# Decisions',
    'notes/why/0000-template.md': '# Title',
    'notes/why/meeting.md': '# Tuesday',
    '../outside.md': nygard('Private', 'Accepted'),
  });
  symlinkSync(workspace.path('../outside.md'), workspace.path('notes/why/0007-link.md'));
  workspace.commit('Start', '2019-05-06T07:08:09Z');

  const report = importTwice(workspace, ['adr']);

  expect(report.records.map(({ title }) => title)).toEqual([
    'Use MySQL',
    'Use Postgres',
    'Use SQLite (proposed)',
    'Use Handlebars',
  ]);
  expect(report.skipped.flatMap(({ items }) => items)).toHaveLength(6);
  expect(skippedFor(report, 'line 2')).toEqual(['notes/why/0005-broken.md']);
  const postgres = recordTitled(workspace, 'Use Postgres');
  expect(postgres).toMatchObject({ type: 'decision', date: '2020-01-02T00:00:00.000Z', supersededBy: undefined });
  expect(postgres.files).toContain('notes/why/0002-use-postgres.md');
  expect(recordTitled(workspace, 'Use MySQL').supersededBy).toBe(postgres.id);
  expect(recordTitled(workspace, 'Use Handlebars')).toMatchObject({
    date: '2019-05-06T07:08:09.000Z',
    body: '![a](../../notes/a.png), [b](https://b.example), `[c](c.md)`',
  });
  expect(workspace.git('status', '--porcelain')).toBe('?? .mixai/');

  workspace.write({
    'notes/why/0003-use-sqlite.md': nygard('3. Use SQLite', 'Accepted\n\nSupersedes [2](0002-use-postgres.md)'),
  });
  importTwice(workspace, ['adr']);
  const current = recordsOf(workspace).filter(({ supersededBy, status }) => !supersededBy && status !== 'superseded');
  expect(current.map(({ title }) => title).sort()).toEqual(['Use Handlebars', 'Use SQLite']);
});

test('the usual folders are found, and a repository cannot point outside itself', () => {
  const workspace = sandbox();
  const adr = (title) => nygard(title, 'Accepted');
  workspace.write({
    '.log4brains.yml': 'project:\n  adrFolder: ../outside\n',
    '../outside/0001-a.md': adr('Outside'),
    'docs/ADR/0001-a.md': nygard('Ring one', 'Superseded by ADR-2'),
    'docs/ADR/0002-b.md': nygard('Ring two', 'Superseded by ADR-1'),
    'packages/web/docs/decisions/20200925-a.md': adr('Package'),
    'node_modules/x/docs/adr/0001-a.md': adr('Dependency'),
    'test/adr/0001-a.md': adr('Sample'),
  });
  const titles = (...args) => workspace.json(['import', 'adr', ...args]).records.map(({ title }) => title);
  expect(titles()).toEqual(['Ring one', 'Ring two', 'Package']);
  expect(titles('test/adr/0001-a.md')).toEqual(['Sample']);
  expect(titles('../outside')).toEqual(['Outside']);
  expect(sandbox({ files: { 'adr-001-a.md': adr('Root') } }).json(['import', 'adr', '.']).records).toHaveLength(1);
});

test('an ADR whose status cannot be read is reported, and waits in the inbox unless it plainly has none', () => {
  const workspace = sandbox({
    files: {
      'docs/adr/0001-jono.md': '# Jono\n\n## Tila\n\nHylätty\n\n## Päätös\n\nKäytämme jonoa.\n',
      'docs/adr/0002-roles.md': '# Roles\n\n## Decision\n\nAdd roles.\n',
    },
  });
  expect(workspace.mixai(['import', 'adr']).stdout).toMatch(
    /status that could not be read.*\n.*0001-jono.md\n.*no status found.*\n.*0002-roles.md/,
  );
  expect(workspace.list('.mixai/decisions')).toEqual([expect.stringContaining('roles')]);
});

test.each([
  ['Queue', '<table><tr><td>Status</td><td>Rejected</td></tr></table>', 'rejected'],
  ['Queue', '![status](https://img.example/badge/status-rejected-red)', 'rejected'],
  ['Queue', 'Status\n------\nDeprecated', 'deprecated'],
  ['Queue', '> **Status** Rejected', 'rejected'],
  ['Queue', '## Status\n\nAccepted, then reverted in March', 'deprecated'],
  ['1. [Rejected] Queue', '', 'rejected'],
  ['Queue (OpenAPI)', 'Status codes are kept, and the status rejected is new.', undefined],
])('the status of "%s" with %j', (title, top, status) => {
  expect(parseAdr('0001-a.md', `# ${title}\n\n${top}\n\n## Context\n\nThe jobs wait.\n`).status).toBe(status);
});
