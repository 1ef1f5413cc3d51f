import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { listSettings, type Plan, planTeamSettingsFile, planText } from '../../edits/index.ts';
import { dateField, parseDate, parseFrontMatter, splitSections, updateFrontMatter } from '../../markdown/index.ts';
import { type Project, readStoreFile, STORE_FOLDER, storePath } from '../../project/index.ts';
import { prepareToSave } from '../../secrets/index.ts';
import {
  bareWords,
  isObject,
  listFolder,
  memoize,
  realPath,
  renderTemplate,
  resolveInside,
  UserError,
} from '../../util/index.ts';
import { fingerprintOf } from '../records/format.ts';
import { matchType, RECORD_TYPES } from '../records/types.ts';
import { withIndexRow } from '../route/pattern-index.ts';
import type { ImportContents, Importer, IncomingRecord, Skip } from './importer.ts';
import { groundingsIn, resolveGroundings } from './mex-groundings.ts';
import { dateOf, listOf, readJson, readSourceText, textOf, unpack } from './rows.ts';

type Read = (file: string) => string | undefined;
type Pages = Required<Pick<ImportContents, 'files' | 'plan'>>;
/** The anchors for a text's groundings. */
type FindAnchors = (file: string, text: string) => string[];

const DECISIONS = 'context/decisions.md';
const INDEX = 'patterns/INDEX.md';
const EVENTS = 'events/decisions.jsonl';
const TOP_PAGES = ['ROUTER.md', 'AGENTS.md', 'HEARTBEAT.md'];
const STOCK = ['SETUP.md', 'SYNC.md', 'patterns/README.md'];
const COMMENT = /<!--[\s\S]*?(?:-->|$)/g;
const SAME_COMMAND = /(?<=`|^)(?:npx )?mex(?= (?:check|sync|log|timeline|heartbeat|doctor|watch|pattern add)\b)/gm;
const GRAPH_LINK = /\[([^\]\n]{1,200})\]\(mex:\/\/[^)\s]{0,200}\)/g;
const FIELD = /^[-* ]{0,4}\*\*(Date|Status):?\*\*:?[ \t]*(.*)\n?/gim;
/** Each group of mex's settings, with ours. The keys in them are the same. */
const SETTING_GROUPS: Record<string, string> = { staleness: 'check.staleness', heartbeat: 'heartbeat', watch: 'watch' };

function findScaffold({ root }: Project, path: string | undefined): string {
  const places = [resolveInside(path ?? root, '.mex'), path ?? root];
  const found = places.find((place) => place && ['ROUTER.md', DECISIONS].some((file) => existsSync(join(place, file))));
  if (found) return realPath(found);
  throw new UserError(
    `Found no mex scaffold in ${path ?? root}.`,
    'Give its folder, as in: mixai import mex path/to/.mex',
  );
}

function pagesUnder(scaffold: string, folder: string): string[] {
  return listFolder(resolveInside(scaffold, folder) ?? '').flatMap((entry) => {
    const file = `${folder}/${entry.name}`;
    return entry.isDirectory() ? pagesUnder(scaffold, file) : /\.md$/i.test(file) ? [file] : [];
  });
}

/** Converts a mex page for its new place in the store. */
function convertPage(file: string, saved: string, ground: FindAnchors): string {
  const text = saved
    .replace(GRAPH_LINK, '$1')
    .replace(/(?<![\w.-])\.mex\/(?=ROUTER|AGENTS|HEARTBEAT|context|patterns|`)/g, `${STORE_FOLDER}/`)
    .replaceAll('patterns/README.md', INDEX)
    .replace(SAME_COMMAND, 'mixai');
  const { data, problem } = parseFrontMatter(text);
  const anchors = ground(file, saved.replace(COMMENT, ''));
  const isUndated = data.last_updated !== undefined && !dateField(data, 'last_updated');
  if (problem || !(data.grounds_to || isUndated || anchors.length > 0)) return text;
  return updateFrontMatter(text, {
    grounds_to: undefined,
    ...(anchors.length > 0 && { anchors }),
    ...(isUndated && { last_updated: undefined }),
  });
}

