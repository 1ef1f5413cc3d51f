import { dig, type Host, isObject } from '../../util/index.ts';
import { type Conversation, type ConversationEvent, type EmitEvent, type Ending, openTodos } from '../conversation.ts';
import { endingOfFailure } from '../reading/endings.ts';
import { asDate, asNumber, asObject, asObjects, asString, type Json, parseObject, stringOf } from '../reading/json.ts';
import { pathOfUri } from '../reading/places.ts';
import { SkippedRecords } from '../reading/skipped.ts';
import { acceptedPlan } from '../reading/turns.ts';
import { currentRequests, promptOf, replayChat } from './change-log.ts';

/** These are values of `modelState.value`. */
const [COMPLETE, CANCELLED] = [1, 2];
/** The button under the Plan agent's reply sends this. */
const START_IMPLEMENTATION = 'Start implementation';

export async function read(host: Host, { path }: Conversation, emit: EmitEvent): Promise<void> {
  const skipped = new SkippedRecords(host, path);
  let lastReply: string | undefined;
  for (const request of currentRequests(replayChat(path, skipped))) {
    const at = asDate(request.timestamp)?.toISOString();
    const text = promptOf(request);
    const plan = text === START_IMPLEMENTATION ? acceptedPlan(lastReply) : undefined;
    if (text) emit({ kind: 'user', text, ...plan, at });
    for (const event of eventsOfResponse(host, request)) {
      if (event.kind === 'assistant') lastReply = event.text;
      emit({ ...event, at });
    }
    const ending = endingOf(request);
    const endedAt = asDate(asObject(request.modelState).completedAt)?.toISOString() ?? at;
    if (ending) emit({ kind: 'stop', ...ending, at: endedAt });
  }
  skipped.report();
}

function eventsOfResponse(host: Host, { response, result }: Json): ConversationEvent[] {
  const events: ConversationEvent[] = [];
  let words = '';
  const endWords = (): void => {
    // An edit is shown between two fences, which are left empty here.
    const text = words.replace(/^\s*```\w*\s*$|^\n```\n|\n```\n$/g, '').trim();
    if (text) events.push({ kind: 'assistant', text });
    words = '';
  };
  const calls = asObjects(dig(result, 'metadata', 'toolCallRounds')).flatMap((round) => asObjects(round.toolCalls));
  for (const item of asObjects(response)) {
    const action = eventOfAction(host, item);
    if (!action) words += wordsOf(host, item);
    else {
      endWords();
      events.push(action);
    }
  }
  endWords();
  // Older releases keep the list only in the call's arguments.
  const lists = events.some(({ kind }) => kind === 'todos')
    ? []
    : calls.filter(({ name }) => name === 'manage_todo_list');
  return [...events, ...lists.flatMap((call) => todosOf(parseObject(asString(call.arguments) ?? '') ?? {}) ?? [])];
}

const markdownOf = (value: unknown): string => asString(value) ?? asString(asObject(value).value) ?? '';

/** A file or symbol in the middle of a sentence is an item of its own. */
function wordsOf(host: Host, { kind, value, content, name, inlineReference }: Json): string {
  if (kind === undefined || kind === 'markdownContent') return markdownOf(value ?? content);
  if (kind !== 'inlineReference') return '';
  const target = asObject(inlineReference);
  const label = asString(name ?? target.name) ?? pathOfUri(host, target.uri ?? inlineReference);
  return label ? `\`${label}\`` : '';
}

function eventOfAction(host: Host, item: Json): ConversationEvent | undefined {
  if (item.kind === 'textEditGroup' || item.kind === 'notebookEditGroup') {
    const path = pathOfUri(host, item.uri);
    const added = (): string[] =>
      asObjects([item.edits].flat(2)).flatMap(({ text }) => asString(text)?.split('\n') ?? []);
    return path ? { kind: 'edit', path, added } : undefined;
  }
  if (item.kind !== 'toolInvocationSerialized') return undefined;
  const details = asObject(item.toolSpecificData);
  const { userEdited, original } = asObject(details.commandLine);
  const command = asString(userEdited ?? original ?? details.command);
  if (command) {
    const exitCode = asNumber(asObject(details.terminalCommandState).exitCode);
    const output = asString(asObject(details.terminalCommandOutput).text) ?? '';
    return { kind: 'command', command, output, exitCode, failed: exitCode === undefined ? undefined : exitCode !== 0 };
  }
  const input = markdownOf(item.pastTenseMessage ?? item.invocationMessage);
  const output = asString(item.resultError) ?? '';
  return todosOf(details) ?? { kind: 'tool', name: stringOf(item.toolId), input, output, failed: output !== '' };
}

function todosOf({ todoList }: Json): ConversationEvent | undefined {
  return todoList === undefined ? undefined : { kind: 'todos', todos: openTodos(todoList, 'title') };
}

function endingOf({ result, isCanceled, modelState }: Json): Ending | undefined {
  const error = asObject(asObject(result).errorDetails);
  const [state, message] = [asObject(modelState).value, asString(error.message)];
  if (isCanceled || state === CANCELLED || error.code === 'canceled' || message === 'Canceled')
    return { endedBy: 'interrupted' };
  if (message) return endingOfFailure(message, error.isQuotaExceeded || error.isRateLimited ? 429 : undefined);
  return isObject(result) || state === COMPLETE ? { endedBy: 'completed' } : undefined;
}
