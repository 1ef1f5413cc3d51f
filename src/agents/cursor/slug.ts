import { dirname } from 'node:path';
import { unique, unlessFailed } from '../../util/index.ts';
import { subfoldersOf } from '../reading/places.ts';

const MAX_DEPTH = 12;

/** A folder's name under `projects/`, without what differs between versions: case, and runs of dashes. */
export function slugOf(path: string): string {
  return path
    .normalize('NFC')
    .replace(/[^A-Za-z0-9]+/g, '-')
    .replace(/^-|-$/g, '')
    .toLowerCase();
}

const leadsTo = (slug: string, folder: string): boolean => `${slug}-`.startsWith(`${slugOf(folder)}-`);

const subfolders = (folder: string): string[] => unlessFailed(() => subfoldersOf(folder)) ?? [];

function descend(slug: string, folder: string, depth: number): string[] {
  if (!leadsTo(slug, folder) || depth > MAX_DEPTH) return [];
  if (slugOf(folder) === slug) return [folder];
  return subfolders(folder).flatMap((child) => descend(slug, child, depth + 1));
}

/** The folders in and beside `root` that a slug can stand for: `shop/api`, `shop-api` and `shop_api` share one. */
export function foldersWithSlug(root: string, slug: string): string[] {
  if (!leadsTo(slug, root)) return [];
  return unique([root, ...subfolders(dirname(root))]).flatMap((folder) => descend(slug, folder, 0));
}
