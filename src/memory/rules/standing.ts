import { listSources } from '../../git/index.ts';
import type { Project } from '../../project/index.ts';
import { clip, oneLine } from '../../util/index.ts';
import { withRecords } from '../catalog/open.ts';
import { isProposed } from '../records/types.ts';
import { isRecallable } from '../search/recallable.ts';
import type { Summary } from '../store/document.ts';
import { appliesTo } from './match.ts';
import type { Rule } from './rule.ts';

/** A rule that holds, with the record's own words for it and for its reason. */
export interface StandingRule extends Rule {
  id: string;
  words: string;
}

const WORDS_CHARS = 300;

export function rulesOf(records: Summary[]): StandingRule[] {
  return records.flatMap(({ id, rule, statement, title, status }) =>
    rule && !isProposed(status)
      ? { ...rule, id, words: clip(oneLine((statement || title).replace(/(?<![.!?:])\n/g, '. ')), WORDS_CHARS) }
      : [],
  );
}

/** The rules that an agent works under: the team's, and this user's own. */
export function standingRules(project: Project): StandingRule[] {
  return withRecords(project, (catalog) => {
    const entries = catalog.entries.filter((entry) => entry.row.hasRule && isRecallable(catalog, entry.summary));
    return rulesOf(entries.map(({ summary }) => summary));
  });
}

/** A typo in a glob or a pattern would otherwise leave the rule unenforced without anyone noticing. */
export async function warnOfIdleRule(project: Project, { applies, forbid }: Rule): Promise<void> {
  const files = applies.length > 0 ? await listSources(project) : [];
  for (const glob of applies.filter((one) => !one.startsWith('!'))) {
    if (!files.some((path) => appliesTo({ applies: [glob], except: [] }, path)))
      project.host.warn(`No file matches ${glob} yet. A glob starts at the project's root.`);
  }
  for (const pattern of forbid.filter((one) => /\\[(.bsw]|\.[*+]|\w\|\w/.test(one)))
    project.host.warn(`${pattern} is matched as literal text, and not as a regular expression.`);
  for (const pattern of forbid.filter((one) => /^(?:\/[/*]|# )|@ts-|eslint-disable|noqa|TODO|FIXME/.test(one)))
    project.host.warn(`${pattern} is not found in comments, since rules skip them.`);
}
