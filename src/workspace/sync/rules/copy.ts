import { posix } from 'node:path';
import { diskReader, instructionFileFor, loadedFiles, type RuleFolder } from '../../../agents/index.ts';
import { plainLines } from '../../../markdown/index.ts';
import { unique } from '../../../util/index.ts';
import type { AgentFiles, LoadedPath } from '../agent-files.ts';
import { type Copy, cannotCopy, type Item, type Reader } from '../item.ts';
import { type Move, relink } from '../links.ts';
import { placesIn } from '../packages.ts';
import { lostFields, tooLong } from '../prose.ts';
import { copyAsSkill } from '../skills.ts';
import { blockWrite, fileWrite } from '../targets.ts';
import { ruleCovers } from './compare.ts';
import { type Rule, renderBlock, renderRule } from './format.ts';

const IMPORT = /(?:^|\s)(@[\w./~-]{1,200}\.\w{1,4})(?=\s|$)/m;
const COPIED_RULE = /<!-- mixai:rule:[\s\S]*?<!-- \/mixai:rule:/g;

/** A rule with the name that its copies get, and the file that its paths start from. */
export type RuleSource = Pick<Move, 'from' | 'scope'> & {
  name: string;
  rule: Rule;
};

/** A copy that is too long would be cut off, so it tells its reader to read the source instead. */
const pointerTo = ({ from }: RuleSource): string => `Read \`${from}\` before you start, and follow it.`;
const POINTER_NOTE = 'it would not be loaded whole there, so the copy says to read the source.';
const POINTER_BYTES = 250;
/** The share of a limit that rules may fill. The rest is for layout and for mixai's own blocks. */
const USABLE_SHARE = 0.85;

/** Whether a rule fits in an instruction file, where the shortest go first. Sizes here ignore formatting. */
function hasRoom(loaders: Reader[], rule: Rule, peers: Item[]): boolean {
  const sizeOf = ({ meaning }: Item): number => Buffer.byteLength(meaning);
  const size = Buffer.byteLength(plainLines(rule.body));
  return loaders.every((reader) => {
    const limit = reader.layout.rules?.maxInstructionBytes;
    if (limit === undefined || size <= POINTER_BYTES) return true;
    const loaded = peers.filter(({ readers }) => readers.includes(reader));
    const added = peers.filter(
      (peer) => /always|files/.test(peer.rule?.activation ?? '') && !loaded.some((own) => ruleCovers(own, peer)),
    );
    const sizes = unique(added.map(({ meaning }) => meaning)).map((meaning) => Buffer.byteLength(meaning));
    // The file at the root shares its limit with one below it.
    const [atRoot = 0, below = 0] = [0, 1].map((globs) =>
      Math.max(0, ...loaded.filter((own) => own.rule?.globs.length === globs).map(sizeOf)),
    );
    const total = sizes.reduce((sum, each) => sum + POINTER_BYTES + (each <= size ? each : 0), atRoot + below);
    return total <= limit * USABLE_SHARE;
  });
}

export const rulePlaces = (agentFiles: AgentFiles, scope?: string): LoadedPath<RuleFolder>[] =>
  placesIn(agentFiles, scope, ({ layout }) => layout.rules?.folders);

export const hasRuleFolder = ({ layout }: Reader): boolean => Boolean(layout.rules?.folders.length);

export const canExpress = ({ layout }: Reader, { activation }: Rule): boolean =>
  layout.rules?.folders.some(({ activations }) => activations[activation]) ?? false;

const cachedReader =
  (agentFiles: AgentFiles) =>
  (path: string): string | undefined =>
    agentFiles.once(`text of ${path}`, () => diskReader(agentFiles.project)(path));

/** Who loads an instruction file, or would once it existed. */
export function instructionReaders(agentFiles: AgentFiles, path: string): Reader[] {
  const [read, real] = [cachedReader(agentFiles), agentFiles.realName(path)];
  // An import in a copy must not count, or two copies would each make the other redundant in turn.
  const withFile = (name: string): string | undefined =>
    read(name)?.replace(COPIED_RULE, '') ?? (name === real ? '' : undefined);
  const loads = ({ agent: { instructions }, layout, isUser }: Reader): boolean => {
    if (isUser || !instructions) return false;
    return layout.rules?.legacyFile === path || loadedFiles(agentFiles.project, instructions, withFile).has(real);
  };
  return agentFiles.once(`readers of ${path}`, () => agentFiles.readers.filter(loads));
}

