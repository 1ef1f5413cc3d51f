import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { Command, Option } from 'clipanion';
import { CHECKERS } from '../../../checkers/index.ts';
import { type Agent, requireAgent } from '../../agents/index.ts';
import { summarize } from '../../drift/index.ts';
import { describePlan, diffPlan } from '../../edits/index.ts';
import { agentStatuses, findPastStatements } from '../../handoff/index.ts';
import { findMemoryBank, hubAddress, lacksModel, proposeRecords, setUpSemantic } from '../../memory/index.ts';
import { isProjectFolder, openProject, type Project } from '../../project/index.ts';
import {
  applySetup,
  checkPages,
  detectAgents,
  fillPrompt,
  fillWithAgent,
  MODES,
  planSetup,
  undoSetup,
} from '../../scaffold/index.ts';
import { isInside, realPath, UserError } from '../../util/index.ts';
import { applyIntegration, planIntegration } from '../../workspace/index.ts';
import { MixaiCommand } from '../command.ts';
import { namedAgents } from '../named-agents.ts';
import { oneOf } from '../options.ts';
import { askMany, askYesNo, requireTerminalToAsk } from '../prompts.ts';
import { isInteractive, paint } from '../terminal.ts';
import { renderChanges } from '../views/changes.ts';
import { renderSemantic, renderSetup, type SetupResult } from '../views/setup.ts';

export class SetupCommand extends MixaiCommand {
  static override paths = [['setup']];
  static override usage = Command.Usage({
    category: 'Set up',
    description: 'Create the memory pages, and point every agent at them',
    details: 'It keeps what is there, so it is safe to run again. No model is started unless you say so.',
    examples: [
      ['Asks as it goes', '$0 setup'],
      ['Unattended', '$0 setup --yes --agent claude,codex'],
      ['And have an agent write what needs judgement', '$0 setup --yes --fill'],
      ['Only get the model for search by meaning', '$0 setup --semantic'],
      ['And review each pull request on GitHub', '$0 setup --yes --ci'],
    ],
  });

  yes = Option.Boolean('-y,--yes', false, { description: 'Ask nothing' });
  agents = Option.Array('--agent', { description: 'Agents to set up, with commas; by default those found' });
  mode = Option.String('--mode', { description: 'code-repo, or agent-memory to look after an environment' });
  private = Option.Boolean('--private', false, { description: 'Keep the whole memory out of git' });
  here = Option.Boolean('--here', false, { description: 'Give this folder of a monorepo a memory of its own' });
  dryRun = Option.Boolean('--dry-run', false, { description: 'Show what would be written, and write nothing' });
  learn = Option.Boolean('--learn', {
    description: "Put past conversations' decisions in the inbox; on at first, unless --no-learn",
  });
  fill = Option.Boolean('--fill', false, { description: 'Have an installed agent fill in the pages' });
  provider = Option.String('--provider', { description: 'The agent for --fill' });
  integrate = Option.Boolean('--integrate', {
    description: 'Also add the hooks and the MCP server, as integrate does',
  });
  ci = Option.Boolean('--ci', false, { description: 'Also write a GitHub Actions workflow for pull requests' });
  install = Option.String('--install', {
    description: 'The package from which --ci gets mixai, if the project does not depend on it',
  });
  semantic = Option.Boolean('--semantic', {
    description: 'Download a 24 MB model, to search by meaning in every project. Alone, it does nothing else',
  });
  model = Option.String('--model', { description: 'A folder with an ONNX model, which --semantic takes instead' });
  undo = Option.Boolean('--undo', false, { description: 'Take back the files that the last setup wrote' });

  private get asks(): boolean {
    return !this.yes && !this.dryRun && isInteractive();
  }

  async execute(): Promise<number> {
    const project = openProject(this.host(), { here: this.here });
    if (this.provider && !this.fill)
      throw new UserError('--provider chooses the agent for --fill.', 'Add --fill, or use --agent.');
    if (this.install !== undefined && !this.ci)
      throw new UserError('--install says where the workflow of --ci gets mixai.', 'Add --ci, or leave it out.');
    if (this.undo && this.dryRun) throw new UserError('--undo cannot go with --dry-run.', 'Give one of them.');
    if (this.model !== undefined && !this.semantic)
      throw new UserError('--model names the folder that --semantic takes.', 'Add --semantic, or leave it out.');
    const others = [
      this.yes,
      this.agents,
      this.mode,
      this.private,
      this.here,
      this.learn,
      this.fill,
      this.integrate,
      this.ci,
    ];
    if (this.semantic && ![...others, this.dryRun, this.undo].some(Boolean)) {
      this.print({ semantic: await setUpSemantic(project, this.model) }, ({ semantic }) => renderSemantic(semantic));
      return 0;
    }
    this.provider &&= requireAgent(this.provider).id;
    if (!this.undo) return this.setUp(project);
    this.print(undoSetup(project), ({ changes }) => renderChanges(changes, false));
    return 0;
  }

