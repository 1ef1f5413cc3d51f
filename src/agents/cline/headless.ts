import { fitsInArgument, UserError } from '../../util/index.ts';
import { type Failure, failureReason } from '../failures.ts';
import type { HeadlessEvent, HeadlessRequest, HeadlessRun } from '../headless.ts';
import { describeCall } from '../reading/calls.ts';
import { asObject, type Json, parseObject, stringOf } from '../reading/json.ts';
import { newestFirst } from '../reading/newest.ts';
import { resetInMessage } from '../reading/reset-time.ts';
import { withoutMentions } from './mentions.ts';
import { manifestOf, transcriptFiles } from './store.ts';

// No flag keeps Cline from running a project's hooks and plugins.
export const canBeReadOnly = false;

/** Linux allows no longer argument than this. */
const MAX_TASK_BYTES = 131_000;

export async function prepare({ host, program, prompt, model }: HeadlessRequest): Promise<HeadlessRun> {
  const task = withoutMentions(prompt).trim();
  if (!fitsInArgument(host, program, task, MAX_TASK_BYTES))
    throw new UserError('Cline takes its task as an argument, and this one does not fit in one.', 'Use another agent.');
  const earlier = new Set(transcriptFiles(host));
  let isNamed = false;
  let failure: Failure | undefined;

  /** Cline's output never names the session, so this looks for the new session that has this task. */
  function sessionEvents(): HeadlessEvent[] {
    if (isNamed) return [];
    const manifests = newestFirst(transcriptFiles(host).filter((path) => !earlier.has(path))).map(manifestOf);
    const id = stringOf(manifests.find((manifest) => stringOf(manifest.prompt).includes(task))?.session_id);
    isNamed = id !== '';
    return isNamed ? [{ kind: 'session', id }] : [];
  }

  function eventsOf({ type, message, event }: Json): HeadlessEvent[] {
    const text = stringOf(message);
    if (type === 'error')
      failure ??= { reason: failureReason(text), message: text, resetsAt: resetInMessage(text, host.now()) };
    const step = asObject(event);
    if (step.parentAgentId) return [];
    if (step.type === 'content_start' && step.contentType === 'tool')
      return [{ kind: 'tool', name: stringOf(step.toolName), input: describeCall(asObject(step.input)) }];
    const words = step.type === 'content_end' && step.contentType === 'text' ? stringOf(step.text).trim() : '';
    return words ? [{ kind: 'text', text: words }] : [];
  }

  const read = (event: Json): HeadlessEvent[] => [...sessionEvents(), ...eventsOf(event)];
  return {
    // Without a mode it is in "yolo", with fewer tools and no end until the model submits. It takes a single word for a
    // mistyped command, and reads no prompt from the socket that Node gives it for stdin.
    args: ['--act', '--json', ...(model ? [`--model=${model}`] : []), '--', /\s/.test(task) ? task : `Task: ${task}`],
    // Cline's hub is a daemon, and would not end with us.
    env: { CLINE_SESSION_BACKEND_MODE: 'local' },
    read,
    readError: (line) => read(parseObject(line) ?? {}),
    finish: (status) => (status === 0 ? {} : { failure }),
  };
}
