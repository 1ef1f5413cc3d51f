import { statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { gunzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { sandbox } from '../support/sandbox.ts';
import { ClaudeTranscript } from '../support/transcripts.mjs';

function dataOf(html) {
  const [, data] = /<script type="text\/plain" id="data">([^<]*)<\/script>/.exec(html);
  return JSON.parse(data.startsWith('{') ? data : gunzipSync(Buffer.from(data, 'base64')));
}

const build = (workspace, flags = [], options = {}) =>
  workspace.read(workspace.json(['view', '--no-open', ...flags], options).path);

const handoff = (title) => `---\ndate: 2026-03-01\nbranch: main\n---\n# ${title}\n`;

test('the private page has everything, and the shared page only what is committed', () => {
  const workspace = sandbox({
    files: {
      '.gitignore': 'ignored/\n',
      'src/cart.js': 'export const total = 1;\n',
      'AGENTS.md': 'Committed instructions. <private>HIDDEN</private>\n',
      '.mixai/decisions/cents.md': '---\nfiles: [src/cart.js]\nforbid: parseFloat(\n---\n# Committed decision\n',
      '.mixai/notes/edited.md': '# Committed note\n\n<private>\nHIDDEN `src/cart.js`\n</private>\n',
      '.mixai/handoffs/2026-03-01-a/HANDOFF.md': `${handoff('Committed handoff')}<private>HIDDEN</private>\n`,
      '.mixai/tasks/a/TASK.md': '# Committed task\n',
      '.mixai/entities/a/ENTITY.md': '---\nname: Committed entity\n---\n',
    },
  });
  workspace.git('remote', 'add', 'origin', 'https://dev:HIDDEN@example.com/team/shop.git');
  workspace.git('checkout', '--quiet', '-b', 'secret-branch');
  workspace.git('worktree', 'add', '--quiet', '-b', 'other', join(workspace.base, 'other'));
  workspace.write({
    '.mixai/notes/edited.md': '# secret-edit\n',
    '.mixai/notes/staged.md': '# secret-staged\n',
    '.mixai/decisions/untracked.md': '---\nsupersedes: cents\n---\n# secret-untracked\n',
    '.mixai/context/new.md': '# secret-page\n',
    '.mixai/entities/b/ENTITY.md': '---\nname: secret-entity\n---\n',
    'src/secret-file.js': "parseFloat('secret-code');\n",
    'src/cart.js': "parseFloat('secret-change');\n",
    'ignored/HIDDEN.js': '',
    '.git/mixai/notes/local.md': '# secret-local\n',
    '.git/mixai/inbox/proposal.md': '# secret-proposal\n',
    '.git/mixai/handoffs/2026-03-01-b/HANDOFF.md': handoff('secret-handoff'),
    '.git/mixai/tasks/b/TASK.md': '# secret-task\n',
    [join(workspace.base, 'state/mixai/personal/notes/mine.md')]: '# secret-personal\n',
    [join(workspace.base, 'other/.mixai/notes/theirs.md')]: '# secret-worktree\n',
  });
  workspace.git('add', '.mixai/notes/staged.md');
  const talk = new ClaudeTranscript(workspace).user('secret-conversation').says('Done.');
  Object.assign(talk.rows[1].message, { id: 'a', model: 'secret-model', usage: { input_tokens: 9, output_tokens: 1 } });
  talk.save();
  const options = { env: { XDG_STATE_HOME: join(workspace.base, 'state') } };
  const status = workspace.git('status', '--porcelain');

  const { path } = workspace.json(['view', '--no-open'], options);
  expect(path).toBe(workspace.path('.git/mixai/view.html'));
  expect(statSync(path).mode & 0o077).toBe(0);
  const own = workspace.read(path);
  const secrets =
    'branch edit staged untracked page entity file local proposal handoff task personal conversation model';
  for (const secret of secrets.split(' ')) expect(own).toContain(`secret-${secret}`);
  expect(own).not.toContain('HIDDEN');
  expect(dataOf(own).spend.models).toEqual([{ key: 'secret-model', tokens: 10, cost: null, isPartial: true }]);
  expect(workspace.git('status', '--porcelain')).toBe(status);

  const { stderr } = workspace.mixai(['view', '--shared', '--no-open', '--out', 'site/index.html'], options);
  expect(stderr).toBe('mixai: .mixai/ has uncommitted changes, which --shared leaves out.\n');
  const shared = workspace.read('site/index.html');
  for (const kind of ['instructions', 'decision', 'note', 'handoff', 'task', 'entity'])
    expect(shared).toContain(`Committed ${kind}`);
  expect(JSON.stringify(dataOf(shared))).not.toMatch(/secret-|HIDDEN|mixai-test-|mixai-view-|example\.com/);
  expect(dataOf(shared)).toMatchObject({ name: 'shop', inbox: [], conversations: [], health: { findings: [] } });
  expect(dataOf(shared).records.map(({ isCurrent }) => isCurrent)).toEqual([true, true]);
  expect(dataOf(shared).spend).toBeUndefined();
  expect(workspace.list(workspace.env.TMPDIR)).toEqual([]);
});

test('a finding quotes no private text, and on a shared page no path of the machine', () => {
  const instructions =
    'See `src/a.js`.\n\nAnd `src/a.js`. <private>HIDDEN</private>\n\n<private>\nHIDDEN, by `src/b.js`.\n</private>\n';
  const workspace = sandbox({
    files: { 'src/a.js': 'a', 'src/b.js': 'b', 'src/c.js': 'c', 'AGENTS.md': instructions },
  });
  workspace.write({ 'src/a.js': null, 'src/b.js': null });
  workspace.commit('Remove them');
  const { health } = dataOf(build(workspace, ['--shared']));
  expect(health.findings[0]).toMatchObject({ file: 'AGENTS.md', text: 'src/a.js' });
  expect(JSON.stringify(health)).not.toMatch(/HIDDEN|src\/b\.js|mixai-view-/);
});

test('a record that the check does not read is still marked stale or contradicted', () => {
  const workspace = sandbox({ files: { 'src/a.js': 'a', '.mixai/decisions/fifty.md': '# The page size is 50\n' } });
  workspace.write({
    'src/a.js': null,
    '.git/mixai/decisions/ten.md': '# The page size is 10\n',
    '.git/mixai/notes/gone.md': '---\nfiles: [src/a.js]\n---\n# It caches\n',
  });
  workspace.commit('Remove it');
  const troubles = Object.fromEntries(dataOf(build(workspace)).records.map(({ id, troubles }) => [id, troubles]));
  expect(troubles).toEqual({ fifty: ['contradicted'], ten: ['contradicted'], gone: ['stale'] });
});

test('a private page is refused wherever git would stage it', () => {
  const workspace = sandbox({ files: { '.gitignore': 'out/\n*.old.html\n', 'README.md': 'Mine\n', 'a.old.html': '' } });
  const other = sandbox({ files: { 'docs/a.md': '' } });
  const loose = (name) => join(workspace.base, name);
  symlinkSync(workspace.root, loose('to-project'));
  symlinkSync(other.path('docs/new.html'), loose('dangling.html'));
  symlinkSync(workspace.base, workspace.path('public'));
  workspace.git('add', '--force', 'a.old.html', 'public');
  workspace.write({ 'out/.keep': '' });
  symlinkSync('../src', workspace.path('out/up'));
  const before = [workspace.git('status', '--porcelain'), other.git('status', '--porcelain')];
  const refusal = (out, ...flags) => {
    const { status, stderr } = workspace.mixai(['view', '--no-open', '--out', out, ...flags]);
    expect(status, out).toBe(2);
    return stderr;
  };

  const staged = ['view.html', 'new/deep/view.html', 'a.old.html', 'out/up/view.html', other.path('view.html')];
  for (const out of [...staged, loose('to-project/view.html'), loose('dangling.html')])
    expect(refusal(out)).toMatch(/git would stage.*--shared/s);
  expect(refusal('README.md', '--shared')).toContain('will not replace it');
  expect(refusal('out', '--shared')).toContain('is not a file');
  expect(refusal('.git/hooks/pre-commit', '--shared')).toContain("git's own folder");
  expect(refusal('public/view.html', '--shared')).toContain('a link that git tracks');
  expect([workspace.git('status', '--porcelain'), other.git('status', '--porcelain')]).toEqual(before);

  for (const out of ['out/view.html', loose('view.html')])
    expect(workspace.json(['view', '--no-open', '--out', out]).path).toBe(workspace.path(out));
});

test('--shared works in a shallow, detached clone of a project in a subfolder, and needs a commit', () => {
  const source = sandbox({
    files: { 'app/.mixai/notes/a.md': '# In the app\n', '.mixai/notes/b.md': '# At the top\n' },
  });
  source.commit('More');
  const workspace = sandbox({ git: false });
  expect(workspace.mixai(['view']).stderr).toContain('no git repository and no memory');
  workspace.git('clone', '--quiet', '--depth=1', pathToFileURL(source.root).href, '.');
  workspace.git('checkout', '--quiet', '--detach');
  const { name, records } = dataOf(build(workspace, ['--shared'], { cwd: 'app' }));
  expect([name, ...records.map(({ title }) => title)]).toEqual(['app', 'In the app']);
  expect(sandbox().mixai(['view', '--shared'])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('Commit first'),
  });
});

test('the page is given to the desktop, and its address to the user if that fails', () => {
  const workspace = sandbox({ name: 'my shop #1' });
  const { href } = pathToFileURL(workspace.path('.git/mixai/view.html'));
  expect(workspace.mixai(['view'])).toMatchObject({ status: 0, stderr: `If no browser opened, go to ${href}\n` });
  const log = join(workspace.base, 'opened');
  for (const opener of ['xdg-open', 'open'])
    workspace.addProgram(opener, `require('fs').appendFileSync(${JSON.stringify(log)}, process.argv[2]);`);
  expect(workspace.mixai(['view']).stderr).toBe('');
  workspace.mixai(['view', '--no-open']);
  expect(workspace.read(log)).toBe(href);
});

test('a page that has no room for everything is packed, keeps the newest, and says what it left out', () => {
  const workspace = sandbox({ files: { '.mixai/notes/long.md': `# Long\n\n${'word '.repeat(20_000)}` } });
  for (let index = 0; index < 302; index++) {
    const date = new Date(Date.UTC(2026, 2, 1, 0, index)).toISOString();
    const text = `---\ndate: ${date}\n---\n# Handoff ${index}\n\n${'More. '.repeat(700)}`;
    workspace.write({ [`.git/mixai/handoffs/2026-03-01-h${index}/HANDOFF.md`]: text });
  }
  const { stdout } = workspace.mixai(['view', '--no-open']);
  expect(stdout).toContain('Left out: 2 older handoffs: see "mixai handoffs".\nLeft out: The end of 1 very long text.');
  const html = workspace.read('.git/mixai/view.html');
  expect(html.length).toBeLessThan(500_000);
  expect(dataOf(html).handoffs.at(-1).title).toBe('Handoff 2');
});
