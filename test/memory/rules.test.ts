import { expect, test } from 'vitest';
import { CHECKERS } from '../../checkers/index.ts';
import { stripComments } from '../../src/code/index.ts';
import { checkDrift, updateBaseline } from '../../src/drift/index.ts';
import { appliesTo, editRecord, findForbidden, saveRecord } from '../../src/memory/index.ts';
import { conversation } from '../hooks/support.ts';
import { serve } from '../mcp/serve.ts';
import { projectOf, sandbox } from '../support/sandbox.ts';

const WORDS = 'Fetch user URLs only through safeFetch, because they may be private addresses';
const RULE = {
  '.mixai/decisions/proxy.md': `---\napplies: src/**\nexcept: src/net.js\nforbid: fetch(\n---\n${WORDS}\n`,
};

async function breaches(workspace, options = {}) {
  const { issues } = await checkDrift(projectOf(workspace), CHECKERS, options);
  return issues.filter(({ checker }) => checker === 'rule').map(({ file, line }) => `${file}:${line}`);
}

test.each([
  [
    'fetch(',
    'a.js',
    ['fetch(a)', 'window.fetch (a)', 'fetch /* x */\n(a)', '`${fetch(a)}`'],
    ['prefetch(a)', '$fetch(a)', 'éfetch(a)', 'fetchAll(a)', '/* fetch(a) */'],
  ],
  ['print(', 'a.py', ['print(a)'], ['# print(a)', 'def f():\n    """print(a)"""', 'pprint(a)']],
  ['SELECT *', 'a.go', ['q := "SELECT  * FROM a"'], ['q := "SELECT id"', '// SELECT *']],
  ["env['KEY']", 'a.js', ['env["KEY"]'], ['env.KEY']],
  ['a.*b', 'a.js', ['a.*b'], ['axb']],
  [
    'import lodash',
    'a.ts',
    [
      "import _ from 'lodash'",
      'import {\n  map,\n} from "lodash/fp"',
      "require('lodash')",
      "await import('lodash')",
      "import 'lodash'",
    ],
    ["import _ from 'lodash-es'", "import lodash from './own'", "const name = 'lodash'"],
  ],
  ['import fs', 'a.ts', ["import fs from 'node:fs'"], ["import x from 'fs-extra'"]],
  [
    'import requests',
    'a.py',
    ['import requests', 'import os, requests', '  from requests.auth import A'],
    ['import requests_mock', 'from app import requests'],
  ],
  [
    'import log',
    'a.go',
    ['import "log"', 'import (\n\t"fmt"\n\t"log"\n)', 'import l "log"'],
    ['import (\n\t"fmt"\n)\nvar a = "log"', 'import "log/slog"'],
  ],
  ['import java.util.Date', 'A.java', ['import java.util.Date;'], ['import java.util.DateTime;']],
  ['import github.com/pkg/errors', 'a.go', ['import "github.com/pkg/errors/x"'], ['import "errors"']],
  ['import socket', 'a.ts', ["import 'socket'"], ["import 'socket.io'", "import socket, {\n  a,\n} from './own'"]],
  [
    'import src/db',
    'src/ui/a.ts',
    ["import { q } from '../db'", "import q from '../db/client.js'", "require('src/db')"],
    ["import q from './db'", "import q from '../dbx'"],
  ],
  ['import ../db', 'a/a.ts', ["import q from '../db.js'"], ["import q from './db'"]],
  ['import ~/server', 'a.vue', ["<script>import q from '~/server/db'</script>"], ['<p>import ~/server</p>']],
  [
    'import urllib.request',
    'a.py',
    ['from urllib import parse, request', 'from urllib import (\r\n  request,\r\n)', 'from urllib.request import A'],
    ['from urllib import parse as request', 'from urllib import parse\nrequest = 1'],
  ],
  ['import std::fs', 'a.rs', ['use std::{io, fs};', 'pub(crate) use std::fs::File;'], ['use std::{os::unix::fs};']],
  ['import System.Web', 'A.cs', ['global using System.Web;', 'using static System.Web.A;'], ['using System.WebX;']],
  ['import http', 'a.dart', ["import 'package:http/http.dart';"], ["import 'package:http2/a.dart';"]],
  ['import regex', 'a.rs', ['use regex::Regex;'], ['use regex_lite::Regex;']],
])('%s in %s', (pattern, path, breaking, keeping) => {
  const breaks = (code) => findForbidden(pattern, path, stripComments(path, code)).length > 0;
  expect([...breaking, ...keeping].filter(breaks)).toEqual(breaking);
});

test.each([
  ['src', ['src/a/b.js'], ['lib/a.js', 'src/README.md']],
  ['src/**.js', ['src/a.js', 'src/a/b.js'], ['src/a.ts']],
  ['./src/', ['src/.hidden.js'], ['web/src/a.js']],
  ['*.{ts,md}', ['a/b.ts', 'a.md'], ['a.js']],
  ['app/(shop)/[id]/**', ['app/(shop)/[id]/page.tsx'], ['app/shop/i/page.tsx']],
  ['(a|b).js', ['(a|b).js'], ['a.js']],
])('the glob %s', (glob, inside, outside) => {
  expect([...inside, ...outside].filter((path) => appliesTo({ applies: [glob], except: [] }, path))).toEqual(inside);
});

