import { resolve } from 'node:path';
import { type Checker, checkDrift, type DriftReport, type Issue, isUnder } from '../drift/index.ts';
import { applyPlan, type Change, describePlan, generatorOf, markdownMarkers } from '../edits/index.ts';
import { mergeBase } from '../git/index.ts';
import { estimateTokens } from '../ledger/index.ts';
import { inlineCode } from '../markdown/index.ts';
import { type Project, projectPath } from '../project/index.ts';
import { findQuestions } from '../review/index.ts';
import { type RunResult, runWithAgent } from '../run/index.ts';
import { POINTER_BLOCK, planPointerRefresh, today } from '../scaffold/index.ts';
import { scrub } from '../secrets/index.ts';
import { groupBy, oneLine, readText, renderTemplate, resolveInside, stripControls, UserError } from '../util/index.ts';

const MAX_CLAIMS = 40;

export interface RepairOptions {
  /** True to also repair pages that have only warnings. */
  warnings?: boolean;
  /** Write nothing and start nothing. */
  dryRun?: boolean;
  /** False applies the fixes that need no model, and only returns the prompts. */
  launch?: boolean;
  provider?: string;
  /** Also ask about the lines that cite code which has been rewritten since the merge base with this ref. */
  since?: string;
  onProgress?(line: string): void;
}

export interface PagePrompt {
  file: string;
  issues: number;
  prompt: string;
  tokens: number;
  /** The run, once an agent has had the prompt. */
  run?: Pick<RunResult, 'agent' | 'outcome' | 'usage'>;
}

export interface RepairReport {
  dryRun: boolean;
  scoreBefore: number;
  scoreAfter: number;
  /** The findings that were repaired with no model, or in a dry run would be. */
  fixed: Issue[];
  /** Instruction files whose copy of the pointer was out of date. */
  changes: Change[];
  prompts: PagePrompt[];
  /** Why no agent ran the prompts that are left. */
  stopped?: string;
  /** What the check still finds. */
  remaining: Issue[];
  /** True when none of the findings to be repaired remain. */
  passed: boolean;
}

/** A finding in a copy of the pointer is mended in the pointer. */
function isInPointerCopy(project: Project, { file, line }: Issue): boolean {
  const path = resolveInside(project.root, resolve(project.root, file));
  const lines = (path && readText(path))?.split('\n') ?? [];
  const { start, end } = markdownMarkers(POINTER_BLOCK);
  return lines.includes(start) && line > lines.indexOf(start) + 1 && line <= lines.indexOf(end);
}

/** An agent's edit of a generated file would be undone, so it is sent to the source. */
function whereToEdit(project: Project, file: string): string {
  const path = resolveInside(project.root, resolve(project.root, file));
  const generator = path && generatorOf(project, path, readText(path));
  if (!generator) return 'Keep the wording around it.';
  const { source, command } = generator;
  const again = command ? `run ${inlineCode(command)}` : 'generate it again';
  return `This page is generated: make each change in ${source ? inlineCode(source) : 'its source'} instead, then ${again}.`;
}

function promptFor(project: Project, file: string, issues: Issue[], template: string): PagePrompt {
  const store = projectPath(project, project.store);
  const claims = [...groupBy(issues.slice(0, MAX_CLAIMS), ({ line }) => line)].map(([line, own]) => {
    const quoted = own.find(({ text, excerpt }) => text !== file && excerpt.includes(text))?.excerpt;
    const evidence = own.map(({ message }) => `\n  - ${oneLine(message)}`).join('');
    return `- ${quoted ? `Line ${line}: ${inlineCode(quoted)}` : 'The page as a whole:'}${evidence}`;
  });
  const closing = isUnder(`${store}/decisions`, file)
    ? 'This is the record of a decision: correct names and paths only, and if the decision itself no longer holds, say so in your answer.'
    : isUnder(store, file)
      ? `If the page has a \`last_updated\`, set it to ${today(project)}.`
      : whereToEdit(project, file);
  const values = { page: inlineCode(file), claims: claims.join('\n'), closing };
  const prompt = scrub(project, stripControls(renderTemplate(template, values))).trim();
  return { file, issues: issues.length, prompt, tokens: estimateTokens(prompt) };
}

/** Runs the prompts in turn, and says why if it stops early. */
async function runPrompts(
  project: Project,
  prompts: PagePrompt[],
  options: RepairOptions,
): Promise<string | undefined> {
  const { provider, onProgress } = options;
  for (const page of prompts) {
    let result: RunResult;
    try {
      onProgress?.(`Mending ${page.file}`);
      result = await runWithAgent(project, { prompt: page.prompt, write: true, purpose: 'sync', provider, onProgress });
    } catch (error) {
      if (error instanceof UserError) return error.message;
      throw error;
    }
    const { agent, outcome, usage, attempts } = result;
    if (outcome !== 'completed') return `${agent} did not finish ${page.file}: ${attempts.at(-1)?.message ?? outcome}`;
    page.run = { agent, outcome, usage };
  }
  return undefined;
}

/** Applies the fixes that need no model, has an agent repair each page that still has drift, and checks again. */
export async function repairMemory(
  project: Project,
  checkers: Checker[],
  options: RepairOptions,
): Promise<RepairReport> {
  const { warnings = false, dryRun = false, launch = true } = options;
  const store = projectPath(project, project.store);
  // A handoff describes a past moment, and is never edited.
  const isWanted = ({ severity, file }: Issue): boolean =>
    (severity === 'error' || (warnings && severity === 'warning')) && !isUnder(`${store}/handoffs`, file);
  const changes = new Map<string, Change>();
  const refreshPointer = (): void => {
    const plan = planPointerRefresh(project);
    if (!dryRun) applyPlan(project, plan);
    for (const change of describePlan(project, plan)) changes.set(change.path, change);
  };
  const recheck = (): Promise<DriftReport> => {
    refreshPointer();
    return checkDrift(project, checkers);
  };

  const base = options.since === undefined ? undefined : mergeBase(project, options.since);
  const before = await checkDrift(project, checkers);
  const fixed = before.issues.filter(({ fixable }) => fixable);
  if (!dryRun && fixed.length > 0) await checkDrift(project, checkers, { fix: true });
  refreshPointer();
  let report = dryRun || fixed.length + changes.size === 0 ? before : await recheck();
  const open = report.issues.filter(
    (one) => isWanted(one) && !(dryRun && one.fixable) && !isInPointerCopy(project, one),
  );
  const questions = base ? await findQuestions(project, base, open) : [];
  const promptsFor = (issues: Issue[], template: string): PagePrompt[] =>
    [...groupBy(issues, ({ file }) => file)].map(([file, own]) => promptFor(project, file, own, template));
  const prompts = [
    ...promptsFor(open, 'prompts/sync.md'),
    ...promptsFor(
      questions.filter((one) => !isInPointerCopy(project, one)),
      'prompts/sync-questions.md',
    ),
  ];
  let stopped: string | undefined;
  if (!dryRun && launch && prompts.length > 0) {
    stopped = await runPrompts(project, prompts, options);
    report = await recheck();
  }
  return {
    dryRun,
    scoreBefore: before.score,
    scoreAfter: report.score,
    fixed,
    changes: [...changes.values()],
    prompts,
    stopped,
    remaining: report.issues,
    passed: !report.issues.some(isWanted),
  };
}
