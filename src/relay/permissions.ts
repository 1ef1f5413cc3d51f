import { FREEDOMS, includes, type NamedPermission, type Permissions } from '../agents/index.ts';
import type { Project } from '../project/index.ts';
import { clip, limitList, oneLine, unique, unlessFailed } from '../util/index.ts';
import type { Member } from './roster.ts';

const DOES: Record<Permissions['freedom'], string> = {
  asks: 'asks before edits and commands',
  edits: 'edits files without asking',
  reviewed: 'has a model review each action',
  sandboxed: 'edits and runs commands in its sandbox without asking',
  anything: 'edits and runs any command without asking',
};
const VERBS: Partial<Record<NamedPermission['kind'], string>> = {
  command: 'running',
  read: 'reading',
  edit: 'editing',
};
const MAX_RULES = 8;

/** Agents differ on the depth at which a bare name matches, which is too fine a point for a warning. */
const atRoot = (rule: NamedPermission): NamedPermission => ({ ...rule, pattern: rule.pattern.replace(/^\*\*\//, '') });

const covers = (held: NamedPermission, wanted: NamedPermission): boolean =>
  includes(held, wanted) || includes(atRoot(held), atRoot(wanted));

function describe(rule: NamedPermission): string {
  const verb = VERBS[rule.kind];
  const target = verb ? atRoot(rule).pattern.replace(/(?:^| )\*$/, '') : rule.name;
  return `${verb ?? 'using'} ${clip(oneLine(target), 60) || 'anything'}`;
}

function permissionsOf({ root, host }: Project, { relay, args }: Member): Permissions | undefined {
  return unlessFailed(() => relay.permissions?.(host, root, args));
}

/** A warning line for each agent that has wider permissions than the first. */
export function looserAgents(project: Project, [first, ...others]: Member[]): string[] {
  const strict = first && permissionsOf(project, first);
  if (!first || !strict) return [];
  return others.flatMap((member) => {
    const { name } = member.agent;
    const own = permissionsOf(project, member);
    const lacking = unique(
      strict.denied.filter((rule) => !own?.denied.some((other) => covers(other, rule))).map(describe),
    );
    const listed = limitList(lacking, MAX_RULES, (count) => `and ${count} more`);
    const rules = `${first.agent.name}'s rules against ${listed.join(', ')}`;
    if (!own)
      return `mixai does not know what ${name} does without asking${lacking[0] ? `, or if it has ${rules}` : ''}.`;
    const isLooser = FREEDOMS.indexOf(own.freedom) > FREEDOMS.indexOf(strict.freedom);
    return [
      ...(isLooser ? [`${name} ${DOES[own.freedom]}; ${first.agent.name} ${DOES[strict.freedom]}.`] : []),
      ...(lacking.length > 0 ? [`${name} lacks ${rules}.`] : []),
    ];
  });
}