test('a rule saved from the command line is reported with its reason, in every format and in the review', () => {
  const workspace = sandbox({ files: { 'src/net.js': 'fetch(url);\n' } });
  const saved = workspace.json([
    'memory',
    'add',
    WORDS,
    '--applies',
    'src/**',
    '--except',
    'src/net.js',
    '--forbid',
    'fetch(',
  ]);
  expect(saved).toMatchObject({ type: 'constraint', conflicts: [] });
  workspace.commit('Add the rule');
  workspace.git('checkout', '-qb', 'icons');
  workspace.write({ 'src/icon.js': 'const size = 1;\nconst icon = await fetch(url);\n' });
  workspace.commit('Load icons');
  expect(workspace.json(['check']).issues).toMatchObject([
    {
      checker: 'rule',
      severity: 'error',
      file: 'src/icon.js',
      line: 2,
      column: 20,
      excerpt: 'const icon = await fetch(url);',
    },
  ]);
  for (const format of ['text', 'github', 'markdown', 'sarif']) {
    const { status, stdout } = workspace.mixai(['check', '--format', format]);
    expect([status, stdout], format).toEqual([
      1,
      expect.stringMatching(/src\/icon\.js[\s\S]*private addresses|private addresses[\s\S]*src\/icon\.js/),
    ]);
  }
  expect(workspace.mixai(['review']).stdout).toMatch(/breaks a rule in 1 place.*\n.*src\/icon\.js:2.*safeFetch/);
});

test('since a commit, only added lines count: not a copy of them above, a moved file, or old code under a new rule', async () => {
  const filler = 'export const one = 1;\nexport const two = 2;\n';
  const workspace = sandbox({
    files: { 'src/a.js': `${filler}fetch(url);\n`, 'src/old.js': `fetch(feed);\nexport const feeds = [];\n` },
  });
  workspace.git('checkout', '-qb', 'work');
  workspace.git('mv', 'src/old.js', 'src/new.js');
  workspace.write({ ...RULE, 'src/a.js': `fetch(url);\n${filler}  fetch(url);\n` });
  workspace.commit('Work');
  expect(await breaches(workspace)).toEqual(['src/a.js:1', 'src/a.js:4', 'src/new.js:1']);
  expect(await breaches(workspace, { since: 'main' })).toEqual(['src/a.js:1']);
  expect(await breaches(workspace, { files: ['src/new.js'] })).toEqual(['src/new.js:1']);
});

test('a comment, a baseline or a successor silences a rule, and a private rule is never reported', async () => {
  const workspace = sandbox({
    files: {
      ...RULE,
      'src/a.js':
        '// mixai-ignore rule: our own host\nfetch(a);\nfetch(b); // mixai-ignore path\n/* mixai-ignore-start */\nfetch(c);\n/* mixai-ignore-end */\nfetch(d, "// mixai-ignore");\n',
      'src/b.py': '# mixai-ignore-file\nx = 1\nfetch(a)\n',
      'src/c.js': Buffer.from('\uFEFFlet a;\r\nfetch(a);\r\n', 'utf16le'),
    },
  });
  await saveRecord(projectOf(workspace), { text: 'No let', forbid: ['let'], place: 'local' });
  expect(await breaches(workspace)).toEqual(['src/a.js:3', 'src/a.js:7', 'src/c.js:2']);
  await updateBaseline(projectOf(workspace), CHECKERS);
  workspace.write({ 'src/c.js': 'fetch(other);\nfetch(a);\n' });
  expect(await breaches(workspace)).toEqual(['src/c.js:1']);
  await saveRecord(projectOf(workspace), { text: 'I use any client', supersedes: 'proxy', place: 'local' });
  expect(await breaches(workspace)).toEqual(['src/c.js:1']);
  await saveRecord(projectOf(workspace), { text: 'Any client will do', supersedes: 'proxy' });
  expect(await breaches(workspace)).toEqual([]);
});

test('memory_save takes a rule, and the same words gain one without a second copy', async () => {
  const workspace = sandbox({ files: { 'src/a.js': 'fetch(a);\n', 'src/net.js': 'fetch(a);\n' } });
  const { call } = await serve(workspace);
  const { id } = await call('memory_save', { text: WORDS, type: 'constraint' });
  expect(
    await call('memory_save', { text: WORDS, applies: 'src/**', except: ['src/net.js'], forbid: ['fetch('] }),
  ).toMatchObject({ id, amended: true });
  expect(await breaches(workspace)).toEqual(['src/a.js:1']);
});

test('a rule that cannot work is refused or pointed out', async () => {
  const project = projectOf(sandbox({ files: { 'src/a.js': '' } }));
  const save = (rule) => saveRecord(project, { text: WORDS, ...rule });
  await expect(save({ forbid: [' '] })).rejects.toThrow('empty pattern');
  await expect(save({ applies: ['../other/**'] })).rejects.toThrow('outside the project');
  await expect(save({ except: ['src'] })).rejects.toThrow('no rule');
  await save({ applies: ['scr/**'], forbid: ['fetch\\(', '@ts-ignore'] });
  expect(project.host.warnings.join()).toMatch(/No file matches scr.*literal text.*in comments/);
});

