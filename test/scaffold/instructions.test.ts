import { readFileSync, symlinkSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import {
  AGENTS,
  agentsReceiving,
  planInstructionRemoval,
  planInstructions,
  requireAgent,
} from '../../src/agents/index.ts';
import { diskReader, loadedFiles } from '../../src/agents/instructions/loaded.ts';
import { applyPlan } from '../../src/edits/index.ts';
import { projectOf, sandbox } from '../support/sandbox.ts';
import { contentsOf } from './support.ts';

const BLOCK = { name: 'test', text: 'THE TEXT', source: 'source.md' };
const block = (inner) => `<!-- mixai:test -->\n${inner}\n<!-- /mixai:test -->\n`;
const READERS = AGENTS.filter(({ instructions }) => instructions);

function place(workspace, ids) {
  const project = projectOf(workspace);
  applyPlan(project, planInstructions(project, BLOCK, ids.map(requireAgent)));
}

test.each([
  ['claude', {}, { 'CLAUDE.md': block('THE TEXT') }],
  ['claude codex', {}, { 'AGENTS.md': block('THE TEXT'), 'CLAUDE.md': block('@AGENTS.md') }],
  ['claude', { 'AGENTS.md': 'A' }, { 'AGENTS.md': `${block('THE TEXT')}\nA`, 'CLAUDE.md': block('@AGENTS.md') }],
  ['claude', { 'AGENTS.md': 'A', 'CLAUDE.md': '@AGENTS.md' }, { 'AGENTS.md': `${block('THE TEXT')}\nA` }],
  [
    'claude codex',
    { 'AGENTS.md': 'A', 'CLAUDE.md': 'A' },
    { 'AGENTS.md': `${block('THE TEXT')}\nA`, 'CLAUDE.md': `${block('@source.md')}\nA` },
  ],
  [
    'claude codex',
    { '.claude/CLAUDE.md': 'C' },
    { 'AGENTS.md': block('THE TEXT'), '.claude/CLAUDE.md': `${block('@../AGENTS.md')}\nC` },
  ],
  [
    'claude copilot',
    { 'CLAUDE.md': 'C' },
    { 'AGENTS.md': block('THE TEXT'), '.claude/CLAUDE.md': block('@../AGENTS.md') },
  ],
  ['codex', { 'AGENTS.override.md': 'O' }, { 'AGENTS.override.md': `${block('THE TEXT')}\nO` }],
  [
    'gemini',
    { '.gemini/settings.json': '{"context":{"fileName":["AGENTS.md","GEMINI.md"]}}' },
    { 'AGENTS.md': block('THE TEXT') },
  ],
  ['cursor', { 'AGENTS.md': '---\na: b\n---\nA' }, { 'AGENTS.md': `---\na: b\n---\n${block('THE TEXT')}\nA` }],
])('for %s, with %j', (ids, files, changed) => {
  const workspace = sandbox({ git: false, files });
  place(workspace, ids.split(' '));
  expect(contentsOf(workspace)).toEqual({ ...files, ...changed });
});

test('Claude Code, set up after Copilot CLI, gets its import where Copilot CLI does not repeat it', () => {
  const homeWith = (files) => {
    const workspace = sandbox({ files });
    place(workspace, ['copilot']);
    place(workspace, ['claude']);
    return ['CLAUDE.md', '.claude/CLAUDE.md'].filter((path) => workspace.exists(path));
  };
  expect(homeWith({ 'README.md': 'R' })).toEqual(['.claude/CLAUDE.md']);
  // Teammates would never get an import that git ignores.
  expect(homeWith({ '.gitignore': '.claude/\n' })).toEqual(['CLAUDE.md']);
});

test('a file and a link to it get one block, in the encoding and line endings of the file', () => {
  const encode = (text) => Buffer.from(`\uFEFF${text.replaceAll('\n', '\r\n')}`, 'utf16le');
  const workspace = sandbox({ git: false, files: { 'AGENTS.md': encode('Größe\n') } });
  symlinkSync('AGENTS.md', workspace.path('CLAUDE.md'));
  place(workspace, ['claude', 'codex']);
  expect(readFileSync(workspace.path('CLAUDE.md'))).toEqual(encode(`${block('THE TEXT')}\nGröße\n`));
});

test('a block that lost a marker is refused, since its end is unknown', () => {
  const workspace = sandbox({ git: false, files: { 'AGENTS.md': '<!-- mixai:test -->\nOld\nMine\n' } });
  expect(() => place(workspace, ['codex'])).toThrow(/AGENTS.md must hold the lines/);
});

test('in any mix of files and agents: once each, nothing hidden, stable, and removable', () => {
  const text = fc.constantFrom('Own.', 'Own.\r\nMore.\r\n', '\nOwn.\n');
  const importing = fc.oneof(text, fc.constant('See @AGENTS.md\n'));
  const files = fc.record({ 'AGENTS.md': text, 'CLAUDE.md': importing, 'GEMINI.md': importing }, { requiredKeys: [] });
  const ids = fc.subarray(
    READERS.map(({ id }) => id),
    { minLength: 1 },
  );
  const holds = (initial, first, second) => {
    const workspace = sandbox({ git: false, files: { ...initial, 'source.md': 'THE TEXT' } });
    const project = projectOf(workspace);
    const read = diskReader(project);
    const loads = ({ instructions }) => [...loadedFiles(project, instructions, read)];
    const [before, loadedBefore] = [contentsOf(workspace), READERS.map(loads)];
    place(workspace, first);
    place(workspace, second);
    for (const [index, agent] of READERS.entries()) {
      const times = loads(agent).filter((file) => read(file).includes('THE TEXT')).length;
      expect([...first, ...second].includes(agent.id) ? [1] : [0, 1], agent.id).toContain(times);
      expect(agentsReceiving(project, 'test').includes(agent), agent.id).toBe(times === 1);
      expect(loads(agent)).toEqual(expect.arrayContaining(loadedBefore[index]));
    }
    for (const again of [first, second, []])
      expect(planInstructions(project, BLOCK, again.map(requireAgent))).toEqual([]);
    applyPlan(project, planInstructionRemoval(project, BLOCK));
    expect(contentsOf(workspace)).toEqual(before);
  };
  fc.assert(fc.property(files, ids, ids, holds), { seed: 5, numRuns: 40 });
});
