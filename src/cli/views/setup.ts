import { requireAgent } from '../../agents/index.ts';
import { type DriftReport, summarize } from '../../drift/index.ts';
import type { Change } from '../../edits/index.ts';
import { renderEmbedding, type SemanticSetup } from '../../memory/index.ts';
import type { RunResult } from '../../run/index.ts';
import type { Conversations, Part } from '../../scaffold/index.ts';
import { clip, joinLines, joinParagraphs, limitList, oneLine, plural, uniqueBy } from '../../util/index.ts';
import { paint, table } from '../terminal.ts';
import { renderChanges } from './changes.ts';
import { type IntegrationResult, renderApprovals, renderIntegration } from './integration.ts';

export interface SetupResult {
  dryRun: boolean;
  mode: string;
  /** The agents that were chosen or found. */
  agents: string[];
  changes: Change[];
  /** A dry run gives no path. */
  learned: { type: string; title: string; path?: string }[];
  /** A dry run gives the edits to files other than the new pages. */
  diff?: string;
  run?: Pick<RunResult, 'agent' | 'outcome' | 'usage'>;
  /** When the integration's own `dryRun` is set, it was only offered. */
  integration?: IntegrationResult;
  semantic?: SemanticSetup;
  /** The score of the scaffold's pages alone. */
  score?: number;
  /** The drift of all of the project's memory. It is absent when the check would have taken too long. */
  drift?: Pick<DriftReport, 'score' | 'filesChecked' | 'issues'>;
  conversations?: Conversations;
  /** The prompt that fills in what the pages still lack. */
  prompt?: string;
}

export interface Preview {
  /** Each agent, with what shows that it is in use. */
  agents: string[];
  pages: Change[];
  integration: Change[];
  workflow: Change[];
  /** Where the model would come from. */
  model?: string;
  /** True when the project is on GitHub, but a workflow cannot be offered until the user says where to get mixai. */
  lacksSource: boolean;
}

export const PARTS: Record<Part, { label: string; hint: string; command: string }> = {
  integrate: {
    label: 'Hooks and the MCP server',
    hint: 'make memory and handoffs automatic',
    command: 'mixai integrate',
  },
  semantic: { label: 'Search by meaning', hint: 'finds what is worded otherwise', command: 'mixai setup --semantic' },
  ci: { label: 'CI', hint: 'checks the memory in each pull request', command: 'mixai setup --ci' },
};
const WIDTH = 78;
const LEARNED_SHOWN = 15;
const ISSUES_SHOWN = 3;

/** Breaks long lines between words, where a terminal would break them anywhere. */
function wrapped(text: string): string {
  const firstPart = new RegExp(`^(?=.{${WIDTH + 1}})(.{20,${WIDTH}}) +(?=\\S)`, 'gmu');
  const broken = text.replace(firstPart, '$1\n    ');
  return broken === text ? text : wrapped(broken);
}

/** The new files of the store take one line, so that the whole preview fits a screen. */
function withStoreFolded(changes: Change[]): Change[] {
  const stored = changes.filter(({ path, action }) => action === 'create' && path.startsWith('.mixai/'));
  if (stored.length < 2) return changes;
  const folder = { action: 'create', path: `.mixai/ (${stored.length} files)` } as const;
  return [folder, ...changes.filter((change) => !stored.includes(change))];
}

export function renderPreview({ agents, pages, integration, workflow, model, lacksSource }: Preview): string {
  const heading = ({ label, hint }: { label: string; hint: string }): string => `${paint('bold', label)}: ${hint}`;
  const part = (about: { label: string; hint: string }, changes: Change[]): string | false =>
    changes.length > 0 && `${heading(about)}\n${renderChanges(changes, true)}`;
  const lines = joinLines([
    `${paint('bold', 'Agents')}: ${agents.join(', ') || 'none was found'}`,
    part({ label: 'Pages', hint: 'tell every agent about this project' }, withStoreFolded(pages)),
    part(PARTS.integrate, integration),
    model && `${heading(PARTS.semantic)}\n  ${model}, for all projects`,
    part(PARTS.ci, workflow),
    lacksSource && `${paint('bold', 'CI')}: left out. To add it, pick Choose and say where CI gets mixai.`,
  ]);
  return wrapped(lines);
}

