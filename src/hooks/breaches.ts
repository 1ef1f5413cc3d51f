import { Lines } from '../code/index.ts';
import { breachesIn, newLines, silencer } from '../drift/index.ts';
import { readSourceIfAny } from '../git/index.ts';
import { inlineCode, inlineText } from '../markdown/index.ts';
import { appliesTo, ruleLine, type StandingRule } from '../memory/index.ts';
import { openHistory, type Project, projectPath } from '../project/index.ts';
import { scrub } from '../secrets/index.ts';
import { isInside, linesWithin, renderTemplate, shortHash, stripControls } from '../util/index.ts';
import type { ConversationNotes } from './notes.ts';

const MAX_CHARS = 2500;

/** The breaches on lines that are not committed, and that the file did not have at the agent's last edit. */
async function newBreaches(
  project: Project,
  notes: ConversationNotes,
  rules: StandingRule[],
  path: string,
): Promise<string[]> {
  const { severity, ignore = [] } = project.settings.check.checkers.rule ?? {};
  const forbidding = rules.filter((rule) => rule.forbid.length > 0 && severity !== 'off' && appliesTo(rule, path));
  const text = forbidding.length > 0 ? readSourceIfAny(project, path) : undefined;
  if (text === undefined) return [];
  const isSilenced = silencer();
  const found = breachesIn(path, text, forbidding).filter((breach) => !isSilenced(breach, 'rule', ignore));
  const committed =
    found.length > 0 && project.repository ? openHistory(project).contents.texts([`HEAD:./${path}`])[0] : undefined;
  const added = committed === undefined ? undefined : await newLines(committed, text);
  const lines = new Lines(text);
  const breaches = found
    .map((breach) => ({
      ...breach,
      line: lines.lineAt(breach.offset),
      key: shortHash(breach.text + breach.message, 8),
    }))
    .filter(({ line }) => added?.has(line) ?? true);
  const known = notes.latest(`breaches ${path}`).split(' ');
  notes.keep(`breaches ${path}`, breaches.map(({ key }) => key).join(' '));
  return breaches
    .filter(({ key }) => !known.includes(key) || known.splice(known.indexOf(key), 1).length === 0)
    .map(
      ({ line, text: code, message }) =>
        `- ${inlineCode(`${path}:${line}`)} has ${inlineCode(code)}. ${inlineText(message)}`,
    );
}

/** Reports each breach that an edit made, and states once each rule for a file that the agent has opened. */
export async function tellRules(
  project: Project,
  notes: ConversationNotes,
  rules: StandingRule[],
  { read, edited }: { read: string[]; edited: string[] },
): Promise<string | undefined> {
  const isCode = (path: string): boolean => !isInside(projectPath(project, project.store), path);
  const breaches: string[] = [];
  for (const path of edited.filter(isCode)) breaches.push(...(await newBreaches(project, notes, rules, path)));
  const paths = [...read, ...edited].filter(isCode);
  const untold = rules.filter(
    (rule) => !notes.given.has(`rule ${rule.id}`) && paths.some((path) => appliesTo(rule, path)),
  );
  const unbroken = untold.filter(({ id }) => !breaches.some((line) => line.includes(inlineText(id))));
  const [broken, stated] = [
    breaches,
    unbroken.map((rule) => `- ${inlineText(rule.words)} (${ruleLine(rule)}) [${rule.id}]`),
  ].map((lines) => linesWithin(lines, MAX_CHARS)) as [string[], string[]];
  // A breach states its rule too.
  const told = untold.filter((rule) => unbroken.indexOf(rule) < stated.length);
  if (told.length > 0) notes.add({ told: told.map(({ id }) => `rule ${id}`) });
  if (broken.length < breaches.length) broken.push('More: `mixai check`');
  const parts = [
    broken.length > 0 && renderTemplate('hook-breaches.md', { breaches: broken.join('\n') }),
    stated.length > 0 && renderTemplate('hook-rules.md', { rules: stated.join('\n') }),
  ];
  return scrub(project, stripControls(parts.filter(Boolean).join('\n').trim())) || undefined;
}
