import { chmodSync, readdirSync, readFileSync, statSync, symlinkSync } from 'node:fs';
import { expect, test } from 'vitest';
import { sandbox } from '../support/sandbox.ts';
import { API_KEY } from '../support/secrets.ts';
import { ClaudeTranscript } from '../support/transcripts.mjs';
import { CART, cloneOf, counted, handedOver, sinceIn, WORK } from './resuming.ts';

const snapshot = (workspace) =>
  Object.fromEntries(
    workspace
      .list('..')
      .filter((file) => !file.includes('.mixai/local/.gitignore'))
      .map((file) => [file, readFileSync(workspace.path(file), 'latin1')]),
  );

function expectRefusal(workspace, cause, options = {}) {
  const before = snapshot(workspace);
  const { status, stdout, stderr } = workspace.mixai(['continue', '--apply'], options);
  expect({ status, stdout, stderr }).toEqual({ status: 2, stdout: '', stderr: expect.stringMatching(cause) });
  expect(snapshot(workspace)).toEqual(before);
}

const creating = (name, line = 'x', mode = '100644') =>
  `diff --git a/${name} b/${name}\nnew file mode ${mode}\n--- /dev/null\n+++ b/${name}\n@@ -0,0 +1 @@\n+${line}\n`;

test('a teammate gets the work byte for byte, unstaged, and a repeat changes nothing', () => {
  const picture = Buffer.from([0, 255, 13, 10, 1]);
  const work = { ...WORK, 'src/tax.js': null, 'a b/图.png': picture, 'run.sh': 'echo\r\n', empty: '' };
  const before = (workspace) => {
    workspace.write({ 'run.sh': '' });
    chmodSync(workspace.path('run.sh'), 0o755);
  };
  const { workspace } = handedOver({ work, before });
  const clone = cloneOf(workspace);
  const gitFiles = () => Object.entries(snapshot(clone)).filter(([file]) => file.startsWith('.git/'));
  const untouched = gitFiles();
  const { applied, since } = clone.json(['continue', '--apply']);
  expect(gitFiles()).toEqual(untouched);
  expect(applied.changes).toHaveLength(6);
  expect(since).toEqual({ patch: { state: 'applied' } });
  expect(clone.git('status', '--short')).toBe(workspace.git('status', '--short'));
  for (const file of ['src/cart.js', 'a b/图.png', 'run.sh'])
    expect(readFileSync(clone.path(file))).toEqual(readFileSync(workspace.path(file)));
  expect(statSync(clone.path('run.sh')).mode & 0o100).toBe(0o100);
  expect(clone.json(['continue', '--apply']).applied.changes).toEqual([]);
  expect(readdirSync(clone.path('.git/mixai')).filter((name) => name.endsWith('.tmp'))).toEqual([]);
});

test('a checkout with CRLF takes it too', () => {
  const clone = cloneOf(handedOver().workspace, '--config', 'core.autocrlf=true');
  expect(clone.json(['continue', '--apply']).since).toEqual({ patch: { state: 'applied' } });
  expect(clone.read('src/cart.js')).toBe(WORK['src/cart.js'].replaceAll('\n', '\r\n'));
});