function renderLearned({ dryRun, learned }: SetupResult): string {
  const titles = learned.map(({ type, title }) => `  ${clip(`${type}: ${title}`, WIDTH - 2)}`);
  return joinLines([
    `${dryRun ? 'Would put' : 'Put'} ${plural(learned.length, 'proposal')} from past conversations in your private inbox:`,
    ...limitList(titles, LEARNED_SHOWN, (count) => `  and ${count} more`),
  ]);
}

export function renderSemantic({ installed, ...embedding }: SemanticSetup): string {
  return `${installed.model} is in ${installed.path}, for every project.\n${renderEmbedding(embedding)}`;
}

function renderWritten({ dryRun, changes, diff, integration }: SetupResult, wasShown: boolean): string {
  const all = new Set([...changes, ...(integration?.changes ?? [])].map(({ path }) => path));
  if (all.size === 0) return 'Set up already: no file needs a change.';
  if (wasShown)
    return joinParagraphs([
      `Wrote ${plural(all.size, 'file')}. "mixai setup --undo" takes that back.`,
      integration && integration.changes.length > 0 && renderApprovals(integration.approvals),
    ]);
  return joinParagraphs([
    changes.length > 0 &&
      `${dryRun ? 'Would write' : 'Wrote'} ${plural(changes.length, 'file')}:\n${renderChanges(changes, dryRun)}`,
    diff,
    integration && renderIntegration(integration),
  ]);
}

function renderDrift({ drift, score }: SetupResult): string {
  if (!drift) return `The pages score ${score}/100. The rest of the memory takes longer: run "mixai check".`;
  const worst = ['error', 'warning'].flatMap((level) => drift.issues.filter(({ severity }) => severity === level));
  return joinLines([
    `Checked ${plural(drift.filesChecked, 'file')} against the code: ${summarize(drift)}.`,
    ...uniqueBy(worst, ({ message }) => message)
      .slice(0, ISSUES_SHOWN)
      .map(({ file, line, message }) => `  ${file}:${line}  ${clip(oneLine(message), 2 * WIDTH)}`),
  ]);
}

function renderConversations({ total, latest }: Conversations): string {
  const count = paint('bold', plural(total, 'past conversation'));
  return `${count} can now be searched. The latest, in ${requireAgent(latest.agent).name}:\n  ${clip(latest.title, WIDTH - 2)}`;
}

function renderNextSteps({ dryRun, drift, conversations, learned, prompt }: SetupResult, left: Part[]): string {
  const hasDrift = drift?.issues.some(({ severity }) => severity !== 'info');
  const steps = [
    hasDrift && ['mixai check', 'See all that has drifted'],
    conversations && ['mixai search "TOPIC"', 'Search them, and the memory'],
    !dryRun && conversations && ['mixai switch AGENT', 'Go on with the latest in another agent'],
    !dryRun && learned.length > 0 && ['mixai memory review', 'Accept or reject the proposals'],
    prompt && ['mixai setup --fill', 'Have an agent finish the pages (spends tokens)'],
    ...left.map((part) => [
      PARTS[part].command,
      `Add ${PARTS[part].label.replace(/^.(?!I)/, (first) => first.toLowerCase())}`,
    ]),
  ].filter((step) => Array.isArray(step));
  const rows = steps.map(([command = '', effect = '']) => [`  ${command}`, effect]);
  return rows.length > 0 ? `${dryRun ? 'Not included' : 'Next'}:\n${table(rows)}` : '';
}

/** `left` are the parts that were not asked for. With `wasShown`, a person has just confirmed the preview. */
export function renderSetup(result: SetupResult, left: Part[], wasShown: boolean): string {
  const { dryRun, learned, run, semantic, prompt, conversations } = result;
  const integration = left.includes('integrate') ? undefined : result.integration;
  const text = joinParagraphs([
    renderWritten({ ...result, integration }, wasShown),
    run &&
      (run.outcome === 'completed'
        ? `${run.agent} worked on the pages. Review them.`
        : `${run.agent} did not finish: ${run.outcome}.`),
    semantic && renderSemantic(semantic),
    prompt && !wasShown && `${paint('bold', 'The rest needs judgement. Give an agent this:')}\n\n${prompt}`,
    learned.length > 0 && renderLearned(result),
    !dryRun && joinLines([renderDrift(result), conversations && renderConversations(conversations)]),
    renderNextSteps(result, left),
  ]);
  return wasShown ? wrapped(text) : text;
}
