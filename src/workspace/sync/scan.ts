import type { Activation, Decision } from '../../agents/index.ts';
import type { Project } from '../../project/index.ts';
import { redact } from '../../secrets/index.ts';
import { unique } from '../../util/index.ts';
import { chooseCopies } from './choose.ts';
import { type Conflict, type Item, isEntry, type Kind, type LeftBehind, targetId } from './item.ts';
import { NAME_IT } from './left-behind.ts';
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
  decision?: Decision;
  /** For a copy: where its source is, and whether it was edited since it was written. */
  copyOf?: string;
  edited?: boolean;
}

export interface ScanResult {
  items: ScannedItem[];
  conflicts: Conflict[];
  leftBehind: LeftBehind[];
  warnings: string[];
}

function describe({ records }: Survey, { kind, name, target, readers, rule, decision }: Item): ScannedItem {
  const record = records.of(target);
  return {
    kind,
    name: redact(name),
    path: target.path,
    agents: unique(readers.map(({ agent }) => agent.id)),
    ...(rule && { activation: rule.activation, globs: rule.globs }),
    ...(decision && { decision }),
    ...(record && {
      copyOf: isEntry(record) ? record.source.path : targetId(record.source),
      edited: isEdited(target, record),
    }),
  };
}

/** What the agents that have copies do not get, and what is copied only on request. */
function findLeftBehind(found: Survey): LeftBehind[] {
  const { records, sources, omissions } = found;
  const to = records.agents();
  if (to.length > 0) chooseCopies(found, { to });
  const told = new Set(
    [...omissions.all(), ...records.all().map(({ name, source }) => ({ name, ...source }))].map(
      ({ name, path }) => `${path} ${name}`,
    ),
  );
  for (const source of sources) {
    const reason = source.unportable ?? (source.heldBack && `${source.heldBack} ${NAME_IT}`);
    if (reason && !told.has(`${source.target.path} ${redact(source.name)}`)) omissions.add(source, reason);
  }
  return omissions.all();
}

/** Every agent's set-up, where it disagrees, and what a sync leaves behind. */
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
    leftBehind: findLeftBehind(found).filter(isAsked),
    warnings: [...found.agentFiles.warnings].map(redact),
  };
}
