import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { MEBIBYTE, renderTemplate } from '../util/index.ts';
import type { View } from './model.ts';

/** The build puts the browser's files in dist/view/, and this code in dist/chunks/. */
const built = (name: string): string => readFileSync(new URL(`../view/${name}`, import.meta.url), 'utf8');

/** The default level takes three times as long, and saves only 5% more. */
const GZIP_LEVEL = 4;

const hashOf = (text: string): string => `'sha256-${createHash('sha256').update(text).digest('base64')}'`;

/** Neither form has a `<`, so no text can end the block. A small page stays plain, for grep and secret scanners. */
function encode(view: View): string {
  const json = JSON.stringify(view);
  return json.length > MEBIBYTE
    ? gzipSync(json, { level: GZIP_LEVEL }).toString('base64')
    : json.replaceAll('<', '\\u003c');
}

export function renderPage(view: View): string {
  const [script, style] = [built('page.js'), built('page.css')];
  const hashes = { scriptHash: hashOf(script), styleHash: hashOf(style) };
  return renderTemplate('view.html', { ...hashes, script, style, data: encode(view) });
}
