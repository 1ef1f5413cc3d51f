import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { Command, Option } from 'clipanion';
import { CHECKERS } from '../../../checkers/index.ts';
import { requireAgent } from '../../agents/index.ts';
import { afterPlan, describePlan, diffPlan } from '../../edits/index.ts';
import { findPastStatements } from '../../handoff/index.ts';
import { findMemoryBank, hubAddress, proposeRecords, setUpSemantic } from '../../memory/index.ts';
import { openProject, type Project } from '../../project/index.ts';
import {
  agentsToSetUp,
  applyOffer,
  availableParts,
  checkBriefly,
  checkPages,
  fillPrompt,
  fillWithAgent,
  MODES,
  type Offer,
  type Part,
  searchableConversations,
  undoSetup,
} from '../../scaffold/index.ts';
import { isInside, pick, realPath, UserError } from '../../util/index.ts';
import { planIntegration } from '../../workspace/index.ts';
import { MixaiCommand } from '../command.ts';
import { namedAgents } from '../named-agents.ts';
import { oneOf } from '../options.ts';
import { requireTerminalToAsk } from '../prompts.ts';
import { selfCommand } from '../self.ts';
import { ALL_PARTS, type Choice, confirmSetup, planChoice } from '../setup-questions.ts';
import { isInteractive, paint } from '../terminal.ts';
import { renderChanges } from '../views/changes.ts';
import { renderSemantic, renderSetup, type SetupResult } from '../views/setup.ts';

export class SetupCommand extends MixaiCommand {
  static override paths = [['setup']];
  static override usage = Command.Usage({
    description: 'Give this project a memory, and connect your agents to it',
    details:
      'It writes pages in .mixai/ and a pointer to them in AGENTS.md or CLAUDE.md, and offers hooks, the MCP server, search by meaning and CI. It asks once, and is safe to run again. --yes alone writes only the pages and the pointer.',
    examples: [
      ['Shows all it would do, and asks', '$0 setup'],
      ['Unattended', '$0 setup --yes --integrate --agent claude,codex'],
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
  ci = Option.Boolean('--ci', { description: 'Also write a GitHub Actions workflow for pull requests' });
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
    const others = pick(this, 'yes', 'agents', 'mode', 'private', 'here', 'learn', 'fill', 'integrate', 'ci');
    if (this.semantic && ![...Object.values(others), this.dryRun, this.undo].some(Boolean)) {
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
    const asked = this.choiceOf(project);
    if (project.root !== realPath(project.host.cwd))
      this.say(`The project is ${project.root}. For this folder alone, add --here.`);
    const agreed = this.asks
      ? await confirmSetup(project, asked, (text) => this.say(text))
      : { choice: asked, offer: await planChoice(project, asked), wasShown: false };
    if (!agreed) return 0;
    const { choice, offer, wasShown } = agreed;
    const { mode, isNew, edits } = offer.setup;
    if (edits.length > 0 && !this.yes && !dryRun) requireTerminalToAsk('Setup');
    const agents = choice.agents.map(({ id }) => id);
    const result: SetupResult = { dryRun, mode, agents, changes: describePlan(project, edits), learned: [] };
    const available = availableParts(project, choice);
    result.integration = await this.integrationOf(project, choice, offer, available.integrate);
    const isLeft = (part: Part): boolean =>
      !choice.parts.includes(part) &&
      this[part] !== false &&
      (part === 'integrate' ? !!result.integration : available[part]);
    if (!dryRun) applyOffer(project, offer);
    for (const message of [...(offer.integration?.problems ?? []), ...(offer.integration?.warnings ?? [])])
      project.host.warn(message);
    if (isNew && existsSync(join(project.root, '.mex'))) this.say('"mixai import mex" brings over the pages in .mex/.');
    if (isNew && findMemoryBank(project.root)) this.say('"mixai import memory-bank" brings over the memory bank.');
    if (this.learn ?? isNew) result.learned = await this.learnFromPast(project);
    if (dryRun) {
      if (this.semantic) this.say(`Would install a model from ${this.model ?? hubAddress(project.host)}.`);
      const shown = edits.filter(({ path, before }) => before || !isInside(project.store, path));
      result.diff = await diffPlan(project, shown);
    } else {
      if (this.fill) result.run = await this.fillPages(project);
      if (choice.parts.includes('semantic')) result.semantic = await this.installModel(project);
      Object.assign(result, await this.findings(project), { prompt: await fillPrompt(project) });
    }
    this.print(result, (shown) => renderSetup(shown, ALL_PARTS.filter(isLeft), wasShown));
    return result.run && result.run.outcome !== 'completed' ? 1 : 0;
  }

  /** A person is offered every part that fits the project. Otherwise only a flag adds one. */
  private choiceOf(project: Project): Choice {
    const mode = oneOf('--mode', this.mode, MODES);
    const agents = this.agents ? namedAgents(this.agents) : agentsToSetUp(project);
    const available = availableParts(project, { agents });
    const parts = ALL_PARTS.filter(
      (part) => (this[part] ?? (this.asks && available[part])) && (part !== 'integrate' || available.integrate),
    );
    for (const { name } of agents.filter(({ instructions }) => !instructions && !parts.includes('integrate')))
      project.host.warn(`${name} reads no instruction file, so setup has nothing to give it.`);
    return { agents, mode, private: this.private, parts, install: this.install, model: this.model };
  }

  /** What integrating does, or would do where it was not asked for. Call it before the offer is applied. */
  private async integrationOf(
    project: Project,
    { agents }: Choice,
    offer: Offer,
    isAvailable: boolean,
  ): Promise<SetupResult['integration']> {
    if (this.integrate === false || !isAvailable) return undefined;
    const integration = offer.integration ?? (await planIntegration(afterPlan(project, offer.setup.edits), { agents }));
    const { edits, ...summary } = integration;
    if (edits.length === 0 && !this.integrate) return undefined;
    const dryRun = this.dryRun || !offer.integration;
    return { dryRun, agents: agents.map(({ id }) => id), changes: describePlan(project, edits), ...summary };
  }

  /** A download that was only offered may fail, as it does offline, without failing setup. */
  private async installModel(project: Project): Promise<SetupResult['semantic']> {
    try {
      return await setUpSemantic(project, this.model);
    } catch (error) {
      if (this.semantic || !(error instanceof UserError)) throw error;
      project.host.warn(`Search is by words only. ${error.problem} To try again, run "mixai setup --semantic".`);
      return undefined;
    }
  }

  private async findings(project: Project): Promise<Partial<SetupResult>> {
    const report = await checkBriefly(project, CHECKERS, selfCommand());
    const pages = await checkPages(project, CHECKERS);
    const conversations = await searchableConversations(project);
    const drift = report && { score: report.score, filesChecked: report.filesChecked, issues: report.issues };
    return { score: pages.score, drift, conversations };
  }

  private async learnFromPast(project: Project): Promise<SetupResult['learned']> {
    const { dryRun } = this;
    const proposed = await proposeRecords(project, await findPastStatements(project), { dryRun });
    return proposed.map(({ type, title, path }) => ({ type, title, path: dryRun ? undefined : path }));
  }

  private async fillPages(project: Project): Promise<SetupResult['run']> {
    const prompt = await fillPrompt(project);
    if (!prompt) return undefined;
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
