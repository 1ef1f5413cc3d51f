import * as z from 'zod';
import type { Effect, Tool } from './tool.ts';

// A client takes a tool to be destructive unless told otherwise, and some ignore readOnlyHint when they ask.
const ANNOTATIONS: Record<Effect, object> = {
  reads: { readOnlyHint: true, destructiveHint: false, openWorldHint: false },
  adds: { readOnlyHint: false, destructiveHint: false, openWorldHint: false },
  deletes: { readOnlyHint: false, destructiveHint: true, openWorldHint: false },
  // The agent that it starts will edit files, and this is the hint for which editors ask first.
  starts: { readOnlyHint: false, destructiveHint: true, openWorldHint: true },
};

/** Makes Claude Code ask before each call, whatever its permission mode. */
const ASK_FIRST = { 'anthropic/requiresUserInteraction': true };

export interface ListedTool {
  name: string;
  description: string;
  inputSchema: { type: 'object'; properties: Record<string, object>; required?: string[] };
  annotations: object;
  _meta?: typeof ASK_FIRST;
}

/** A tool as `tools/list` gives it. Bounds and output schemas are left out: they cost tokens in every session. */
export function describeTool({ name, description, effect, input, verbatim }: Tool): ListedTool {
  const schema = z.object(verbatim ? input : { ...input, projectRoot: z.string().optional() });
  const { properties, required } = z.toJSONSchema(schema, {
    override({ jsonSchema }): void {
      for (const key of ['minimum', 'maximum', 'additionalProperties']) delete jsonSchema[key];
    },
  });
  return {
    name,
    description,
    inputSchema: { type: 'object', properties: properties as Record<string, object>, required },
    annotations: ANNOTATIONS[effect],
    _meta: effect === 'starts' ? ASK_FIRST : undefined,
  };
}