test('a dirty tree, and one that the patch does not fit, stay as they are', () => {
  const clone = cloneOf(handedOver().workspace);
  clone.write({ 'src/cart.js': `${CART}export const mine = 1;\n` });
  expectRefusal(clone, /1 uncommitted file, such as src\/cart.js/);
  clone.commit('Mine');
  expectRefusal(clone, /does not fit \(src\/cart.js/);
  expect(sinceIn(clone).patch).toMatchObject({ state: 'missing', missing: counted('src/cart.js', 'src/codes.js') });
});

test('work that was committed and then renamed is not restored under its old name', () => {
  const { workspace } = handedOver({ work: { 'src/codes.js': WORK['src/codes.js'] } });
  workspace.commit('Add codes');
  workspace.git('mv', 'src/codes.js', 'src/offers.js');
  workspace.commit('Rename');
  expect(workspace.json(['continue', '--apply']).applied.changes).toEqual([]);
  expect(workspace.git('status', '--short')).toBe('');
  workspace.write({ 'src/offers.js': `${WORK['src/codes.js']}export const more = 1;\n` });
  workspace.commit('Edit');
  expectRefusal(workspace, /writes src\/codes.js, which has moved to src\/offers.js/);
});

test("a patch's own move, and a namesake elsewhere, are not taken for a rename since", () => {
  const work = { 'src/cart.js': null, 'lib/cart.js': CART, 'lib/tax.js': 'export const duty = 5;\n' };
  const clone = cloneOf(handedOver({ work }).workspace);
  clone.write({ 'src/other.js': 'export const other = 1;\n' });
  clone.commit('Other work');
  expect(clone.json(['continue', '--apply']).since.patch).toEqual({ state: 'applied' });
  for (const file of ['lib/cart.js', 'lib/tax.js']) expect(clone.read(file)).toBe(work[file]);
});

test('code is never altered, and a file with a certain secret or private text is left out whole and named', () => {
  const kept = {
    'src/routes.js':
      "export const routes = { forgotPassword: '/forgot-password', css: 'sk-folding-cube-wrapper-2' };\n",
    'src/de.js': "export const labels = { password: 'Passwort', help: 'ana@acme.io' };\n",
    'test/login.js': "login({ password: 'Password123!', token: 'test-token-123456' });\n",
    'src/tags.jsx': 'const hidden = /<private>.*<\\/private>/;\nconst page = <Private><Cart /></Private>;\n',
  };
  const leftOut = {
    'key.dat': `key = ${API_KEY}\n`,
    'notes.md': 'Ask <private>Quillfeather</private> first.\n',
    'src/key.js': `// Client\nconst key = '${API_KEY}';\n`,
    'wide.ps1': Buffer.from(`\uFEFF$key = '${API_KEY}'\r\n`, 'utf16le'),
    'wide.txt': Buffer.from(`${API_KEY}\n`, 'utf16le'),
  };
  const { workspace } = handedOver({ work: { ...kept, ...leftOut }, files: { '.gitattributes': '*.dat binary\n' } });
  const clone = cloneOf(workspace);
  const { stdout, stderr } = clone.mixai(['continue', '--apply', '--json']);
  const { applied, resume_prompt } = JSON.parse(stdout);
  for (const [path, text] of Object.entries(kept)) expect(clone.read(path)).toBe(text);
  expect(Object.keys(leftOut).filter((path) => clone.exists(path))).toEqual([]);
  expect(applied.leftOut.map(({ path }) => path)).toEqual(Object.keys(leftOut));
  for (const text of [stderr, resume_prompt]) expect(text).toMatch(/not restored.*`src\/key.js` \(holds a secret\)/);
});

test.each([
  ['an edit', {}, false],
  ['a commit, beside other work,', WORK, true],
])('%s in a submodule is named as not carried', (_, work, isCommitted) => {
  const before = (workspace) => {
    workspace.git('clone', '--quiet', sandbox({ files: { 'lib.js': 'old\n' } }).root, 'vendor');
    workspace.write({ '.gitmodules': '[submodule "vendor"]\npath = vendor\nurl = ./vendor\n' });
    workspace.commit('Add vendor');
    workspace.write({ 'vendor/lib.js': 'new\n' });
    if (isCommitted) workspace.git('-C', 'vendor', 'commit', '--quiet', '--all', '--message', 'Fix');
  };
  const clone = cloneOf(handedOver({ work, before }).workspace);
  const { stderr } = clone.mixai(['continue', '--apply']);
  expect(stderr).toMatch(/not restored: `vendor` \(a submodule/);
  for (const [path, text] of Object.entries(work)) expect(clone.read(path)).toBe(text);
});

test('a stored patch with a placeholder still applies and names it, and words that only look like one are not named', () => {
  const work = { 'src/key.js': "// Client\nconst key = 'KEY';\n", 'src/log.js': "mask('[redacted email]');\n" };
  const { workspace, patch } = handedOver({ work });
  workspace.write({ [patch]: workspace.read(patch).replace('KEY', '[redacted anthropic-key]') });
  const { stdout, stderr } = cloneOf(workspace).mixai(['continue', '--apply', '--json']);
  const { applied, resume_prompt, since } = JSON.parse(stdout);
  expect(applied.placeholders).toEqual([{ path: 'src/key.js', line: 2 }]);
  expect(since).toEqual({ patch: { state: 'applied' } });
  for (const text of [stderr, resume_prompt]) expect(text).toMatch(/Secrets were removed.*src\/key.js:2/);
});

test('a patch may write only plain, visible files of the project', () => {
  const before = (workspace) => {
    symlinkSync(workspace.home, workspace.path('out'));
    workspace.commit('Link');
  };
  const { workspace, patch } = handedOver({ files: { '.gitignore': 'secret/\n' }, before });
  const clone = cloneOf(workspace, '--config', 'core.hooksPath=.hooks');
  clone.git('update-index', '--assume-unchanged', 'src/tax.js');
  clone.write({ 'src/tax.js': 'export const tax = 7;\n' });
  const renaming = (from, to) =>
    `diff --git a/${from} b/${to}\nsimilarity index 100%\nrename from ${from}\nrename to ${to}\n`;
  const refused = [
    [creating('../escaped'), /does not fit/],
    [creating('.git/hooks/pre-commit'), /does not fit/],
    [creating('out/file'), /does not fit|link/],
    [creating('link', '..', '120000'), /symbolic link/],
    [renaming('out', 'moved'), /symbolic link/],
    [creating('.MIXAI/gateway.config.json'), /own folder/],
    ['--- /dev/null\n+++ b/.mixai/local/x\n@@ -0,0 +1 @@\n+x\n', /own folder/],
    [creating('secret/x'), /overlook/],
    [renaming('src/tax.js', 'src/vat.js'), /overlook/],
    [creating('.hooks/post-checkout'), /git hook/],
    [creating('src/.gitattributes', '* filter=any'), /filter/],
  ];
  for (const [text, cause] of refused) {
    clone.write({ [patch]: creating('harmless') + text });
    expectRefusal(clone, cause);
  }
  expect(workspace.exists('../home/file')).toBe(false);
});

test("a project in a subfolder takes its own patch, and no other folder's", () => {
  const workspace = sandbox({ files: { 'shop/.mixai/config.json': '{}', 'shop/cart.js': CART, 'blog/a.md': 'a\n' } });
  const options = { cwd: 'shop' };
  workspace.write({ 'shop/cart.js': WORK['src/cart.js'] });
  const { id } = workspace.json(['task', 'start', 'Add discounts'], options);
  const { patch } = workspace.json(['export', '--task', id], options);
  workspace.git('checkout', '--', 'shop/cart.js');
  const text = workspace.read(`shop/${patch}`);
  workspace.write({ [`shop/${patch}`]: text + creating('blog/b.md') });
  expectRefusal(workspace, /blog\/b.md, outside the project/, options);
  workspace.write({ [`shop/${patch}`]: text });
  const { applied, since } = workspace.json(['continue', '--apply'], options);
  expect({ changes: applied.changes, since }).toEqual({ changes: [{ path: 'cart.js', action: 'update' }] });
});

test('a file may become a folder, and a folder that became a file is handed over but not replaced', () => {
  const toFolder = handedOver({ work: { 'src/tax.js': null, 'src/tax.js/index.js': 'x\n' } });
  expect(cloneOf(toFolder.workspace).json(['continue', '--apply']).since).toEqual({ patch: { state: 'applied' } });

  const workspace = sandbox({ files: { 'lib/a.js': 'a\n' } });
  workspace.write({ lib: null });
  workspace.write({ lib: 'b\n' });
  new ClaudeTranscript(workspace).user('Flatten the library.').runs('npm run flatten').save();
  workspace.json(['export', '--share']);
  expectRefusal(cloneOf(workspace), /would replace lib/);
});
