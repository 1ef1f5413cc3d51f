import { type FrontMatter, parseAgentFrontMatter } from '../../markdown/index.ts';
import { clip, oneLine, UserError } from '../../util/index.ts';

const MARKER = /^<!-- (\/?)mixai:(\S+) -->[ \t]*$/;
const EMPHASIS = /(?<![\w`/])([*_]{1,3})(?=[\p{L}\p{N}`])(.+?)(?<=\S)[*_]{1,3}(?![\w`/])/gu;

export function readProse(path: string, text: string): { data: FrontMatter; body: string } {
  const { data, body, problem } = parseAgentFrontMatter(text);
  if (problem)
    throw new UserError(`${path}:${problem.line}: ${problem.message}.`, 'It was left out until it is mended.');
  return { data, body };
}

/** A text without the blocks that mixai wrote in it, and those blocks by name. */
export function splitBlocks(text: string): { own: string; blocks: Map<string, string>; brokenMarker?: string } {
  const own: string[] = [];
  const blocks = new Map<string, string>();
  let open: { name: string; from: number } | undefined;
  let brokenMarker: string | undefined;
  for (const line of text.split('\n')) {
    const [, closes, name] = MARKER.exec(line) ?? [];
    if (name === undefined) own.push(line);
    else if (!closes && !open && !blocks.has(name)) open = { name, from: own.length };
    else if (closes && open?.name === name) {
      blocks.set(name, own.splice(open.from).join('\n').trim());
      open = undefined;
    } else brokenMarker ??= name;
  }
  return {
    own: own
      .join('\n')
      .replace(/^(?:[ \t]*\n)+/, '')
      .trimEnd(),
    blocks,
    brokenMarker: brokenMarker ?? open?.name,
  };
}

/** The fallback for a description that a format needs. It has no emphasis or escapes, which a formatter may change. */
export function firstLine(body: string): string {
  const line = oneLine(body.split('\n').find((each) => !each.startsWith('<!--') && /[\p{L}\p{N}]/u.test(each)) ?? '');
  const plain = line
    .slice(0, 500)
    .replace(EMPHASIS, '$2')
    .replace(/\\(?=[*_[<#])/g, '');
  return clip(plain.replace(/^[#*>+\s-]+/, ''), 120);
}

export function lostFields(fields: string[]): string[] {
  return fields.length > 0 ? [`${fields.map((field) => `"${field}"`).join(', ')} did not carry over.`] : [];
}

export function tooLong(text: string, maxChars = Number.POSITIVE_INFINITY): string[] {
  return text.length > maxChars ? [`it is longer than the ${maxChars} characters that are loaded. Split it.`] : [];
}

/** Text as a string of TOML that keeps its lines. */
export function tomlText(text: string): string {
  const lines = text.split('\n').map((line) => JSON.stringify(line).slice(1, -1));
  return `"""\n${lines.join('\n')}"""`;
}