function mergedIndex(ours: string, theirs: string): string {
  const rows = theirs.replace(COMMENT, '').matchAll(/^\|([^|\n]{1,1000})\|(.*)\|[ \t]*$/gm);
  const named = [...rows].map(([, cell = '', use = '']) => [/[^\s[\]()`|#]{1,200}\.md/.exec(cell)?.[0] ?? '', use]);
  return named.reduce(
    (text, [name = '', use = '']) =>
      !name || text.includes(`(${encodeURI(name)}`) || text.includes(`\`${name}\``)
        ? text
        : withIndexRow(text, name, use.trim()),
    ours,
  );
}

/** An existing page is kept, unless `setup` started it and nobody finished it. Such a page is set aside. */
function readPages(project: Project, names: string[], read: Read, ground: FindAnchors, skip: Skip): Pages {
  const files = [{ path: DECISIONS, text: renderTemplate(`scaffold/common/${DECISIONS}`) }];
  const plan: Plan = [];
  for (const path of new Set([...names, ...STOCK])) {
    const saved = path === DECISIONS ? undefined : read(path);
    if (saved === undefined) continue;
    if (STOCK.includes(path)) {
      skip(path, "mex's instructions for itself");
      continue;
    }
    const text = prepareToSave(project, convertPage(path, saved, ground));
    const ours = readStoreFile(project, path);
    if (ours === undefined) files.push({ path, text });
    else if (path === INDEX)
      plan.push(...planText(project, storePath(project, path), (index = '') => mergedIndex(index, text)));
    else if (ours.includes('<!-- fill: ') && ours !== text) {
      files.push({ path: `local/replaced/${path}`, text: ours });
      plan.push(...planText(project, storePath(project, path), () => text));
    } else if (ours !== text) skip(path, 'a page that this project has in another version, which is kept');
  }
  return { files, plan };
}

function readDecisions(page: string, ground: FindAnchors, skip: Skip): IncomingRecord[] {
  const entries: { title: string; text: string }[] = [];
  const body = parseFrontMatter(page).body.replace(COMMENT, '').replaceAll('\u00a0', ' ');
  let isInEntry = false;
  for (const { level, heading, text } of splitSections(body)) {
    const last = entries.at(-1);
    if (level > 3 && isInEntry && last) last.text += `\n\n## ${heading}\n\n${text}`;
    else {
      isInEntry = level === 3 || /\*\*Decision:?\*\*/i.test(text);
      if (isInEntry) entries.push({ title: heading, text });
      else if (text.trim()) skip(`${DECISIONS}: ${heading}`, 'text that belongs to no decision');
    }
  }
  const decisions = entries
    .filter(({ title }) => !/^\[.*\]$/.test(title))
    .map(({ title, text }) => {
      const fields = new Map(
        [...text.matchAll(FIELD)].map(([, name = '', value = '']) => [name.toLowerCase(), value.trim()]),
      );
      const [date, status = ''] = [parseDate(fields.get('date') ?? ''), fields.get('status')];
      // A line is dropped only when front matter says all that it did.
      const rest = text.replace(FIELD, (line, name: string) =>
        (/date/i.test(name) ? date : /^active$/i.test(status)) ? '' : line,
      );
      return {
        key: `decision:${bareWords(title)}:${fields.get('date') ?? ''}`,
        title,
        text: rest.replace(/(?<!\n)\n+-{3,}$/, '').replace(GRAPH_LINK, '$1'),
        anchors: ground(DECISIONS, text),
        date,
        status,
      };
    });
  return decisions.map(({ status, ...decision }) => {
    const namesIt = (other: string): boolean =>
      `${bareWords(other)} `.startsWith(`superseded by ${bareWords(decision.title)} `);
    return {
      ...decision,
      type: 'decision',
      status: /^(?:superseded|deprecated|rejected)/i.exec(status)?.[0].toLowerCase(),
      replaces: decisions.filter((other) => other.key !== decision.key && namesIt(other.status)).map(({ key }) => key),
    };
  });
}

function readEvents(log: string, skip: Skip): IncomingRecord[] {
  return log.split('\n').flatMap((line, index): IncomingRecord | [] => {
    const event = unpack(line);
    if (!isObject(event)) {
      if (line.trim()) skip(`${EVENTS}, line ${index + 1}`, 'not in the expected format');
      return [];
    }
    // Agents also append lines themselves, with keys of their own choosing.
    const text = textOf(event.message ?? event.decision ?? event.summary);
    const time = event.timestamp ?? event.date;
    return {
      key: `event:${textOf(time)}:${fingerprintOf({ title: '', body: text, facts: [] }).slice(0, 6)}`,
      type: matchType(textOf(event.kind), RECORD_TYPES) ?? (event.decision ? 'decision' : 'note'),
      text,
      date: dateOf(time),
      files: listOf(event.files),
      by: textOf(event.source) || undefined,
      status: textOf(event.status).toLowerCase() || undefined,
      facts: listOf(event.trace).map((trace) => `Trace: ${trace}`),
    };
  });
}

/** Settings that this project already has are kept. */
function planSettings(project: Project, path: string | undefined, skip: Skip): Plan {
  let config: unknown;
  try {
    config = path && readJson(path);
  } catch {
    skip('config.json', 'not in the expected format');
  }
  const ours = new Map(listSettings(project).map((setting) => [setting.key, setting]));
  const values: Record<string, number> = {};
  for (const [group, settings] of Object.entries(isObject(config) ? config : {})) {
    for (const [name, value] of isObject(settings) ? Object.entries(settings) : [['', settings] as const]) {
      const setting = ours.get(`${SETTING_GROUPS[group]}.${name}`);
      const shown = [group, name].filter(Boolean).join('.');
      if (value === null) continue;
      if (!setting || !Number.isSafeInteger(value) || Number(value) < 1)
        skip(shown, 'a setting that mixai has no use for');
      else if (!setting.isSet) values[setting.key] = Number(value);
      else if (setting.value !== value) skip(shown, 'a setting that this project has set otherwise');
    }
  }
  return planTeamSettingsFile(project, values);
}

export const readMex: Importer = async ({ project, path, skip }) => {
  const scaffold = findScaffold(project, path);
  const read: Read = memoize((file) => {
    const real = resolveInside(scaffold, file);
    if (!real) skip(file, 'a link that leaves the scaffold');
    return real && readSourceText(real);
  });
  const names = [...TOP_PAGES, ...pagesUnder(scaffold, 'context'), ...pagesUnder(scaffold, 'patterns')];
  const texts = names.map((name) => read(name) ?? '');
  const found = await resolveGroundings(project, texts);
  const ground: FindAnchors = (file, text) =>
    groundingsIn(text).flatMap((id) => {
      if (!found.get(id)?.length) skip(`${file}: ${id}`, 'a grounding whose symbol is not in the code');
      return found.get(id) ?? [];
    });
  const { files, plan } = readPages(project, names, read, ground, skip);
  return {
    from: [scaffold],
    records: [...readDecisions(read(DECISIONS) ?? '', ground, skip), ...readEvents(read(EVENTS) ?? '', skip)],
    files,
    plan: [...plan, ...planSettings(project, resolveInside(scaffold, 'config.json'), skip)],
  };
};
