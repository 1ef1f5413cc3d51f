import { dirname, join } from 'node:path';
import type { Host } from '../../util/index.ts';
import type { Conversation, ConversationEvent, EmitEvent } from '../conversation.ts';
import { eventsOfCall, type ToolCall, type ToolResult, UNFINISHED } from '../reading/calls.ts';
import { InferredEndings } from '../reading/endings.ts';
import { asObjects, asString, type Json } from '../reading/json.ts';
import { readRecords } from '../reading/records.ts';
import { acceptedPlanIn } from '../reading/turns.ts';
import { PLAN_FILE, readArtifacts, todosIn } from './artifacts.ts';
import { callsOf, endingOfStep, promptOf, resultOf, TOOLS } from './steps.ts';

const BACKGROUND_TASK = /task id: (\S+)/i;
const PLAN_APPROVAL = /implementation_plan\.md\s+The user has approved this document\./;
const TASK_RESULT = /sender=(\S+) .*?finished with result:/;

export async function read(host: Host, { path }: Conversation, emit: EmitEvent): Promise<void> {
  const hasTranscript = path.endsWith('.jsonl');
  const { plan, tasks } = readArtifacts(hasTranscript ? join(path, '..', '..', '..') : dirname(path));
  if (hasTranscript) readTranscript(host, path, emit);
  else host.warn("Antigravity keeps this conversation encrypted. The handoff has only the agent's plan and task list.");
  const summary = plan ?? (hasTranscript ? undefined : tasks);
  if (summary?.trim()) emit({ kind: 'summary', text: summary.trim() });
  if (tasks) emit({ kind: 'todos', todos: todosIn(tasks) });
}

function readTranscript(host: Host, path: string, emit: EmitEvent): void {
  const turns = new InferredEndings(emit);
  const reader = new StepReader(path, turns.emit);
  for (const step of readRecords(host, path)) reader.read(step);
  reader.abandonCalls();
  turns.endTurn();
}

/** Calls have no ids: the steps after a reply are the results of its calls, in order. */
export class StepReader {
  private waiting: ToolCall[] = [];
  private readonly inBackground = new Map<string, ToolCall>();
  private at?: string;

  constructor(
    private readonly path: string,
    private readonly emit: EmitEvent,
  ) {}

  read(step: Json): void {
    const [prompt, content] = [promptOf(step), asString(step.content) ?? ''];
    this.at = asString(step.created_at);
    const isApproval = step.source === 'USER_EXPLICIT' && PLAN_APPROVAL.test(content);
    const plan = isApproval ? acceptedPlanIn(join(this.path, '..', '..', '..'), PLAN_FILE) : undefined;
    if (plan) this.emit({ ...plan, at: this.at });
    if (prompt || step.type === 'PLANNER_RESPONSE') {
      this.abandonCalls();
      if (prompt) this.emit({ kind: 'user', text: prompt, at: this.at });
      else if (content.trim()) this.emit({ kind: 'assistant', text: content.trim(), at: this.at });
      this.waiting = callsOf(step, this.path);
    } else if (step.type === 'ERROR_MESSAGE') {
      // If a call is waiting, this is that call's error, and the agent goes on.
      if (this.waiting.length > 0) this.answerCall(asString(step.error) ?? content, 'ERROR');
      const ending = endingOfStep(step);
      if (ending.endedBy === 'usage_limit' || !/tool call/.test(ending.message ?? ''))
        this.emit({ kind: 'stop', ...ending, at: this.at });
    } else if (step.source === 'MODEL') this.answerCall(content, step.status);
    else if (step.type === 'SYSTEM_MESSAGE') this.finishBackgroundCall(content);
  }

  abandonCalls(): void {
    for (const call of this.waiting.splice(0)) this.report(call, UNFINISHED);
  }

  private answerCall(content: string, status: unknown): void {
    const call = this.waiting.shift();
    if (!call) return;
    const task = status === 'RUNNING' ? BACKGROUND_TASK.exec(content)?.[1] : undefined;
    if (task) this.inBackground.set(task, call);
    this.report(call, resultOf(call, content, status));
  }

  private finishBackgroundCall(message: string): void {
    const match = TASK_RESULT.exec(message.slice(0, 1000));
    const call = this.inBackground.get(match?.[1] ?? '');
    if (!match || !call) return;
    const [content = ''] = message.slice(match.index + match[0].length).split('</SYSTEM_MESSAGE>');
    this.report(call, resultOf(call, content, 'DONE'));
  }

  private report(call: ToolCall, result: ToolResult): void {
    const answers = call.name === 'ask_question' ? answersTo(call, result.output) : [];
    for (const event of answers.length > 0 ? answers : eventsOfCall(TOOLS, { ...call, result }))
      this.emit({ ...event, at: this.at });
  }
}

function answersTo({ input }: ToolCall, output: string): ConversationEvent[] {
  const questions = asObjects(input.questions);
  return [...output.matchAll(/^A(\d+): (.+)$/gm)].flatMap(([, number, answer = '']): ConversationEvent[] => {
    const question = asString(questions[Number(number) - 1]?.question);
    return question ? [{ kind: 'answer', question, answer }] : [];
  });
}
