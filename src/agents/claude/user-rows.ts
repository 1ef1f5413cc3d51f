import type { UserEvent } from '../conversation.ts';
import { asObject, asObjects, asString, type Json } from '../reading/json.ts';
import { plainMessage } from '../reading/plain.ts';
import { withoutBlocks } from '../reading/tags.ts';
import { acceptedPlan, requestOf } from '../reading/turns.ts';

/** What a row of type `user`, other than a tool result, really is. */
export type UserRow =
  /** `planning` is the transcript in which a plan was made, as its footer names it. */
  | { is: 'prompt'; requests: UserEvent[]; planning?: string }
  | { is: 'slash-command' | 'command-output' | 'shell-command' | 'shell-output' | 'summary'; text: string }
  | { is: 'interruption' | 'injected' };

export const CONVERSATION_ROWS = new Set<unknown>(['user', 'assistant', 'attachment', 'system']);
export const BOOKKEEPING_ROW =
  /^(?:api-request|file-history|call-started|tools-used|last-prompt|mode|permission-mode|atis-latch|agent(?=-(?!message|reply|turn))|queue-operation|custom-title|ai-title|cost-state|summary|progress|pr-link|tag|relocated|worktree-state)(?:-|$)/;

const INJECTED_TAGS = [
  ...['system-reminder', 'system_instruction', 'system-instruction', 'local-command-caveat', 'user-prompt-submit-hook'],
  ...['ide_opened_file', 'ide_selection', 'ide_diagnostics', 'task-notification', 'bash-notification'],
  'teammate-message',
];
/** Older versions do not mark these messages as injected. */
const INJECTED_MESSAGE = new RegExp(
  `^(?:${[
    '<task-notification>',
    'Caveat: The messages below',
    'Base directory for this skill: ',
    String.raw`\w+(?::\w+)? hook (?:feedback|blocking error[^\n:]*):`,
    'A session-scoped Stop hook is now active',
    String.raw`Unknown (?:skill|slash command): \S+$`,
    String.raw`Tool loaded\.$`,
    String.raw`Continue from where you left off\.(?:$| Note: this session)`,
    'Claude Code restarted (?:in the middle|while)',
    String.raw`(?:Called|Result of calling) the \w+ tool(?: with the following input)?:`,
  ].join('|')})`,
);
const INTERRUPTION = /^\[Request interrupted by user[^\]]*\]$/;
const IMAGE_SOURCE = /\[Image(?::? source:|: original \d)[^[\]\n]*\]/g;
const PLAN = {
  opening: /^Implement the following plan:\s*\n/,
  footer: /\n+If you need specific details from before exiting plan mode[^\n]*?transcript at: ([^\n]*)/,
  teamHint: /\n+If this plan can be broken down into multiple independent tasks,[^\n]*/,
  feedback: '\n\nUser feedback on this plan: ',
};

function tagContent(text: string, tag: string): string {
  const start = text.indexOf(`<${tag}>`);
  const end = text.indexOf(`</${tag}>`, start);
  return start < 0 || end < 0 ? '' : text.slice(start + tag.length + 2, end).trim();
}

/** The text of a prompt, in which an image is only a mark. */
function promptText(content: unknown): string {
  if (typeof content === 'string') return content;
  return asObjects(content)
    .map((block) => (block.type === 'image' ? '[image]' : (asString(block.text) ?? '')))
    .join('\n');
}

/** The user's own words. The IDE and the harness add blocks of their own, anywhere among them. */
export function ownWords(content: unknown): string {
  return (Array.isArray(content) ? content.map((block) => promptText([block])) : [promptText(content)])
    .filter((text) => !INJECTED_MESSAGE.test(text.trim()))
    .map((text) => withoutBlocks(INJECTED_TAGS, text.replace(IMAGE_SOURCE, '')))
    .filter((text) => text && !INJECTED_MESSAGE.test(text) && !INTERRUPTION.test(text))
    .join('\n');
}

function promptOf(words: string): UserRow {
  if (!PLAN.opening.test(words)) {
    const request = requestOf(words);
    return request ? { is: 'prompt', requests: [request] } : { is: 'injected' };
  }
  const bare = words.replace(PLAN.opening, '').replace(PLAN.footer, '').replace(PLAN.teamHint, '');
  const [plan, feedback = ''] = bare.split(PLAN.feedback);
  return {
    is: 'prompt',
    requests: [acceptedPlan(plan) ?? [], feedback.trim() ? remark(feedback.trim()) : []].flat(),
    planning: PLAN.footer.exec(words)?.[1]?.trim(),
  };
}

/** What the user said when they answered a request for permission. */
export function remark(text: string): UserEvent {
  return { kind: 'user', text, indirect: true, midTurn: true };
}

/** The goal that the output of `/goal` confirms. */
export function goalSetBy(output: string): UserEvent | undefined {
  const goal = /^<local-command-stdout>Goal set: ([\s\S]+)<\/local-command-stdout>/.exec(output)?.[1];
  return goal ? { kind: 'user', text: goal.trim(), form: 'goal' } : undefined;
}

/** A row of an unknown kind as an ordinary one, if it holds a plain message. */
export function asKnownRow(row: Json): Json | undefined {
  if (CONVERSATION_ROWS.has(row.type) ? row.message : BOOKKEEPING_ROW.test(asString(row.type) ?? '')) return undefined;
  const message = plainMessage(row);
  return message && { ...row, type: message.kind, message: { content: message.text } };
}

export function classifyUserRow(row: Json): UserRow {
  const { content } = asObject(row.message);
  const text = withoutBlocks(INJECTED_TAGS, promptText(content));
  const origin = asObject(row.origin).kind;
  if (row.isCompactSummary) return { is: 'summary', text: summaryOf(text) };
  if (row.isMeta || (origin !== undefined && origin !== 'human')) return { is: 'injected' };
  if (INTERRUPTION.test(text)) return { is: 'interruption' };
  const typed = row.promptSource === 'typed' || row.promptSource === 'sdk';
  const slashCommand = /^<command-(?:name|message|args)>/.test(text) && tagContent(text, 'command-name');
  // A typed prompt may start with any tag; a real command is nothing but its tags.
  if (slashCommand && (!typed || /<\/command-\w+>\s*$/.test(text))) {
    return { is: 'slash-command', text: `${slashCommand} ${tagContent(text, 'command-args')}`.trim() };
  }
  if (typed) return promptOf(ownWords(content));
  if (text.startsWith('<local-command-std')) return { is: 'command-output', text };
  if (text.startsWith('<bash-input>')) return { is: 'shell-command', text: tagContent(text, 'bash-input') };
  if (text.startsWith('<bash-std')) {
    return {
      is: 'shell-output',
      text: `${tagContent(text, 'bash-stdout')}\n${tagContent(text, 'bash-stderr')}`.trim(),
    };
  }
  // Older versions do not mark a summary.
  if (text.startsWith('This session is being continued from a previous conversation'))
    return { is: 'summary', text: summaryOf(text) };
  return promptOf(ownWords(content));
}

function summaryOf(text: string): string {
  const start = text.indexOf('Summary:');
  return (start < 0 ? text : text.slice(start + 'Summary:'.length)).trim();
}

export function toolResultsOf(row: Json): Json[] {
  return asObjects(asObject(row.message).content).filter((block) => block.type === 'tool_result');
}
