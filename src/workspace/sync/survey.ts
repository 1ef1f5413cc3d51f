import type { Project } from '../../project/index.ts';
import { unique } from '../../util/index.ts';
import { type AgentFiles, openAgentFiles } from './agent-files.ts';
import { findGuards } from './guards/find.ts';
import { type Conflict, type Item, isEntry, nounOf, portableName, type Reader, targetId } from './item.ts';
import { Omissions } from './left-behind.ts';
import { Records } from './records.ts';
import { type Disagreement, findDisagreements, ruleCovers } from './rules/compare.ts';
import { findRules } from './rules/find.ts';
import { findServers } from './servers/find.ts';
import { findSkills } from './skills.ts';
import { findWorkflows } from './workflows.ts';

/** `integrate` manages the servers with these names, in a different way for each agent. */
const OUR_OWN = /^mixai(?:-memory)?$/;

export interface Survey {
  agentFiles: AgentFiles;
  records: Records;
  /** The hand-written items. Among equivalent ones, the widest comes first. */
  sources: Item[];
  /** What a sync wrote, whether or not it was edited since. */
  copies: Item[];
  disagreements: Disagreement[];
  omissions: Omissions;
}

export const isUsers = ({ readers }: Item): boolean => readers.some(({ isUser }) => isUser);

/** True when an agent that has `held` has no use for `wanted`. */
export function covers(held: Item, wanted: Item, reader?: Reader): boolean {
  if (held.covers) return held === wanted || held.covers(wanted, reader);
  if (held.rule && wanted.rule) return ruleCovers(held, wanted);
  const reaches = held.scope === undefined || held.scope === wanted.scope;
  return reaches && portableName(held.name) === portableName(wanted.name) && held.meaning === wanted.meaning;
}

/** Links can lead several agents to one thing. */
function mergeLinked(items: Item[]): Item[] {
  const byTarget = new Map<string, Item>();
  for (const item of items) {
    const id = targetId(item.target);
    const known = byTarget.get(id);
    byTarget.set(id, known ? { ...known, readers: unique([...known.readers, ...item.readers]) } : item);
  }
  return [...byTarget.values()];
}

function widestFirst(rules: Item[]): Item[] {
  const isAlways = ({ rule }: Item): number => Number(rule?.activation === 'always');
  return rules.toSorted((a, b) => isAlways(b) - isAlways(a) || b.meaning.length - a.meaning.length);
}

function nameClashes(sources: Item[]): Disagreement[] {
  const keyOf = (item: Item): string => `${item.kind} ${isUsers(item)} ${item.scope} ${item.name.toLowerCase()}`;
  const keys = sources.map(keyOf);
  return sources.flatMap((a, index) =>
    sources
      .filter((b, other) => other > index && keys[other] === keys[index] && !covers(a, b) && !covers(b, a))
      .filter((b) => a.place === undefined || a.place !== b.place)
      .map((b): Disagreement => {
        const paths = [a.target.path, b.target.path];
        const message = `${paths.join(' and ')} differ on the ${nounOf(a.kind)} "${a.name}".`;
        const conflict: Conflict = { type: 'name', kind: a.kind, paths, message };
        return { items: [a, b], conflict };
      }),
  );
}

/** Reads every agent's set-up. With `global`, the MCP servers in the user's own files too. */
export async function survey(project: Project, global: boolean): Promise<Survey> {
  const agentFiles = await openAgentFiles(project, global);
  const records = new Records(agentFiles);
  const servers = findServers(agentFiles);
  const found = [
    ...servers,
    ...widestFirst(findRules(agentFiles)),
    ...findSkills(agentFiles),
    ...findWorkflows(agentFiles),
    ...findGuards(agentFiles, servers),
  ];
  const items = mergeLinked(found);
  const copies = items.filter(({ target }) => records.of(target));
  const sources = items.filter(
    (item) =>
      !copies.includes(item) &&
      item.meaning !== '' &&
      item.readers.length > 0 &&
      (isEntry(item) || !OUR_OWN.test(item.name)),
  );
  agentFiles.sourceRules.push(...sources.filter(({ rule }) => rule));
  const byContent = findDisagreements(sources);
  const isReported = ({ items: pair }: Disagreement): boolean =>
    byContent.some(({ items: other }) => pair.every((item) => other.includes(item)));
  const disagreements = [
    ...byContent,
    ...nameClashes(sources.filter((item) => !item.covers)).filter((clash) => !isReported(clash)),
  ];
  return { agentFiles, records, sources, copies, disagreements, omissions: new Omissions() };
}
