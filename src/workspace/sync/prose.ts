import { type FrontMatter, parseAgentFrontMatter } from '../../markdown/index.ts';
import { clip, oneLine, UserError } from '../../util/index.ts';

const MARKER = /^[ \t]*<!-- (\/?)mixai:(\S+) -->[ \t]*$/;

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

/** Stands in for the description that a format needs, when the source has none. */
export const firstLine = (body: string): string =>
  clip(oneLine(/^(?!<!--).*[\p{L}\p{N}].*/mu.exec(body)?.[0] ?? '').replace(/^[#*>\s-]+/, ''), 120);

export function lostFields(fields: string[]): string[] {
  return fields.length > 0 ? [`${fields.map((field) => `"${field}"`).join(', ')} did not carry over.`] : [];
}

export function tooLong(text: string, maxChars = Number.POSITIVE_INFINITY): string[] {
  return text.length > maxChars ? [`it is longer than the ${maxChars} characters that are loaded. Split it.`] : [];
}
