import { redact, withoutPrivateDeep } from '../secrets/index.ts';
import { asUserError, errorMessage, limitList, stripControls } from '../util/index.ts';
import { readArguments } from './arguments.ts';
import type { Session } from './session.ts';
import type { Tool } from './tool.ts';

export type ToolAnswer = {
  content: { type: 'text'; text: string }[];
  structuredContent?: Record<string, unknown>;
  isError?: true;
};

const MAX_NOTICES = 5;

/** Someone may have typed a secret into a record by hand, and it must not reach a model from here. */
export const fitForModel = (text: string): string => redact(stripControls(text));

const textAnswer = (text: string): ToolAnswer => ({ content: [{ type: 'text', text }] });

/** A failure in words that a model can act on. */
export function explain(error: unknown): string {
  return asUserError(error)?.message.trim() ?? `Unexpected error: ${errorMessage(error)}. This is a fault in mixai.`;
}

const bounded = (notices: Set<string>): string[] =>
  limitList([...notices], MAX_NOTICES, (count) => `${count} more are in the server's log.`);

/** Runs a tool. It never throws: a failure is an answer too. */
export async function callTool(session: Session, tool: Tool, given: Record<string, unknown>): Promise<ToolAnswer> {
  const warnings = new Set<string>();
  try {
    const { input, projectRoot, ignored } = readArguments(tool, withoutPrivateDeep(given));
    if (ignored.length > 0) warnings.add(`Ignored, since ${tool.name} does not take them: ${ignored.join(', ')}.`);
    const context = await session.open(projectRoot, warnings);
    const result = await tool.run(input, context);
    const text = tool.render(result, context);
    const notices = bounded(warnings);
    const notes = notices.map((notice) => `Note: ${notice}`);
    if (tool.verbatim) {
      // The first part stays as the official server gives it, since clients parse it.
      const parts = [text, ...notes.map(fitForModel)].flatMap((part) => textAnswer(part).content);
      return { content: parts, structuredContent: { ...result } };
    }
    // Some clients show the model only the text, and others only the structured content.
    const content = JSON.stringify({ ...result, notices: notices.length > 0 ? notices : undefined });
    return {
      ...textAnswer(fitForModel([text, ...notes].join('\n'))),
      structuredContent: JSON.parse(content, (_, value) => (typeof value === 'string' ? fitForModel(value) : value)),
    };
  } catch (error) {
    if (!asUserError(error)) session.host.warn((error instanceof Error && error.stack) || errorMessage(error));
    return { ...textAnswer(fitForModel([explain(error), ...bounded(warnings)].join('\n'))), isError: true };
  }
}
