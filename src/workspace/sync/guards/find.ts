import { join } from 'node:path';
import type { OwnSetting } from '../../../agents/index.ts';
import { listFolder } from '../../../util/index.ts';
import type { AgentFiles } from '../agent-files.ts';
import { cannotCopy, type Item } from '../item.ts';
import { findHooks } from './hooks.ts';
import { findPermissions } from './permissions.ts';
import { findSubagents } from './subagents.ts';

const REASONS: Record<OwnSetting['kind'], string> = {
  subagent: 'Only a subagent with a file of its own is copied.',
  permission: 'It is a mode or a sandbox, which means something else to each agent.',
  hook: 'It is written for one agent.',
};

/** What is never copied is found all the same, so that it can be listed as left behind. */
function findOwnSettings(agentFiles: AgentFiles): Item[] {
  const { draft, project, readers } = agentFiles;
  const namesOf = ({ path, key }: OwnSetting): string[] => {
    if (key) return draft.value(path, key) === undefined ? [] : [key.join('.')];
    return listFolder(join(project.root, agentFiles.realName(path)))
      .map(({ name }) => name)
      .filter((name) => !/^(?:\.|mixai\.)/.test(name));
  };
  return readers.flatMap((reader) =>
    (reader.isUser ? [] : (reader.guards.ownSettings ?? [])).flatMap((setting) =>
      (agentFiles.attempt(setting.path, () => namesOf(setting)) ?? []).map(
        (name): Item => ({
          kind: setting.kind,
          name,
          target: {
            path: agentFiles.realName(setting.path),
            entry: name,
            hash: () => undefined,
            clear: () => undefined,
          },
          readers: [reader],
          meaning: setting.path,
          place: setting.path,
          unportable: REASONS[setting.kind],
          covers: () => false,
          copyFor(): never {
            throw cannotCopy(REASONS[setting.kind]);
          },
        }),
      ),
    ),
  );
}

export const findGuards = (agentFiles: AgentFiles): Item[] =>
  [findSubagents, findPermissions, findHooks, findOwnSettings].flatMap((find) => find(agentFiles));
