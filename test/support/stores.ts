// For writing other agents' stores into a workspace's home.
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { requireAgent } from '../../src/agents/index.ts';
import { projectFolders } from '../../src/project/index.ts';
import { projectOf } from './sandbox.ts';

function sqlValue(value) {
  if (value === null || value === undefined) return 'NULL';
  if (Buffer.isBuffer(value)) return `X'${value.toString('hex')}'`;
  if (typeof value === 'number') return String(value);
  return `'${(typeof value === 'string' ? value : JSON.stringify(value)).replaceAll("'", "''")}'`;
}

/** Statements that add rows to a table. An object becomes JSON. */
export const insertRows = (table, rows) =>
  rows.map((row) => `INSERT INTO ${table} VALUES (${row.map(sqlValue).join(', ')});`).join('\n');

/** Where a desktop app keeps its data under the home folder, when no variable says otherwise. */
const APP_DATA = { linux: '.config', darwin: 'Library/Application Support', win32: 'AppData/Roaming' };

export const appData = (workspace, app, platform = process.platform) => join(workspace.home, APP_DATA[platform], app);

/** Has an editor remember that it opened a folder. Returns that workspace's storage folder. */
export function openInEditor(
  workspace,
  userFolder,
  name,
  description = { folder: pathToFileURL(workspace.root).href },
) {
  const storage = join(userFolder, 'workspaceStorage', name);
  workspace.write({ [join(storage, 'workspace.json')]: JSON.stringify(description) });
  return storage;
}

/** What an agent lists for the workspace on another machine, such as `{ platform: 'win32' }`. */
export async function listOn(workspace, agent, host) {
  const project = projectOf(workspace, host);
  return (await requireAgent(agent).transcripts()).list(project.host, projectFolders(project));
}

export const sessionIds = (workspace, options) =>
  workspace
    .json(['sessions'], options)
    .sessions.map(({ id }) => id)
    .sort();

/** Exports, and adds the HANDOFF.md and what the user was told. */
export function exported(workspace, ...flags) {
  const { status, stdout, stderr } = workspace.mixai(['export', '--json', ...flags]);
  if (status !== 0) throw new Error(`export exited ${status}: ${stderr}`);
  const result = JSON.parse(stdout);
  return { ...result, handoff: workspace.read(result.path), stderr };
}
