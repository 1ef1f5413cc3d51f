import type { CommandEvent, ConversationEvent, EditEvent, Ending, Todo } from '../../agents/index.ts';
import { inlineCode } from '../../markdown/index.ts';
import { redact } from '../../secrets/index.ts';
import { clip } from '../../util/index.ts';
import { findDecisions, mayReverse, sentencesOf } from '../../wording/index.ts';
import { type CarriedWork, type Choice, type Message, type TrackedWork, USER, type WorkState } from '../state.ts';
import { CheckList } from './checks.ts';
import { onlyInspects } from './commands.ts';
import { DecisionList } from './decisions.ts';
import { Dialogue } from './dialogue.ts';
import type { TouchedFiles } from './files.ts';
import { InstructionList } from './instructions.ts';
import { statedNextSteps } from './next-steps.ts';
import { causeOf } from './output.ts';
import { currentRequest } from './requests.ts';

const MAX_FAILED_COMMANDS = 30;
const SAME_MESSAGE_CHARS = 60;

/** Reduces a stream of events to the state of the work, in memory that does not grow with the tool output. */
export class Extractor {
  private readonly dialogue = new Dialogue();
  private readonly checks = new CheckList((folder, name) => this.files.script(folder, name));
  private readonly userTurns: string[] = [];
  /** Failures by command. Each is described late, because most are dropped when the command later succeeds. */
  private readonly failures = new Map<string, { message: Message; event: CommandEvent }>();
  /** The instructions of each earlier handoff, keyed by the last message carried over from it. */
  private readonly carriedInstructions = new Map<Message, string[]>();
  private todos: Todo[] = [];
  private todoAge = { messages: 0, actions: 0, isCarried: false };
  private stated: Pick<CarriedWork, 'decisions' | 'notes'> = { decisions: [], notes: [] };
  private ending?: Ending;
  private isUnanswered = false;
  private hasUnknownFormat = false;
  private parent?: string;
  private startedAt?: string;
  private endedAt?: string;

  constructor(
    private readonly agentName: string,
    private readonly files: TouchedFiles,
  ) {}

  get hasRequest(): boolean {
    return this.dialogue.messages.some(({ role, form }) => role === 'request' || form === 'summary');
  }

  /** Takes up where an earlier handoff left off. */
  carry(id: string, work: CarriedWork): void {
    this.ending = undefined;
    this.todos = work.todos;
    this.todoAge = { messages: 0, actions: 0, isCarried: true };
    this.inherit(id, work, this.dialogue.messages.length);
    for (const file of work.files) this.files.add(file);
    for (const check of work.checks.toReversed()) this.checks.carry(check);
  }

  /** Takes an earlier handoff's messages and decisions, but not its progress, which is out of date by now. */
  inherit(id: string | undefined, { objective, messages, instructions, decisions, notes }: CarriedWork, at = 0): void {
    this.parent = id;
    this.stated = { decisions, notes };
    // A handoff that returns to a conversation quotes messages which that conversation already has in full.
    const own = this.dialogue.messages.slice(0, at);
    const isNew = ({ speaker, text, role }: Message): boolean => {
      if (role === 'request' && text === objective) return currentRequest(own)?.text.trim() !== objective;
      const opening = text.replace(/^\[…\]\s*/, '').split(/\n|\[…\]|…/)[0] ?? '';
      return !own.some(
        (one) => one.speaker === speaker && one.text.includes(opening.slice(0, SAME_MESSAGE_CHARS).trim()),
      );
    };
    const end: Message = { speaker: this.agentName, text: '', isCarried: true };
    this.carriedInstructions.set(end, instructions);
    this.dialogue.messages.splice(at, 0, ...messages.filter(isNew), end);
  }

  /** Adds a message of the user's from before the handoff that was carried in. */
  recall(text: string): void {
    this.userTurns.push(text);
  }

  add(event: ConversationEvent): void {
    this.startedAt ??= event.at;
    this.endedAt = event.at ?? this.endedAt;
    if (event.kind === 'unknown-format') this.hasUnknownFormat = true;
    else if (event.kind === 'goal-cleared') this.dialogue.clearGoals();
    else if (event.kind === 'stop')
      this.ending = { endedBy: event.endedBy, message: event.message, resetsAt: event.resetsAt };
    else this.addStep(event);
  }

  /** Takes something that the user or the agent said or did. */
  private addStep(event: ConversationEvent): void {
    this.isUnanswered = event.kind === 'user';
    if (event.kind === 'user' || event.kind === 'assistant') {
      this.ending = undefined;
      this.checks.observe(event);
    }
    switch (event.kind) {
      case 'user':
        if (!event.indirect) this.userTurns.push(event.text);
        this.todoAge.messages++;
        this.dialogue.addUser(event.text, event.form, event.midTurn);
        break;
      case 'assistant':
        this.dialogue.add({ speaker: this.agentName, text: event.text });
        break;
      case 'summary':
        this.dialogue.add({ speaker: this.agentName, text: event.text, form: 'summary' });
        break;
      case 'answer': {
        const question = { speaker: this.agentName, text: event.question };
        this.dialogue.add(question);
        this.dialogue.add({ speaker: USER, text: event.answer, role: 'reply', question });
        break;
      }
      case 'todos':
        this.todos = event.todos;
        this.todoAge = { messages: 0, actions: 0, isCarried: false };
        break;
      default:
        this.todoAge.actions++;
        if (event.kind === 'command') this.noteCommand(event);
        if (event.kind === 'edit') this.noteEdit(event);
    }
  }

