import { join } from 'node:path';
import { onFaultyDisk, snapshot } from '../faults/support.ts';
import { sandbox } from '../support/sandbox.ts';
import { ClaudeTranscript } from '../support/transcripts.mjs';
import { CHECKOUT } from '../support/workspace.mjs';

export const shop = (files = {}) => sandbox({ files: { 'src/cart.js': 'export const total = 0;\n', ...files } });

/** Another folder of the same workspace, such as a worktree, with the same methods. */
export const inFolder = (workspace, folder) =>
  Object.assign(Object.create(workspace), { root: workspace.path(folder) });

export function addWorktree(workspace, name, ...flags) {
  workspace.git('worktree', 'add', '--quiet', ...flags, `../${name}`);
  return inFolder(workspace, `../${name}`);
}

/** The names and the text of all that `git add -A` would stage. The real index is not touched. */
export function stageable(workspace) {
  const names = workspace.git('ls-files', '-z', '--cached', '--others', '--exclude-standard').split('\0');
  const files = names.filter((name) => name && workspace.exists(name));
  return files.map((name) => `${name}\n${workspace.read(name)}`).join('\n');
}

export function handOver(workspace, request, ...flags) {
  const { id } = new ClaudeTranscript(workspace).user(request).says('Half done.').save();
  return workspace.json(['export', '--session', id, ...flags]);
}

/** Runs the CLI as Codex's sandbox does, in which the git folder is read-only. */
export const inSandbox = (workspace, args) => onFaultyDisk(workspace, 'read-only-git', args);

/** A stored project, committed. A name's leading dot is stored as `_`, or git would obey its ignore files. */
export function restoreFixture(name) {
  const workspace = sandbox();
  const restored = ([path, text]) => [
    path.replace(/(^|\/)_/g, '$1.'),
    text.replaceAll('/home/dev/demo-shop', workspace.root),
  ];
  workspace.write(Object.fromEntries(Object.entries(snapshot(join(CHECKOUT, 'test/fixtures', name))).map(restored)));
  workspace.commit('Start');
  return workspace;
}
