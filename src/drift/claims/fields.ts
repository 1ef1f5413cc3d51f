import { parseAnchor } from '../../code/index.ts';
import { listField } from '../../markdown/index.ts';
import type { Page, PathClaim } from './claim.ts';

/** Longer values are skipped, because the patterns that read a path are slower than linear in its length. */
const MAX_FIELD_CHARS = 500;

/** The claims in front matter: a record's `files`, and a scaffold page's `edges`. */
export function readFields(page: Page, bodyStart: number): void {
  const frontMatter = page.text.slice(0, bodyStart);
  const claimsUnder = (key: string, values: string[]): PathClaim[] => {
    let position = Math.max(0, frontMatter.search(new RegExp(`^${key}:`, 'im')));
    return values.flatMap((text) => {
      const offset = frontMatter.indexOf(text, position);
      if (!text || text.length > MAX_FIELD_CHARS || offset < 0 || /^[a-z]+:\/\//.test(text)) return [];
      position = offset + text.length;
      const path = text.replaceAll('\\', '/').replace(/\/$/, '');
      return { page, offset, text, path, form: 'field', stance: 'asserted', folders: [] };
    });
  };
  if (page.kind === 'record') {
    const cited = listField(page.data, 'files').map((entry) => entry.split('#'));
    for (const file of claimsUnder(
      'files',
      cited.map(([path = '']) => path),
    )) {
      page.claims.paths.push(file);
      const symbol = /^#(?:[\w$]+\.)*([\w$]+)/.exec(frontMatter.slice(file.offset + file.text.length));
      if (!symbol?.[1]) continue;
      const offset = file.offset + file.text.length + symbol[0].length - symbol[1].length;
      page.claims.names.push({ page, offset, text: symbol[1], stance: 'asserted', inSample: false, file });
    }
  }
  const edges: unknown[] = Array.isArray(page.data.edges) ? page.data.edges : [];
  const targets = edges.map((edge) => (edge && typeof edge === 'object' && 'target' in edge ? edge.target : edge));
  page.claims.edges = claimsUnder(
    'edges',
    targets.flatMap((target) => (typeof target === 'string' ? target.replace(/#.*/, '') : [])),
  );
}

export function readAnchors(page: Page, bodyStart: number): void {
  const frontMatter = page.text.slice(0, bodyStart);
  let position = Math.max(0, frontMatter.search(/^anchors:/im));
  for (const written of listField(page.data, 'anchors')) {
    const anchor = parseAnchor(written);
    const text = anchor.hash ? written.slice(0, written.lastIndexOf('@')) : written;
    // YAML may have escaped the text, so that it is not found.
    const offset = Math.max(position, frontMatter.indexOf(written, position));
    position = offset;
    if (anchor.path) page.claims.anchors.push({ ...anchor, page, offset, text, stance: 'asserted' });
  }
}
