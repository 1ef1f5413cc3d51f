import * as z from 'zod';
import { requireAgent } from '../../agents/index.ts';
import {
  type AgentStatus,
  agentStatuses,
  type OpenedSwitch,
  readiness,
  renderOpened,
  SURFACES,
  switchWithoutTerminal,
} from '../../handoff/index.ts';
import { briefWithTask, sourceOfTask, workOf } from '../../tasks/index.ts';
import { count, defineTool, flag, text } from '../tool.ts';

export const contextBrief = defineTool({
  name: 'context_brief',
  description: 'Call first: the open handoff, git state, and memory that bears on an objective.',
  effect: 'reads',
  input: { objective: text.optional(), maxChars: count.optional() },
  run: (options, { project }) => briefWithTask(project(), options),
  render: ({ text }) => text,
});

export const listHandoffTargets = defineTool({
  name: 'list_handoff_targets',
  description: 'List agents, and which are ready.',
  effect: 'reads',
  input: {},
  async run(_, { project, caller }): Promise<{ agents: AgentStatus[] }> {
    const { agents } = await agentStatuses(project());
    return { agents: agents.filter(({ id }) => id !== caller) };
  },
  render: ({ agents }, { host }) =>
    agents.map((status) => `${status.id} (${status.name}): ${readiness(status, host.now())}`).join('\n'),
});

export const switchToProvider = defineTool({
  name: 'switch_to_provider',
  description: 'Only when the user asks: hand this work to another agent, and open it or give its command.',
  effect: 'starts',
  input: {
    target: text,
    note: text.optional(),
    session_id: text.optional().describe('A task to hand over instead'),
    surface: z.enum(SURFACES).optional(),
    fork: flag.optional().describe('You go on working too'),
  },
  aliases: { provider: 'target', agent: 'target' },
  async run({ target, session_id, ...options }, { projectOf, caller }): Promise<OpenedSwitch> {
    const to = requireAgent(target).id;
    const project = projectOf(session_id);
    const work = session_id ? { source: sourceOfTask(project, session_id) } : await workOf(project, caller);
    return switchWithoutTerminal(project, { ...options, ...work, to });
  },
  render: renderOpened,
});
