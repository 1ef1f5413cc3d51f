import { mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { gitIgnored } from '../../src/git/index.ts';
import { createStoreFile, writeStoreFile } from '../../src/project/index.ts';
import { readMachineSettings } from '../../src/settings/index.ts';
import { decodeText, encodeAsSaved, findExecutable, isUnicode } from '../../src/util/index.ts';
import { hostOf, projectOf, sandbox } from '../support/sandbox.ts';

describe('the root', () => {
  test('is the nearest store, else the top of the checkout, else the folder', () => {
    const workspace = sandbox({
      files: { 'a/b/x': '', 'packages/web/.mixai/config.json': '{}', 'packages/web/src/x': '' },
    });
    expect(projectOf(workspace, { cwd: workspace.path('a/b') }).root).toBe(workspace.root);
    expect(projectOf(workspace, { cwd: workspace.path('packages/web/src') }).root).toBe(workspace.path('packages/web'));
    const plain = sandbox({ git: false, files: { 'a/x': '' } });
    expect(projectOf(plain, { cwd: plain.path('a') }).root).toBe(plain.path('a'));
  });

  test("of a worktree inside the checkout is its own, not the outer store's", () => {
    const workspace = sandbox({ files: { x: '' } });
    workspace.git('worktree', 'add', '--quiet', 'trees/one');
    mkdirSync(workspace.path('.mixai'));
    expect(projectOf(workspace, { cwd: workspace.path('trees/one') }).root).toBe(workspace.path('trees/one'));
  });
});

test('ignored files are found whatever they, and the files before them, are called', () => {
  const workspace = sandbox({ files: { '.gitignore': '*.log\n' } });
  const ignored = [':(exclude)a.log', '-b.log', 'меню/c d.log'];
  expect(gitIgnored(projectOf(workspace), [':!kept.ts', ...ignored, 'kept.ts'])).toEqual(ignored);
});

test('MIXAI_DIR gives clones of one remote one store, and other projects their own', () => {
  const [ssh, https, other] = [sandbox(), sandbox(), sandbox()];
  ssh.git('remote', 'add', 'origin', 'git@example.com:Acme/shop.git');
  https.git('remote', 'add', 'origin', 'https://token@example.com/acme/shop');
  const storeOf = (workspace) =>
    projectOf(workspace, { env: { ...workspace.env, MIXAI_DIR: join(ssh.base, 'stores') } }).store;
  expect(storeOf(ssh)).toBe(storeOf(https));
  expect(storeOf(ssh)).toMatch(/stores.shop-\w+$/);
  expect(storeOf(other)).not.toBe(storeOf(ssh));
});

describe('settings', () => {
  test.each([
    ['{\n  "format": 1\n  "brief": {}\n}', /config\.json is not valid JSON: line 3/],
    ['{"brief": {"maxChars": "many"}}', /"brief\.maxChars"/],
    ['[]', /must hold a JSON object/],
    ['{"format": 99}', /format 99[\s\S]*Update mixai/],
  ])('%s exits 2, names the cause, and is not changed', (content, cause) => {
    const workspace = sandbox({ files: { '.mixai/config.json': content } });
    const { status, stderr, stdout } = workspace.mixai(['brief']);
    expect([status, stdout]).toEqual([2, '']);
    expect(stderr).toMatch(cause);
    expect(workspace.read('.mixai/config.json')).toBe(content);
  });

  test('are read with comments, in UTF-16, and past an unknown key', () => {
    const text = '\uFEFF{ // ours\r\n "brief": {"maxChars": 300, "later": 1},\r\n}';
    const project = projectOf(sandbox({ files: { '.mixai/config.json': Buffer.from(text, 'utf16le') } }));
    expect(project.settings.brief.maxChars).toBe(300);
    expect(project.host.warnings).toEqual([expect.stringContaining('"brief.later"')]);
  });

  test('of the machine are ignored once git tracks them', () => {
    const workspace = sandbox();
    workspace.write({ '.mixai/gateway.config.json': '{"providers": {"codex": {"command": "other"}}}' });
    expect(readMachineSettings(projectOf(workspace)).providers.codex.command).toBe('other');
    workspace.commit('Add it');
    const project = projectOf(workspace);
    expect(readMachineSettings(project).providers).toEqual({});
    expect(project.host.warnings).toEqual([expect.stringContaining('git rm --cached')]);
  });
});

describe('the store', () => {
  test.each(['.mixai', '.mixai/notes', '.mixai/notes/a.md'])('refuses a write through a link at %s', (link) => {
    const workspace = sandbox();
    mkdirSync(join(workspace.path(link), '..'), { recursive: true });
    symlinkSync(join(workspace.home, 'outside'), workspace.path(link));
    expect(() => writeStoreFile(projectOf(workspace), 'notes/a.md', 'text')).toThrow(/leads outside/);
    expect(workspace.exists(join(workspace.home, 'outside'))).toBe(false);
  });

  test('cannot be a link into .git, and takes no path that climbs out', () => {
    const workspace = sandbox();
    expect(() => writeStoreFile(projectOf(workspace), '../a.md', 'text')).toThrow(/leads outside/);
    workspace.write({ '.mixai': null });
    symlinkSync('.git/hooks', workspace.path('.mixai'));
    expect(() => projectOf(workspace)).toThrow(/into \.git/);
  });

  test('never replaces a file when asked to create one', () => {
    const workspace = sandbox();
    const project = projectOf(workspace);
    expect(createStoreFile(project, 'notes/a.md', 'first')).toBeDefined();
    expect(createStoreFile(project, 'notes/a.md', 'second')).toBeUndefined();
    expect(workspace.list('.mixai/notes').map((file) => workspace.read(file))).toEqual(['first']);
  });

  test('keeps local files out of git status, and says once when a rule hides the rest', () => {
    const workspace = sandbox({ files: { x: '' } });
    const project = projectOf(workspace);
    writeStoreFile(project, 'local/a.md', 'text');
    expect(workspace.git('status', '--porcelain')).toBe('');
    workspace.write({ '.gitignore': 'dist\n.mixai/\n' });
    for (const name of ['a', 'b']) writeStoreFile(project, `notes/${name}.md`, 'text');
    expect(project.host.warnings).toEqual([expect.stringContaining('.gitignore:2 hides .mixai/')]);
  });
});

test('a program is never taken from the project, and on Windows is found by its extension', () => {
  const workspace = sandbox();
  workspace.addProgram('../project/codex', '');
  workspace.addProgram('claude.cmd', '');
  expect(findExecutable(hostOf(workspace, { env: { PATH: `.::${workspace.bin}` } }), 'codex')).toBeUndefined();
  expect(findExecutable(hostOf(workspace, { platform: 'win32' }), 'claude')).toBe(join(workspace.bin, 'claude.cmd'));
});

test('an edit keeps every other byte of a file, or is refused because the file is not Unicode', () => {
  const mark = fc.constantFrom([], [0xef, 0xbb, 0xbf], [0xff, 0xfe], [0xfe, 0xff]);
  const content = fc.oneof(
    fc.uint8Array(),
    fc.string({ unit: fc.constantFrom('a', 'é', '\uFFFD', '商', '🍵') }).map((text) => Buffer.from(text)),
  );
  fc.assert(
    fc.property(mark, content, (start, rest) => {
      const bytes = Buffer.from([...start, ...rest]);
      const text = `${decodeText(bytes)}é`;
      if (!isUnicode(bytes)) return void expect(() => encodeAsSaved('a.md', bytes, text)).toThrow(/^a\.md .*UTF-8\.$/);
      const edited = encodeAsSaved('a.md', bytes, text);
      expect(edited.subarray(0, bytes.length)).toEqual(bytes);
      expect(decodeText(edited)).toBe(text);
    }),
    { seed: 3, numRuns: 500 },
  );
});
