// --clones=DIR: a folder of git repositories, which are cloned and never changed. --prettier=FILE: Prettier's index.mjs.
// Each goes through setup, integrate, a sync to every agent, Prettier, the checks, and removal. --verbose names each fault.
import { existsSync, readdirSync } from 'node:fs';
import { extname, join, posix, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { inWorkspace } from './measure.mjs';

const AGENTS = 'claude,codex,gemini,pi,qwen,copilot,opencode,kilo,cline,cursor,windsurf,vscode,antigravity';
/** A source that was not read or was taken for a secret, and a copy that found its name taken. */
const REFUSAL = /left out|seems to hold a secret|holds something other|is in the way/;
const AGENT_FILE =
  /(?:^|\/)(?:\.\w+\/(?:rules|instructions|skills|commands?|prompts|agents)\/|(?:AGENTS|CLAUDE|GEMINI)\.md$)/;
const RELATIVE_LINK = /\]\((?![a-z]+:|[/#$<{])([^)\s#]+)/g;

function changedFiles(workspace) {
  const entries = workspace.run('git', ['status', '--porcelain', '-z', '-uall', '--no-renames']).stdout.split('\0');
  return entries.filter(Boolean).map((entry) => entry.slice(3));
}

function drift(workspace) {
  const { issues = [] } = JSON.parse(workspace.mixai(['--json', 'check']).stdout || '{}');
  return issues.map(({ file, code, text }) => `${file}: ${code} ${text}`);
}

/** `check` leaves copies to their sources, so their links are tried here. */
function brokenLinks(workspace, record) {
  const pageOf = ({ path }) => (workspace.exists(`${path}/SKILL.md`) ? `${path}/SKILL.md` : path);
  const [copy, source] = [pageOf(record.copy), pageOf(record.source)];
  const linksIn = (file) => [
    ...workspace
      .read(file)
      .replace(/^ *```[\s\S]*?^ *```|`.*?`/gm, '')
      .matchAll(RELATIVE_LINK),
  ];
  const leads = (file, link) => workspace.exists(posix.join(posix.dirname(file), link));
  const working = new Set(linksIn(source).flatMap(([, link]) => (leads(source, link) ? link : [])));
  return linksIn(copy).flatMap(([, link]) => (working.has(link) && !leads(copy, link) ? `${copy}: ${link}` : []));
}

/** With its default options, since a project's own could name plugins. Many copies are alike, and are formatted once. */
async function format(workspace, prettier, files) {
  const results = new Map();
  for (const filepath of files) {
    if (!(await prettier.getFileInfo(filepath, { resolveConfig: false })).inferredParser) continue;
    const text = workspace.read(filepath);
    const key = extname(filepath) + text;
    if (!results.has(key)) results.set(key, await prettier.format(text, { filepath }).catch(() => text));
    workspace.write({ [filepath]: results.get(key) });
  }
}

async function trial(workspace, prettier) {
  const failures = (...args) => {
    const { status, stdout, stderr } = workspace.mixai(args);
    return status === 0 ? [] : [`${args.slice(0, 2).join(' ')}: ${stderr}${stdout.slice(0, 1500)}`];
  };
  const untouched = changedFiles(workspace);
  const before = drift(workspace);
  const failed = ['setup', 'integrate'].flatMap((command) => failures(command, '--yes', '--agent', AGENTS));
  const { conflicts, warnings } = workspace.json(['workspace', 'sync', '--to', AGENTS, '--yes']);
  const refused = [...conflicts.map(({ message }) => message), ...warnings].filter((line) => REFUSAL.test(line));
  // The records of permissions, ignores and hooks share a file, one to a line. They have no links to try.
  const records = workspace.list('.mixai/synced').filter((file) => file.endsWith('.json'));
  const copies = records.map((file) => JSON.parse(workspace.read(file)));
  const written = changedFiles(workspace).filter((path) => !untouched.includes(path));

  const sourceFiles = workspace
    .git('ls-files', '-z')
    .split('\0')
    .filter((path) => AGENT_FILE.test(path));
  const newDrift = [
    ...drift(workspace).filter((issue) => !before.includes(issue)),
    ...copies.flatMap((copy) => brokenLinks(workspace, copy)),
  ];
  await format(workspace, prettier, new Set([...written, ...sourceFiles].filter((path) => workspace.exists(path))));
  const { stdout, status } = workspace.mixai(['--json', 'workspace', 'sync', '--to', AGENTS, '--check']);
  const { changes, conflicts: later } = JSON.parse(stdout);
  const unsettled = [
    ...changes.map(({ action, path }) => `${action} ${path}`),
    ...later.flatMap(({ type, paths }) => (type === 'edited' ? `edited ${paths[0]}` : [])),
    ...(status === 0 ? [] : ['sync --check fails']),
    ...failures('integrate', '--check'),
  ];

  const removal = [
    ['workspace', 'undo', '--yes'],
    ['integrate', '--undo', '--yes'],
    ['setup', '--undo'],
  ];
  const kept = removal.flatMap((args) => failures(...args));
  // What Prettier did to a file that mixai never wrote is not mixai's to take back.
  const left = changedFiles(workspace).filter((path) => written.includes(path));
  return { copies: copies.length, faults: { failed, refused, newDrift, unsettled, notRestored: [...kept, ...left] } };
}

const TITLES = {
  failed: '`setup` and `integrate` succeed',
  refused: 'nothing is refused',
  newDrift: 'there is no new drift or dead link',
  unsettled: '`--check` passes after Prettier',
  notRestored: 'removal gives the original bytes back',
};

export default async function* ({ clones, prettier, only, verbose }) {
  if (!clones) return;
  if (!prettier || !existsSync(prettier)) throw new Error("Name Prettier's index.mjs with --prettier=FILE.");
  const results = [];
  for (const name of readdirSync(clones).filter((each) => !only || new RegExp(only).test(each))) {
    const run = inWorkspace({ git: false }, async function* (workspace) {
      workspace.git('clone', '--quiet', '--shared', '--no-checkout', resolve(join(clones, name)), '.');
      // A partial clone may lack some files.
      workspace.git('read-tree', 'HEAD');
      workspace.run('git', ['checkout-index', '--all', '--index']);
      yield await trial(workspace, await import(pathToFileURL(prettier)));
    });
    for await (const result of run) {
      results.push(result);
      if (verbose) console.error(`${name}: ${result.copies} copies`);
      for (const [kind, lines] of Object.entries(verbose ? result.faults : {})) {
        if (lines.length > 0) console.error(`${name}, ${kind}, ${lines.length}:\n  ${lines.slice(0, 12).join('\n  ')}`);
      }
    }
  }
  const row = (name, kinds) => ({
    name,
    value: results.filter(({ faults }) => kinds.every((kind) => faults[kind].length === 0)).length,
    atLeast: results.length,
  });
  const copies = results.reduce((sum, result) => sum + result.copies, 0);
  yield { ...row('Repositories that pass the whole trial', Object.keys(TITLES)), note: `${copies} copies` };
  for (const [kind, title] of Object.entries(TITLES)) yield row(`Of them all, those where ${title}`, [kind]);
}
