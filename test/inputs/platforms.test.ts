// Windows and macOS as far as they can be passed in. Each agent's own test file has its store on those systems.
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readHookEvent, requireAgent } from '../../src/agents/index.ts';
import { appFolder, pathOfUri } from '../../src/agents/reading/places.ts';
import { shellLine } from '../../src/handoff/index.ts';
import { scrub } from '../../src/secrets/index.ts';
import { commandLineOf, findExecutable, fitsInArgument, stateFolder } from '../../src/util/index.ts';
import { hostOf, sandbox } from '../support/sandbox.ts';

const home = '/Users/Ana María';

test.each([
  ['win32', { LOCALAPPDATA: '/local', APPDATA: '/roaming', XDG_STATE_HOME: '/xdg' }, '/local/mixai', '/roaming/Code'],
  ['win32', { LOCALAPPDATA: 'relative' }, `${home}/.local/state/mixai`, `${home}/AppData/Roaming/Code`],
  ['darwin', { XDG_CONFIG_HOME: '/xdg' }, `${home}/.local/state/mixai`, `${home}/Library/Application Support/Code`],
  ['linux', { XDG_STATE_HOME: '/state', XDG_CONFIG_HOME: '/xdg', APPDATA: '/roaming' }, '/state/mixai', '/xdg/Code'],
])("on %s with %j, mixai's state and an app's data have their places", (platform, env, state, app) => {
  const host = { platform, env, home };
  expect([stateFolder(host), appFolder(host, 'Code')]).toEqual([state, app]);
});

test('on Windows a program is found by PATHEXT, in quoted entries too, and never as the shell script beside a shim', () => {
  const workspace = sandbox({ git: false });
  const npm = join(workspace.base, 'Program Files (x86)/npm');
  workspace.write({ [join(npm, 'package.json')]: '{}' });
  for (const name of ['codex', 'codex.ps1', 'codex.cmd', 'claude.cmd', 'claude.exe', 'gemini'])
    workspace.addProgram(`../Program Files (x86)/npm/${name}`, '');
  workspace.addProgram('../project/gemini.exe', '');
  const find = (command, env) =>
    findExecutable(hostOf(workspace, { platform: 'win32', env: { Path: `.;;"${npm}";`, ...env } }), command);
  expect(['codex', 'codex.cmd', join(npm, 'codex'), 'claude', 'gemini'].map((command) => find(command))).toEqual([
    ...Array(3).fill(join(npm, 'codex.cmd')),
    join(npm, 'claude.exe'),
    undefined,
  ]);
  expect(find('claude', { PATHEXT: '.CMD;.EXE' })).toBe(join(npm, 'claude.cmd'));
  expect(find('codex', { PATHEXT: '.PS1;.CMD' })).toBe(join(npm, 'codex.cmd'));
});

test("npm's shim is passed by for the program behind it, and any other batch file is started as it is", () => {
  const workspace = sandbox({ git: false });
  const host = hostOf(workspace, { platform: 'win32' });
  const [shim, node] = [workspace.path('a.cmd'), join(workspace.bin, 'node.exe')];
  const startOf = (...lines) => {
    workspace.write({ [shim]: ['@ECHO off', 'GOTO start', 'SET dp0=%~dp0', ...lines, ''].join('\r\n') });
    return [commandLineOf(host, shim), fitsInArgument(host, shim, 'Two\nlines')];
  };
  const script = (flags) => ['  SET "_prog=node"', `title %COMSPEC% & "%_prog%" ${flags} "%dp0%\\lib\\a b.js" %*`];
  expect(startOf(...script(''))).toEqual([[shim], false]);
  workspace.addProgram('node.exe', '');
  expect(startOf(...script(''))).toEqual([[node, workspace.path('lib/a b.js')], true]);
  expect(startOf(...script('--no-warnings=A'))).toEqual([
    [node, '--no-warnings=A', workspace.path('lib/a b.js')],
    true,
  ]);
  expect(startOf('"%dp0%\\lib\\a.exe"   %*')).toEqual([[workspace.path('lib/a.exe')], true]);
  for (const lines of [['@SET A=1', ...script('')], script('').with(0, '  SET "_prog=bun"'), [...script(''), 'pause']])
    expect(startOf(...lines)).toEqual([[shim], false]);
});

test("a line to paste is quoted for the platform's shell", () => {
  const launch = { command: 'codex', args: ['-C', "Ana's shop", 'Say "hi"'] };
  expect(shellLine({ platform: 'win32' }, launch)).toBe(`codex -C "Ana's shop" "Say ""hi"""`);
  expect(shellLine({ platform: 'darwin' }, launch)).toBe(`codex -C 'Ana'\\''s shop' 'Say "hi"'`);
});

test.each([
  'C:\\Users\\Ana María\\shop\\a.ts',
  'c:\\Users\\Ana María\\shop\\a.ts',
  'c:\\\\Users\\\\Ana María\\\\shop\\\\a.ts',
  'c:\\users\\ANA MARÍA\\Shop\\a.ts',
  '\\\\?\\C:\\Users\\Ana María\\shop\\a.ts',
  'C:/Users/Ana María/shop/a.ts',
  '/c/Users/Ana María/shop/a.ts',
  'file:///C:/Users/Ana%20Mar%C3%ADa/shop/a.ts',
  'file:///c%3A/Users/Ana%20Mar%C3%ADa/shop/a.ts',
])('%s is written without the home folder', (path) => {
  const project = { root: 'C:\\Users\\Ana María\\shop', host: { home: 'C:\\Users\\Ana María' } };
  expect(scrub(project, `İlk: ${path} now`)).toBe('İlk: a.ts now');
});

test('a macOS folder is found with its accents composed or not', () => {
  const text = `${home.normalize('NFD')}/shop/a.ts ${home}/b.ts`;
  expect(scrub({ root: `${home}/shop`, host: { home: home.normalize('NFD') } }, text)).toBe('a.ts ~/b.ts');
});

test.each([
  ['win32', 'file:///c%3A/Users/Ana%20Mar%C3%ADa/shop', 'c:\\Users\\Ana María\\shop'],
  ['win32', 'file://server/share/shop', '\\\\server\\share\\shop'],
  ['win32', { scheme: 'file', path: '/c:/100% #1?/商店 ' }, 'c:\\100% #1?\\商店 '],
  ['darwin', { scheme: 'file', path: '/Users/Ana María/a\\b' }, '/Users/Ana María/a\\b'],
  ['linux', 'vscode-remote://wsl%2BUbuntu/home/ana/shop', '/home/ana/shop'],
])("on %s an editor's URI %j is a path", (platform, uri, path) => {
  expect(pathOfUri({ platform }, uri)).toBe(path);
});

test("Cursor's hook names a Windows folder with a slash before the drive", async () => {
  const payload = { hook_event_name: 'sessionStart', conversation_id: 'c', workspace_roots: ['/c:/Users/Ana/shop'] };
  const event = await readHookEvent({ platform: 'win32', env: {} }, requireAgent('cursor'), payload);
  expect(event.cwd).toBe('c:/Users/Ana/shop');
});