test('an agent is told a rule when it reads a file, and of each breach that it makes', async () => {
  const old = 'fetch(old);\n';
  const workspace = sandbox({ files: { ...RULE, 'src/my icon.js': old, 'src/net.js': '' } });
  const chat = conversation(workspace);
  const read = async (file) =>
    (await chat.event('PostToolUse', { tool_name: 'Read', tool_input: { file_path: workspace.path(file) } })).context;
  const write = async (code) => {
    workspace.write({ 'src/my icon.js': old + code });
    return (await chat.edit('src/my icon.js')).context;
  };
  expect(await chat.start()).toContain('Forbids `fetch(`');
  expect(await read('src/net.js')).toBeUndefined();
  expect(await read('src/my icon.js')).toContain(WORDS);
  expect(await read('src/my icon.js')).toBeUndefined();
  expect(await write('safeFetch(url);\n')).toBeUndefined();
  expect(await write('fetch(url);\n')).toMatch(/my icon\.js:2.*private addresses/);
  expect(await write('let a;\nfetch(url);\n')).toBeUndefined();
  expect(await write('fetch(url); // mixai-ignore\n')).toBeUndefined();
  expect(await write('fetch(url);\n')).toContain('my icon.js:2');
  expect(
    (await conversation(workspace, { agent: 'codex', id: 'two' }).pass("sed -n 1,9p 'src/my icon.js'")).context,
  ).toContain(WORDS);
});

test('a rule that is saved in the middle of a conversation binds it at once', async () => {
  const workspace = sandbox({ files: { '.mixai/notes/a.md': '# A note\n', 'src/a.js': '' } });
  const chat = conversation(workspace);
  expect((await chat.edit('src/a.js')).context).toBeUndefined();
  workspace.write({ ...RULE, 'src/a.js': 'fetch(url);\n' });
  expect((await chat.edit('src/a.js')).context).toContain('src/a.js:1');
});

test('an edit that adds a glob keeps the exceptions that were written among them', async () => {
  const project = projectOf(sandbox({ files: { 'src/a.js': '' } }));
  const { id } = await saveRecord(project, { text: WORDS, applies: ['src', '!src/net.js'], forbid: ['fetch('] });
  expect((await editRecord(project, id, { applies: ['lib'] })).rule).toMatchObject({
    applies: ['src', 'lib'],
    except: ['src/net.js'],
  });
});

test('a rule without globs covers all source files, and a proposed one nothing', async () => {
  const query = 'SELECT * FROM users\n';
  const workspace = sandbox({
    files: {
      '.mixai/decisions/a.md': '---\nforbid: SELECT *\n---\nName the columns\n',
      '.mixai/decisions/b.md': '---\nforbid: FROM users\nstatus: proposed\n---\nUse the view\n',
      ...{ 'a.sql': query, 'a.md': query, 'a.json': query },
    },
  });
  expect(await breaches(workspace)).toEqual(['a.sql:1']);
});

test('a glob that the shell expanded is refused', () => {
  const workspace = sandbox({ files: { 'src/a.js': '', 'src/b.js': '' } });
  const { stderr } = workspace.mixai(['memory', 'add', WORDS, '--applies', 'src/a.js', 'src/b.js', '--forbid', 'x']);
  expect(stderr).toContain('Put it in quotes');
  expect(workspace.git('status', '--porcelain')).toBe('');
});

test('a rule whose folder was renamed says so, and one for a folder to come does not', async () => {
  const workspace = sandbox({
    files: {
      '.mixai/notes/a.md': '---\napplies: [src/api/**, web/**]\nforbid: eval(\n---\nNo eval\n',
      'src/api/a.js': 'let a;\n',
    },
  });
  workspace.git('checkout', '-qb', 'work');
  workspace.git('mv', 'src/api', 'src/server');
  workspace.commit('Rename');
  expect((await checkDrift(projectOf(workspace), CHECKERS, { since: 'main' })).issues).toMatchObject([
    { code: 'LAPSED_RULE', file: '.mixai/notes/a.md', line: 2, fix: 'src/server/**', fixable: false },
  ]);
  expect(workspace.mixai(['review']).stdout).toMatch(/1 thing needs attention[\s\S]*src\/api moved to src\/server/);
});

test('an agent is told of a breach that it writes with a shell command', async () => {
  const workspace = sandbox({ files: { ...RULE, 'src/a.js': '' } });
  const chat = conversation(workspace);
  workspace.write({ 'src/a.js': 'fetch(url);\n' });
  expect((await chat.pass('node src/a.js')).context).toBeUndefined();
  expect((await chat.pass("cat > src/a.js <<'EOF'\nfetch(url);\nEOF")).context).toContain('src/a.js:1');
  expect((await chat.pass('sed -i s/a/b/ src/a.js')).context).toBeUndefined();
});
