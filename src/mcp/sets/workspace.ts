import * as z from 'zod';
import { requireAgent } from '../../agents/index.ts';
import type { Project } from '../../project/index.ts';
import { clip, splitLists } from '../../util/index.ts';
import {
  applySync,
  diffSync,
  planSync,
  renderScan,
  renderSync,
  scanWorkspace,
  undoSync,
} from '../../workspace/index.ts';
import { defineTool, type Tool, type ToolSet, texts } from '../tool.ts';

const MAX_LINES = 30;
const MAX_DIFF_CHARS = 6000;
const ACTIONS = ['scan', 'preview', 'apply', 'undo'] as const;
/** The names that other servers use for the same actions. */
const SYNONYMS: Record<string, string> = { status: 'scan', generate: 'preview', migrate: 'preview' };

interface Request {
  action?: (typeof ACTIONS)[number];
  to?: string[];
  from?: string[];
  only?: string[];
}

function names(lists: string[] | undefined): string[] | undefined {
  const given = lists && splitLists(lists, ',');
  return given?.length ? given : undefined;
}

/** No tool has `global`: only the user, at a terminal, changes files in the home folder. */
async function act(project: Project, kind: 'rule' | undefined, request: Request): Promise<{ render(): string }> {
  const { action = request.to ? 'preview' : 'scan' } = request;
  if (action === 'scan') {
    const scan = await scanWorkspace(project, { kind });
    return { ...scan, render: () => renderScan(scan, MAX_LINES) };
  }
  const [to, from] = [request.to, request.from].map((agents) => names(agents)?.map(requireAgent));
  const planned =
    action === 'undo'
      ? undoSync(project)
      : await planSync(project, { to, from, only: names(request.only), kind, toApply: action === 'apply' });
  if (action === 'apply') applySync(project, planned);
  const diff = action === 'preview' ? clip(await diffSync(project, planned), MAX_DIFF_CHARS) : undefined;
  const result = { ...planned.result, diff };
  return { ...result, render: () => renderSync(result, action !== 'preview', MAX_LINES) };
}

function syncTool(name: string, what: string, kind?: 'rule'): Tool {
  return defineTool({
    name,
    description: `Copy ${what} between this project's coding agents. scan lists them and their conflicts, preview shows the diff, apply writes it (ask the user first), undo takes back the last sync.`,
    effect: 'deletes',
    input: {
      action: z.preprocess((word) => SYNONYMS[String(word)] ?? word, z.enum(ACTIONS)).optional(),
      to: texts.optional().describe('Agents: claude, codex, cursor, windsurf, vscode, gemini, …'),
      from: texts.optional(),
      only: texts.optional().describe('Names'),
    },
    aliases: { target: 'to', items: 'only' },
    run: (request, { project }) => act(project(), kind, request),
    render: (result) => result.render(),
  });
}

export default {
  gist: 'Set-up: workspace_sync.',
  tools: [
    syncTool('rules_sync', 'rules', 'rule'),
    syncTool('workspace_sync', 'MCP servers, rules, skills, workflows, subagents and deny rules'),
  ],
  guide:
    "workspace_sync gives one agent another's MCP servers, rules, skills, subagents and deny rules; rules_sync only the rules.",
} satisfies ToolSet;
