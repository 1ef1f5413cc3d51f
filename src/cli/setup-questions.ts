// Setup shows one preview and asks one question.
import type { Agent } from '../agents/index.ts';
import { describePlan } from '../edits/index.ts';
import { hubAddress } from '../memory/index.ts';
import type { Project } from '../project/index.ts';
import {
  availableParts,
  detectAgents,
  type Offer,
  type Part,
  planOffer,
  type SetupOptions,
  WORKFLOW,
  workflowReadiness,
} from '../scaffold/index.ts';
import { askMany, askOne, askText } from './prompts.ts';
import { PARTS, type Preview, renderPreview } from './views/setup.ts';

/** What the user wants of setup, by flags or by answers. */
export interface Choice extends Omit<SetupOptions, 'ci'> {
  parts: Part[];
  /** The package from which the workflow gets mixai. */
  install?: string;
  /** A folder with the model, which is then not downloaded. */
  model?: string;
}

export const ALL_PARTS = Object.keys(PARTS) as Part[];

export function planChoice(project: Project, { parts, install, ...options }: Choice): Promise<Offer> {
  return planOffer(
    project,
    { ...options, ci: parts.includes('ci') ? { install } : undefined },
    parts.includes('integrate'),
  );
}

function previewOf(project: Project, choice: Choice, { setup, integration }: Offer): Preview {
  const changes = describePlan(project, setup.edits);
  const model = choice.model
    ? `install the model in ${choice.model}`
    : `download 24 MB from ${hubAddress(project.host)}`;
  const isListed = (path: string): boolean => changes.some((change) => change.path === path);
  return {
    agents: detectAgents(project, choice.agents).map(
      ({ agent, evidence }) => agent.name + (evidence ? ` (${evidence})` : ''),
    ),
    pages: changes.filter(({ path }) => path !== WORKFLOW),
    integration: describePlan(project, integration?.edits ?? []).filter(({ path }) => !isListed(path)),
    workflow: changes.filter(({ path }) => path === WORKFLOW),
    model: choice.parts.includes('semantic') ? model : undefined,
    lacksSource: !choice.parts.includes('ci') && workflowReadiness(project) === 'needs source',
  };
}

function askAgents(project: Project, chosen: Agent[]): Promise<Agent[]> {
  const options = detectAgents(project).map(({ agent, evidence }) => ({
    value: agent,
    label: agent.name,
    hint: evidence,
  }));
  return askMany('Which agents work on this project?', options, chosen);
}

async function askAgain(project: Project, choice: Choice): Promise<Choice> {
  const agents = await askAgents(project, choice.agents);
  const available = availableParts(project, { agents });
  const needsSource = choice.install === undefined && workflowReadiness(project) === 'needs source';
  const options = ALL_PARTS.filter(
    (part) =>
      available[part] || (part === 'ci' && needsSource) || (part !== 'integrate' && choice.parts.includes(part)),
  ).map((part) => ({ ...PARTS[part], value: part }));
  const wanted: Part[] = choice.agents.length > 0 ? choice.parts : [...choice.parts, 'integrate'];
  const parts = options.length > 0 ? await askMany('What else, besides the pages?', options, wanted) : [];
  if (!needsSource || !parts.includes('ci')) return { ...choice, agents, parts };
  const install = await askText('Where does CI get mixai? Give git+https://HOST/mixai.git#COMMIT, or a tarball.');
  return install
    ? { ...choice, agents, parts, install }
    : { ...choice, agents, parts: parts.filter((part) => part !== 'ci') };
}

/** The choice that the user agreed to, or undefined for a no. `wasShown` is false when there was nothing to ask. */
export async function confirmSetup(
  project: Project,
  choice: Choice,
  say: (text: string) => void,
): Promise<{ choice: Choice; offer: Offer; wasShown: boolean } | undefined> {
  const offer = await planChoice(project, choice);
  const preview = previewOf(project, choice, offer);
  if (!preview.model && offer.setup.edits.length + preview.integration.length === 0)
    return { choice, offer, wasShown: false };
  say(renderPreview(preview));
  const answers = [
    { value: 'yes', label: 'Yes' },
    { value: 'choose', label: 'Choose', hint: 'other agents or parts' },
    { value: 'no', label: 'No' },
  ];
  const answer = await askOne('Set this up?', answers);
  if (answer === 'choose') return confirmSetup(project, await askAgain(project, choice), say);
  return answer === 'yes' ? { choice, offer, wasShown: true } : undefined;
}
