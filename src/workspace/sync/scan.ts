import type { Activation } from '../../agents/index.ts';
import type { Project } from '../../project/index.ts';
import { redact } from '../../secrets/index.ts';
import { unique } from '../../util/index.ts';
import { type Conflict, type Item, type Kind, targetId } from './item.ts';
import { isEdited } from './records.ts';
import { type Survey, survey } from './survey.ts';

export interface ScannedItem {
  kind: Kind;
  name: string;
  path: string;
  /** The agents that load it. */
  agents: string[];
  activation?: Activation;
  globs?: string[];
  /** For a copy: where its source is, and whether it was edited since it was written. */
  copyOf?: string;
  edited?: boolean;
}

export interface ScanResult {
  items: ScannedItem[];
  conflicts: Conflict[];
  warnings: string[];
}

function describe({ records }: Survey, { kind, name, target, readers, rule }: Item): ScannedItem {
  const record = records.of(target);
  return {
    kind,
    name,
    path: target.path,
    agents: unique(readers.map(({ agent }) => agent.id)),
    ...(rule && { activation: rule.activation, globs: rule.globs }),
    ...(record && { copyOf: targetId(record.source), edited: isEdited(target, record) }),
  };
}

/** Every agent's servers, rules, skills and workflows, and where they disagree. */
export async function scanWorkspace(
  project: Project,
  options: { global?: boolean; kind?: Kind } = {},
): Promise<ScanResult> {
  const found = await survey(project, options.global ?? false);
  const isAsked = ({ kind }: { kind: Kind }): boolean => kind === (options.kind ?? kind);
  return {
    items: [...found.sources, ...found.copies].filter(isAsked).map((item) => describe(found, item)),
    conflicts: found.disagreements
      .map(({ conflict }) => ({ ...conflict, message: redact(conflict.message) }))
      .filter(isAsked),
    warnings: [...found.agentFiles.warnings].map(redact),
  };
}