  /** `asides` are words that the user gave mixai and not the agent: only their rules count. */
  finish(asides: string[], tracked?: TrackedWork): WorkState {
    for (const { message, event } of this.failures.values()) message.text = describeFailure(event);
    const { decisions, notes } = tracked ?? this.stated;
    const allMessages = this.dialogue.messages;
    // A task's progress is listed whole, in place of a conversation.
    const messages: Message[] = tracked
      ? [{ speaker: USER, text: tracked.objective, role: 'request' }]
      : allMessages.filter(({ text }) => text.trim());
    const ending = this.ending ?? { endedBy: 'interrupted' };
    const { choices, replaced } = readDecisions(allMessages, decisions, tracked !== undefined);
    const instructions = new InstructionList();
    for (const message of allMessages) {
      if (message.role === 'request') instructions.endRequest();
      if (message.speaker === USER && !message.isCarried && message.form !== 'plan')
        instructions.observe(sentencesOf(message.text));
      for (const text of this.carriedInstructions.get(message) ?? []) instructions.carry(text);
    }
    for (const aside of [...(tracked?.notes ?? []), ...asides]) instructions.observe(sentencesOf(aside));
    const stands = (text: string): boolean => !replaced.includes(text);
    const request = currentRequest(messages);
    const summary = request?.role === 'request' ? undefined : messages.findLast(({ form }) => form === 'summary');
    // When there is only a summary, it serves as the request.
    if (summary) summary.role = 'request';
    return {
      objective: (summary ?? request)?.text.trim() ?? '',
      messages,
      instructions: instructions.standing.filter(stands),
      ending,
      isUnanswered: this.isUnanswered,
      hasUnknownFormat: this.hasUnknownFormat,
      todos: this.todos,
      todoAge: tracked ? undefined : this.todoAge,
      nextSteps: statedNextSteps(messages, ending.endedBy === 'completed'),
      decisions: decisions.filter(stands),
      statements: { instructions: instructions.all.filter(stands), decisions: choices },
      replaced,
      files: this.files.list(this.startedAt, this.endedAt),
      checks: this.checks.all,
      parent: this.parent,
      userTurns: this.userTurns,
      notes,
      tracked,
    };
  }

  private noteCommand(event: CommandEvent): void {
    if (this.files.noteCommand(event.command)) this.checks.noteEdit();
    if (this.checks.add(event)) return;
    const isSetback = event.failed === true && !onlyInspects(event.command);
    this.forgetFailure(event.command);
    if (!isSetback) return;
    if (this.failures.size >= MAX_FAILED_COMMANDS) this.forgetFailure(this.failures.keys().next().value ?? '');
    const message: Message = { speaker: this.agentName, text: '', form: 'failure' };
    this.failures.set(event.command, { message, event });
    this.dialogue.add(message);
  }

  private forgetFailure(command: string): void {
    const failure = this.failures.get(command);
    if (failure) this.dialogue.remove(failure.message);
    this.failures.delete(command);
  }

  private noteEdit({ path, error, bySubagent }: EditEvent): void {
    const file = error === undefined && this.files.locate(path);
    if (!file) return;
    this.files.add(file);
    // A subagent's edits are read after the conversation, so their place in it is unknown.
    if (bySubagent) return;
    this.checks.noteEdit(file);
    this.dialogue.noteEdit();
  }
}

function describeFailure({ command, output, exitCode }: CommandEvent): string {
  const cause = causeOf(output);
  const shown = inlineCode(clip(redact(command), 120));
  return `[${shown} failed${exitCode ? ` with exit code ${exitCode}` : ''}${cause ? `: ${inlineCode(cause)}` : ''}]`;
}

/** `stated` are a task's decisions: older than a conversation that took the task up, and the last word on the task itself. */
function readDecisions(
  messages: Message[],
  stated: string[],
  isTask: boolean,
): { choices: Choice[]; replaced: string[] } {
  const list = new DecisionList();
  const byUser = new Map<string, boolean>();
  if (!isTask) for (const decision of stated) list.add(decision);
  for (const { speaker, text, form, isCarried } of messages) {
    if (form === 'plan' || form === 'failure') continue;
    if (mayReverse(text)) for (const sentence of sentencesOf(text)) list.reverse(sentence.text);
    for (const decision of findDecisions(text)) {
      list.add(decision);
      if (!isCarried && !form) byUser.set(decision, speaker === USER);
    }
  }
  if (isTask) for (const decision of stated) list.add(decision);
  const choices = list.all.flatMap((text) => {
    if (isTask && stated.includes(text)) return { text: `Decision: ${text}`, byUser: false };
    return byUser.has(text) ? { text, byUser: byUser.get(text) === true } : [];
  });
  return { choices, replaced: list.replaced };
}