function copyAsFile(agentFiles: AgentFiles, source: RuleSource, folder: RuleFolder, { agent }: Reader): Copy {
  const { name, rule } = source;
  const to = posix.join(folder.path, name + folder.extension);
  const body = relink(agentFiles, rule.body, { ...source, to, importsFromFile: agent.instructions?.expandsImports });
  const fits = !folder.maxChars || plainLines(body).length <= folder.maxChars * USABLE_SHARE;
  const text = renderRule({ ...rule, body: fits ? body : pointerTo(source) }, folder);
  return {
    ...fileWrite(agentFiles, to, text),
    readers: agentFiles.readersOf(rulePlaces(agentFiles), folder.path).filter((reader) => canExpress(reader, rule)),
    notes: fits ? tooLong(text, folder.maxChars) : [POINTER_NOTE],
  };
}

function copyAsBlock(agentFiles: AgentFiles, source: RuleSource, { agent, layout }: Reader): Copy {
  const { name, rule } = source;
  if (!agent.instructions) throw cannotCopy('it keeps nothing of this kind in a project.');
  const path = instructionFileFor(agent.instructions, cachedReader(agentFiles), []);
  const loaders = instructionReaders(agentFiles, path);
  const fits = hasRoom(loaders, rule, agentFiles.sourceRules);
  const body = fits ? relink(agentFiles, rule.body, { ...source, to: path }) : pointerTo(source);
  const targetWrite = blockWrite(agentFiles, path, name, renderBlock({ ...rule, body }));
  const isScoped = rule.activation === 'files';
  const scopeNote = isScoped
    ? [`no rule can be for some files only there, so this is always loaded from ${path}, with its scope in words.`]
    : [];
  const write = (): void => {
    targetWrite.write();
    const limit = layout.rules?.maxInstructionBytes ?? Number.POSITIVE_INFINITY;
    if ((agentFiles.draft.bytes(path)?.length ?? 0) > limit) {
      agentFiles.warnings.add(`${path} is longer than the ${limit} bytes that ${agent.name} loads. Shorten it.`);
    }
  };
  return {
    ...targetWrite,
    write,
    readers: loaders.filter((reader) => (fits && !isScoped) || !hasRuleFolder(reader)),
    notes: fits ? scopeNote : [POINTER_NOTE],
  };
}

function nearestCopy(agentFiles: AgentFiles, source: RuleSource, reader: Reader): Copy {
  const { name, rule } = source;
  const folders = reader.layout.rules?.folders ?? [];
  const folder = folders.find(({ path, hidesOthers }) => hidesOthers && agentFiles.exists(path)) ?? folders[0];
  if (folder?.activations[rule.activation]) return copyAsFile(agentFiles, source, folder, reader);
  if (rule.activation === 'always' || rule.activation === 'files') return copyAsBlock(agentFiles, source, reader);
  const bodyAt = (to: string): string => relink(agentFiles, rule.body, { ...source, to });
  const skill = { name, description: rule.description, bodyAt, isManual: rule.activation === 'manual' };
  const copy = copyAsSkill(agentFiles, reader, { ...skill, hasNearer: (other) => canExpress(other, rule) });
  return { ...copy, notes: ['no rule can be loaded on request there, so this is a skill.'] };
}

export function copyRule(agentFiles: AgentFiles, source: RuleSource, reader: Reader): Copy {
  const { rule } = source;
  const copy = nearestCopy(agentFiles, source, reader);
  const imported = !reader.agent.instructions?.expandsImports && IMPORT.exec(rule.body)?.[1];
  const importNote = imported ? [`${imported} may stay a mere mention there, without that file's text.`] : [];
  return { ...copy, notes: [...copy.notes, ...lostFields(rule.otherFields), ...importNote] };
}
