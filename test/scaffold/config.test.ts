import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { changeSetting, getSetting, listSettings } from '../../src/edits/index.ts';
import { projectOf, sandbox } from '../support/sandbox.ts';
import { CHECKOUT, systemProgram } from '../support/workspace.mjs';

const TEAM = '.mixai/config.json';

test('set corrects a wrong value, and keeps comments and line endings', () => {
  const workspace = sandbox({
    files: { [TEAM]: '{\r\n\t// Agreed in May\r\n\t"check": { "minScore": "high" }\r\n}\r\n' },
  });
  workspace.json(['config', 'set', 'check.minScore', '90']);
  expect(workspace.read(TEAM)).toMatch(/^\{\r\n\t\/\/ Agreed in May\r\n\t"check": \{\s+"minScore": 90/);
  expect(workspace.mixai(['config', 'get', 'check.minScore']).stdout).toBe('90\n');
  expect(workspace.json(['config', 'list']).settings).toContainEqual(
    expect.objectContaining({ key: 'check.minScore', value: 90, isSet: true }),
  );
  workspace.json(['config', 'unset', 'check.minScore']);
  expect(workspace.json(['config', 'get', 'check.minScore']).value).toBe(0);
  expect(workspace.mixai(['config', 'get', 'check.minScor']).stderr).toContain('Did you mean "check.minScore"?');
});

test.each([
  ['handoff.saveRecords', 'off', false, TEAM],
  ['check.exclude', 'docs/**, *.{md,txt}', ['docs/**', '*.{md,txt}'], TEAM],
  ['check.checkers.path.severity', 'warning', 'warning', TEAM],
  ['providers.codex.model', '5', '5', '.mixai/gateway.config.json'],
  ['memory.embeddings.provider', 'off', 'off', '.mixai/gateway.config.json'],
])('%s takes %s', (key, text, value, path) => {
  const workspace = sandbox();
  const project = projectOf(workspace);
  expect(changeSetting(project, key, text)).toEqual({ key, value, path });
  expect(getSetting(project, key)).toEqual(value);
  expect(workspace.git('status', '--porcelain', '--untracked-files=all')).not.toMatch(/gateway|local/);
  const schema = join('.mixai', JSON.parse(workspace.read(path)).$schema);
  expect(JSON.parse(workspace.read(schema)).properties).toHaveProperty(key.split('.')[0]);
});

test.each([
  ['{}', 'check.minScore', '101', /cannot be 101/],
  ['{}', 'providers.__proto__.command', 'x', /no setting/],
  ['{}', 'format', '2', /no setting/],
  ['{"a":', 'check.minScore', '1', /not valid JSON/],
])('in %s, %s = %s is refused and changes nothing', (text, key, value, message) => {
  const workspace = sandbox({ git: false });
  const project = projectOf(workspace);
  workspace.write({ [TEAM]: text });
  expect(() => changeSetting(project, key, value)).toThrow(message);
  expect(workspace.read(TEAM)).toBe(text);
});

test("the example of a machine's settings is valid", () => {
  const example = readFileSync(join(CHECKOUT, 'templates/gateway.config.example.json'));
  const project = projectOf(sandbox({ git: false, files: { '.mixai/gateway.config.json': example } }));
  expect(listSettings(project).find(({ key }) => key === 'providers.gemini.enabled').value).toBe(false);
  expect(project.host.warnings).toEqual([]);
});

test('bash completes commands, subcommands, flags and agents', () => {
  const workspace = sandbox({ git: false });
  const script = workspace.mixai(['completion', 'bash']).stdout;
  const complete = (...words) => {
    const call = `COMP_WORDS=(mixai "$@"); COMP_CWORD=$#; _mixai; echo "\${COMPREPLY[*]}"`;
    return workspace.run(systemProgram('bash'), ['-c', `${script}\n${call}`, 'bash', ...words]).stdout.trim();
  };
  expect(complete('hear')).toBe('heartbeat');
  expect(complete('config', 'l')).toBe('list');
  expect(complete('sync', '--dry-run', '--no')).toBe('--no-launch');
  expect(complete('switch', 'cod')).toBe('codex');
  expect([complete('rem'), complete('search', 'why', '--all')]).toEqual(['remember', '--all-projects']);
  expect(complete('relay', 'claude', 'cod')).toBe('codex');
  expect(complete('check', '')).toBe('');
  expect(workspace.mixai(['completion', 'csh']).status).toBe(2);
});

test('telemetry names the one address, and plain mixai in a pipe is help', () => {
  const workspace = sandbox({ git: false });
  expect(workspace.json(['telemetry'])).toMatchObject({
    collected: false,
    connections: [{ address: 'http://127.0.0.1:11434', enabled: false }],
  });
  expect(workspace.mixai([]).stdout).toMatch(/^ {2}setup /m);
});

test('settings of 0.1.0 that name fastembed open, and mean the built-in model', () => {
  const workspace = sandbox();
  const memory = { embeddings: { provider: 'fastembed', model: 'fast-bge-small-en-v1.5' } };
  workspace.write({ '.mixai/gateway.config.json': JSON.stringify({ memory, providers: { codex: { model: '5' } } }) });
  const env = { MIXAI_EMBEDDINGS: '' };
  workspace.json(['memory', 'add', 'Prices are in cents']);
  expect(workspace.json(['memory', 'search', 'cents'], { env }).hits).toHaveLength(1);
  expect(workspace.mixai(['doctor'], { env }).stdout).toContain('setup --semantic');
  changeSetting(projectOf(workspace), 'providers.codex.model', '6');
  expect(getSetting(projectOf(workspace), 'memory.embeddings.provider')).toBe('builtin');
});
