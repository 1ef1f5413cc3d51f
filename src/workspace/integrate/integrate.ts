import type { Agent, McpFile } from '../../agents/index.ts';
import { applyUndoablePlan, type Plan, undoLastPlan, undoUnfinishedPlan } from '../../edits/index.ts';
import { gitIgnored } from '../../git/index.ts';
import { isProjectFolder, type Project, projectPath, storeFileOf } from '../../project/index.ts';
import { findExecutable, isInside, UserError, unique } from '../../util/index.ts';
import { Editor } from './editor.ts';
import { addHooks, removeHooks } from './hooks.ts';
import { addInstructions, addUserInstructions, removeInstructions, removeUserInstructions } from './instructions.ts';
import { removeOldBlocks, removeOldInstructions, removeOldServer } from './predecessor.ts';
import { addServer, addUserServer, hasServer, projectServerFiles, removeServer } from './server.ts';
import { integratedAgents } from './state.ts';

const HISTORY = 'integrate';

export interface IntegrationOptions {
  agents: Agent[];
  remove?: boolean;
  hooksOnly?: boolean;
  /** Allows changes to the user's own files, which start mixai by this program and script. */
  global?: [node: string, script: string];
  /** True when the plan will be applied, so that an interrupted run is undone first. */
  toApply?: boolean;
}

export interface Integration {
  edits: Plan;
  /** Files that were left alone, and why. */
  problems: string[];
  warnings: string[];
  /** What each agent will ask the user. mixai answers none of it. */
  approvals: { agent: string; text: string }[];
}

interface UserFiles {
  server: McpFile;
  instructions?: string;
}

/** The user's own files, for the agents that a project's files may not reach. */
async function userFilesOf({ host }: Project, agents: Agent[]): Promise<UserFiles[]> {
  const files: UserFiles[] = [];
  for (const agent of agents) {
    const [{ mcp }, { userInstructions }] = await Promise.all([agent.layout(), agent.registration()]);
    if (mcp.needsUserFile) files.push({ server: mcp.user(host), instructions: userInstructions?.(host) });
  }
  return files;
}

function editUserFiles(editor: Editor, { server, instructions }: UserFiles, self?: [string, string]): void {
  if (self) {
    addUserServer(editor, server, self);
    removeOldServer(editor, server);
  } else removeServer(editor, server);
  if (!instructions) return;
  if (self) {
    removeOldBlocks(editor, instructions);
    addUserInstructions(editor, instructions);
  } else removeUserInstructions(editor, instructions);
}

async function add(editor: Editor, { agents, hooksOnly }: IntegrationOptions): Promise<void> {
  if (!hooksOnly) addInstructions(editor, agents);
  for (const agent of agents) {
    await addHooks(editor, agent);
    if (hooksOnly) continue;
    const files = await projectServerFiles(editor.project, agent);
    for (const file of files) removeOldServer(editor, file);
    addServer(editor, files);
    await removeOldInstructions(editor, agent);
  }
}

/** Files that agents share stay for as long as one of the agents needs them. */
async function remove(editor: Editor, { agents, hooksOnly }: IntegrationOptions): Promise<void> {
  const { project } = editor;
  if (!hooksOnly) {
    const staying = (await integratedAgents(project)).filter((agent) => !agents.includes(agent));
    removeInstructions(editor, staying);
    const needed = new Set<string | undefined>();
    for (const agent of staying)
      needed.add((await projectServerFiles(project, agent)).find((file) => hasServer(editor, file))?.path);
    for (const agent of agents) {
      for (const file of await projectServerFiles(project, agent))
        if (!needed.has(file.path)) removeServer(editor, file);
    }
  }
  for (const agent of agents) await removeHooks(editor, agent);
}

async function approvalsOf(
  { agents, hooksOnly, global }: IntegrationOptions,
  project: Project,
): Promise<Integration['approvals']> {
  const approvals: Integration['approvals'] = [];
  for (const agent of agents) {
    const { hooks, server } = (await agent.registration()).approvals;
    const getsServer = !hooksOnly && (global || (await projectServerFiles(project, agent)).length > 0);
    const text = [hooks, getsServer && server].filter(Boolean).join(' ');
    if (text) approvals.push({ agent: agent.id, text });
  }
  return approvals;
}