  private async setUp(project: Project): Promise<number> {
    const { dryRun } = this;
    const mode = oneOf('--mode', this.mode, MODES);
    if (project.root !== realPath(project.host.cwd))
      this.say(`The project is ${project.root}. For this folder alone, add --here.`);
    const agents = await this.chooseAgents(project);
    const ci = this.ci ? { install: this.install } : undefined;
    const plan = await planSetup(project, { agents, mode, private: this.private, ci });
    const changes = describePlan(project, plan.edits);
    if (plan.isNew && existsSync(join(project.root, '.mex')))
      this.say('"mixai import mex" brings over the pages in .mex/.');
    if (plan.isNew && findMemoryBank(project.root)) this.say('"mixai import memory-bank" brings over the memory bank.');
    if (changes.length > 0 && !this.yes && !dryRun) {
      requireTerminalToAsk('Setup');
      this.say(renderChanges(changes, true));
      if (!(await askYesNo('Write these files?'))) return 0;
    }
    if (!dryRun) applySetup(project, plan);
    const result: SetupResult = { dryRun, mode: plan.mode, agents: agents.map(({ id }) => id), changes, learned: [] };
    if (this.learn ?? plan.isNew) result.learned = await this.learnFromPast(project);
    if (dryRun) {
      if (this.semantic) this.say(`Would install a model from ${this.model ?? hubAddress(project.host)}.`);
      result.diff = await diffPlan(
        project,
        plan.edits.filter(({ path, before }) => before || !isInside(project.store, path)),
      );
      this.print(result, (shown) => renderSetup(shown));
      return 0;
    }
    result.run = await this.fillPages(project);
    result.integration = await this.offerIntegration(project, agents);
    result.semantic = await this.offerSemantic(project);
    const report = await checkPages(project, CHECKERS);
    Object.assign(result, { score: report.score, prompt: await fillPrompt(project) });
    this.print(result, (shown) => renderSetup(shown, summarize(report), this.asks));
    return result.run && result.run.outcome !== 'completed' ? 1 : 0;
  }

  private async chooseAgents(project: Project): Promise<Agent[]> {
    if (this.agents) {
      const named = namedAgents(this.agents);
      for (const { name } of named.filter(({ instructions }) => !instructions))
        project.host.warn(`${name} reads no instruction file, so setup has nothing to give it.`);
      return named;
    }
    const detected = detectAgents(project);
    const found = detected.flatMap(({ agent, evidence }) => (evidence ? agent : []));
    if (!this.asks) return found;
    const options = detected.map(({ agent, evidence }) => ({ value: agent, label: agent.name, hint: evidence }));
    return askMany('Which agents work on this project?', options, found);
  }

  /** Undefined when there is nothing to offer. */
  private async offerIntegration(project: Project, agents: Agent[]): Promise<SetupResult['integration']> {
    if (this.integrate === false || agents.length === 0 || !isProjectFolder(project)) return undefined;
    const integration = await planIntegration(project, { agents });
    const { edits, ...summary } = integration;
    const changes = describePlan(project, edits);
    if (changes.length === 0 && !this.integrate) return undefined;
    if (this.asks && !this.integrate)
      this.say(`Hooks and the MCP server make memory and handoffs automatic:\n${renderChanges(changes, true)}`);
    const isWanted = this.integrate ?? (this.asks && (await askYesNo('Integrate mixai with these agents?')));
    if (isWanted) {
      applyIntegration(project, integration);
      for (const message of [...summary.problems, ...summary.warnings]) project.host.warn(message);
    }
    return { dryRun: !isWanted, agents: agents.map(({ id }) => id), changes, ...summary };
  }

  private async offerSemantic(project: Project): Promise<SetupResult['semantic']> {
    if (this.semantic) return setUpSemantic(project, this.model);
    if (this.semantic === false || !lacksModel(project)) return undefined;
    const question = `Search by meaning too? That downloads a 24 MB model from ${hubAddress(project.host)}, once.`;
    if (!this.asks) this.say('To search by meaning too, run "mixai setup --semantic".');
    return this.asks && (await askYesNo(question)) ? setUpSemantic(project) : undefined;
  }

  private async learnFromPast(project: Project): Promise<SetupResult['learned']> {
    const { dryRun } = this;
    const proposed = await proposeRecords(project, await findPastStatements(project), { dryRun });
    return proposed.map(({ type, title, path }) => ({ type, title, path: dryRun ? undefined : path }));
  }

  private async fillPages(project: Project): Promise<SetupResult['run']> {
    const prompt = this.fill || this.asks ? await fillPrompt(project) : undefined;
    if (!prompt) return undefined;
    if (!this.fill) {
      const isAnyReady = (await agentStatuses(project)).agents.some(({ ready }) => ready);
      if (!isAnyReady || !(await askYesNo('Have an agent fill in the pages now? That spends tokens.', false)))
        return undefined;
    }
    const onProgress = (line: string): void => this.say(paint('dim', line));
    try {
      const { agent, outcome, usage } = await fillWithAgent(project, { prompt, provider: this.provider, onProgress });
      return { agent, outcome, usage };
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      throw new UserError(`The pages are set up, but not filled in. ${error.problem}`, error.nextStep);
    }
  }
}
