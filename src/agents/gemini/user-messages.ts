import type { ConversationEvent } from '../conversation.ts';
import { asObjects, asString, type Json } from '../reading/json.ts';
import { withoutBlocks } from '../reading/tags.ts';

const ADDED_TAGS = ['hook_context', 'session_context', 'system_note', 'activated_skill'];
const REFERENCED_FILES = /^--- Content from referenced files ---/m;
const INJECTED =
  /^(?:<session_context>|<system_note>|System: (?:Please continue|Potential loop)|This is the Gemini CLI\. We are setting up|Here is (?:a summary of changes in )?the user's editor context)/;
const SUMMARY = /^(?:<scratchpad>[\s\S]*?)?<state_snapshot>/;
const STEERING = /^User steering update:\n<user_input>\n([\s\S]*?)\n<\/user_input>/;
const SHELL_COMMAND =
  /^I ran the following shell command:\n```sh\n([\s\S]*?)\n```\n\nThis produced the following result:\n```\n/;

function ownText(content: unknown): string {
  const parts = typeof content === 'string' ? [{ text: content }] : asObjects(content);
  const texts = parts.map((part: Json) =>
    part.inlineData ? '[image]' : withoutBlocks(ADDED_TAGS, asString(part.text) ?? ''),
  );
  const [own = ''] = texts
    .filter((text) => text && !INJECTED.test(text))
    .join('\n')
    .split(REFERENCED_FILES);
  return own.trimEnd();
}

const withoutEscapes = (text: string): string => text.replace(/\\([\\`])/g, '$1');

/** What a message of type `user` really is. Tool results, hooks, summaries and `!` commands have that type too. */
export function eventOfUserMessage({ content, displayContent }: Json): ConversationEvent | undefined {
  const sent = ownText(content);
  const steering = STEERING.exec(sent)?.[1];
  if (steering) return { kind: 'user', text: steering, midTurn: true };
  if (asObjects(content).some((part) => part.functionResponse)) return undefined;
  const typed = ownText(displayContent);
  // A custom command is sent as its expansion.
  if (typed) return { kind: 'user', text: typed, indirect: typed.startsWith('/') && !sent.startsWith('/') };
  const summary = SUMMARY.exec(sent);
  if (summary) return { kind: 'summary', text: sent.slice(summary[0].length).replace('</state_snapshot>', '').trim() };
  const shell = SHELL_COMMAND.exec(sent);
  if (!shell) return sent ? { kind: 'user', text: sent } : undefined;
  const output = withoutEscapes(sent.slice(shell[0].length).replace(/\n```$/, ''));
  return { kind: 'command', command: withoutEscapes(shell[1] ?? ''), output, byUser: true };
}
