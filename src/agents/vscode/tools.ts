import type { ConversationEvent } from '../conversation.ts';
import { eventsOfCall, type ToolCall, type ToolPatterns } from '../reading/calls.ts';
import { asObjects } from '../reading/json.ts';

const TOOLS: ToolPatterns = {
  shell: /^run_?in_?terminal$/i,
  edit: /^(?:create_file|(?:multi_)?replace_string_in_file|insert_edit_into_file|edit_notebook_file|apply_patch)$/,
};

/** A call by the name and arguments that the model gave. One with several replacements is an edit for each. */
export function eventsOfTool(call: ToolCall): ConversationEvent[] {
  const replacements = asObjects(call.input.replacements);
  const inputs = replacements.length > 0 ? replacements : [{ patch: call.input.input, ...call.input }];
  return inputs.flatMap((input) => eventsOfCall(TOOLS, { ...call, input }));
}