/** Warns of anything that would keep the integration from working on this machine. */
async function warnOfGaps(editor: Editor, { agents, hooksOnly, global }: IntegrationOptions): Promise<void> {
  const { project, warnings } = editor;
  if (!findExecutable(project.host, 'mixai'))
    warnings.push('"mixai" is not on PATH, so agents cannot start it. Install it globally.');
  for (const agent of agents) {
    const { mcp } = await agent.layout();
    if (hooksOnly && !agent.hooks) warnings.push(`${agent.name} has no hooks.`);
    if (hooksOnly || global || !mcp.needsUserFile) continue;
    const file = mcp.user(project.host);
    if (!hasServer(new Editor(project, [file.path]), file))
      warnings.push(`${mcp.needsUserFile} Run "mixai integrate --agent ${agent.id} --global".`);
  }
}

/** rulesync replaces these parts of each agent's settings, and leaves no mark on the files. */
function warnOfRulesync(editor: Editor, { hooksOnly }: IntegrationOptions): void {
  const parts = {
    hooks: 'Run "mixai integrate" again after it.',
    mcp: !hooksOnly && 'Add this to its mcpServers: "mixai": {"command": "mixai", "args": ["mcp"]}',
  };
  for (const [name, nextStep] of Object.entries(parts)) {
    const source = ['json', 'jsonc']
      .map((ending) => `.rulesync/${name}.${ending}`)
      .find((path) => editor.peek((draft) => draft.bytes(path)));
    if (source && nextStep && !editor.peekText(source).includes('mixai'))
      editor.warnings.push(`"rulesync generate" replaces mixai's entries with those of ${source}. ${nextStep}`);
  }
}

function warnOfIgnored(editor: Editor): void {
  const { project, warnings } = editor;
  if (!project.repository) return;
  const written = editor
    .plan()
    .filter(({ path, after }) => after && isInside(project.root, path) && storeFileOf(project, path) === undefined)
    .map(({ path }) => projectPath(project, path));
  const ignored = gitIgnored(project, written);
  if (ignored.length > 0)
    warnings.push(`git ignores ${ignored.join(', ')}, so other clones and worktrees each need "mixai integrate" too.`);
}

/** Everything that would change. Nothing is written without `toApply`. */
export async function planIntegration(project: Project, options: IntegrationOptions): Promise<Integration> {
  // Outside a project, as in the home folder, the project's files would be the user's global ones.
  if (!isProjectFolder(project))
    throw new UserError(
      `${project.root} is a home or system folder, not a project.`,
      "Run it in the project's folder.",
    );
  if (options.toApply) undoUnfinishedPlan(project, HISTORY, { global: options.global !== undefined });
  const userFiles = options.global && !options.hooksOnly ? await userFilesOf(project, options.agents) : [];
  const editor = new Editor(
    project,
    userFiles.flatMap(({ server, instructions }) => [server.path, instructions ?? []].flat()),
  );
  await (options.remove ? remove : add)(editor, options);
  for (const files of userFiles) editUserFiles(editor, files, options.remove ? undefined : options.global);
  if (!options.remove) {
    await warnOfGaps(editor, options);
    warnOfRulesync(editor, options);
    warnOfIgnored(editor);
  }
  return {
    edits: editor.plan(),
    problems: editor.problems,
    warnings: unique(editor.warnings),
    approvals: options.remove ? [] : await approvalsOf(options, project),
  };
}

/** Writes all of the plan or none of it. */
export function applyIntegration(project: Project, { edits }: Integration): void {
  applyUndoablePlan(project, HISTORY, edits);
}

/** Takes back the last run that changed anything, even if that was a removal. */
export function undoIntegration(project: Project, options: { global: boolean; dryRun: boolean }): Plan {
  const plan = undoLastPlan(project, HISTORY, options);
  if (!plan)
    throw new UserError('No integrate was run on this machine, or it is undone already.', 'Nothing was changed.');
  return plan;
}
