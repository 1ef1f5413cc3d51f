import { unique } from '../util/index.ts';
import {
  namesOfTools,
  type SubagentFolder,
  type SubagentLimits,
  TOOLS,
  type Tool,
  type ToolNames,
  toolsNamed,
  type WrittenLimits,
} from './guards.ts';
import { type Json, stringOf } from './reading/json.ts';

type Limits = NonNullable<SubagentFolder['limits']>;

const READ_ONLY = TOOLS.filter((tool) => tool !== 'edit' && tool !== 'shell');
const MODE_KEYS = ['permissionmode', 'approvalmode'];

/** A list, or names with commas or spaces between them. A name may have a pattern in brackets. */
function namesIn(value: unknown): string[] | undefined {
  if (!Array.isArray(value) && !stringOf(value).trim()) return undefined;
  return [value].flat().flatMap((item) => stringOf(item).match(/[^\s,(]+(?:\([^)]*\))?/g) ?? []);
}

/** Reads and writes the limits of subagents that list the tools that they have, and perhaps those that they lack. */
export function toolList(names: ToolNames, { key = 'tools', hasCommas = false } = {}): Limits {
  const toolsOf = (list: string[]): Tool[] => list.flatMap((name) => toolsNamed(names, name.replace(/\(.*/, '')));
  return {
    keys: [key, 'disallowedtools'],
    read(data: Json): SubagentLimits {
      const listed = namesIn(data[key]);
      const allowed = listed?.includes('*') ? undefined : listed;
      const denied = namesIn(data.disallowedtools) ?? [];
      const onlyPlans = MODE_KEYS.some((mode) => data[mode] === 'plan');
      if (!allowed && denied.length === 0 && !onlyPlans) return {};
      const lacking = [...toolsOf(denied), ...(onlyPlans ? ['edit', 'shell'] : [])];
      return {
        tools: TOOLS.filter((tool) => (!allowed || toolsOf(allowed).includes(tool)) && !lacking.includes(tool)),
        ownTools: allowed?.filter((name) => toolsOf([name]).length === 0),
        ownLimits: allowed?.filter((name) => name.includes('(') && toolsOf([name]).length > 0),
      };
    },
    write({ tools }): WrittenLimits {
      // One name can stand for several tools, and is given only if all of them are.
      const list = unique(namesOfTools(names, tools)).filter((name) =>
        toolsNamed(names, name).every((tool) => tools.includes(tool)),
      );
      return { fields: { [key]: hasCommas ? list.join(', ') : list }, granted: unique(toolsOf(list)) };
    },
  };
}

/** Reads and writes the limits of subagents that have all tools, and a switch that keeps them from writing. */
export function readOnlySwitch(key: string, value: string | boolean): Limits {
  return {
    keys: [],
    read: (data) => (stringOf(data[key]) === String(value) ? { tools: READ_ONLY, isReadOnly: true } : {}),
    write: ({ tools, isReadOnly }) => ({
      fields: tools.includes('edit') ? {} : { [key]: value },
      granted: isReadOnly ? tools : undefined,
    }),
  };
}
