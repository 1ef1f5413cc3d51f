import { anchorsAt, CodeView, formatAnchor, languageOf } from '../../code/index.ts';
import { listSources } from '../../git/index.ts';
import type { Project } from '../../project/index.ts';
import { shortHash, unique } from '../../util/index.ts';

/** mex names a definition by its kind, and the start of the SHA-256 of `PATH:KIND:NAME`. */
const NODE_ID = /(?<=mex:\/\/|\bnode: {1,9}["']?)[a-z_]{3,20}:\w{1,64}/g;
const NAME = /[\p{L}_$][\p{L}\p{N}_$]*/gu;

export const groundingsIn = (text: string): string[] => unique(text.match(NODE_ID) ?? []);

/** The anchors for each grounding of these texts that today's code still has. An id cannot be reversed, so every name is tried. */
export async function resolveGroundings(project: Project, texts: string[]): Promise<Map<string, string[]>> {
  const words = texts.join('\n');
  const wanted = new Set(groundingsIn(words));
  const anchors = new Map<string, string[]>();
  const sources = wanted.size > 0 ? (await listSources(project)).filter((path) => languageOf(path, '')?.outline) : [];
  // A page mostly names the file too, which ends the search early.
  for (const path of unique([...sources.filter((one) => words.includes(one)), ...sources])) {
    if (wanted.size === 0) break;
    const view = new CodeView(project, { readOnly: true });
    const kinds = unique([...wanted].map((id) => id.slice(0, id.indexOf(':'))));
    for (const symbol of unique(view.read(path)?.match(NAME) ?? [])) {
      for (const id of kinds.map((kind) => `${kind}:${shortHash(`${path}:${kind}:${symbol}`, 32)}`)) {
        if (wanted.delete(id)) anchors.set(id, (await anchorsAt(view, { path, symbol })).map(formatAnchor));
      }
    }
  }
  return anchors;
}
