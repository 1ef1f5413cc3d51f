import { hierarchy, treemap, treemapSquarify } from 'd3-hierarchy';
import type { Item, View } from '../model.ts';
import { plural } from './format.ts';

/** A folder or a file, or what is left of a folder when its largest parts have been drawn. */
export interface Area {
  path: string;
  name: string;
  kind: 'folder' | 'file' | 'rest';
  files: number;
  children: Area[];
  /** The items that are about this area, or about anything in it. */
  items: Set<Item>;
  /** The items that are about this area as a whole. */
  own: Item[];
}

export interface Box {
  x: number;
  y: number;
  width: number;
  height: number;
}

export const parentOf = (path: string): string => path.slice(0, Math.max(0, path.lastIndexOf('/')));

/** The path and each folder above it, ending with the root. */
export const pathsUpFrom = (path: string): string[] => (path ? [path, ...pathsUpFrom(parentOf(path))] : ['']);

/** Every area by its path. The root's path is empty. */
export function areasOf(tree: View['tree'], items: Item[]): Map<string, Area> {
  const areas = new Map<string, Area>();
  const areaAt = (path: string, kind: Area['kind']): Area => {
    const known = areas.get(path);
    if (known) return known;
    const name = path.slice(path.lastIndexOf('/') + 1);
    const area: Area = { path, name, kind, files: 0, children: [], items: new Set(), own: [] };
    areas.set(path, area);
    if (path) areaAt(parentOf(path), 'folder').children.push(area);
    return area;
  };
  areaAt('', 'folder');
  for (const [leaf, files] of tree) {
    const { path } = areaAt(leaf.replace(/\/$/, ''), leaf.endsWith('/') ? 'folder' : 'file');
    for (const above of pathsUpFrom(path)) areaAt(above, 'folder').files += files;
  }
  for (const item of items) {
    for (const place of item.places) {
      const around = pathsUpFrom(place).flatMap((path) => areas.get(path) ?? []);
      around[0]?.own.push(item);
      for (const area of around) area.items.add(item);
    }
  }
  return areas;
}

/** A folder that holds only another, as in `src/main/java`, is drawn as one. */
function shortened(area: Area): Area {
  const [child, second] = area.children;
  if (child?.kind !== 'folder' || second || child.files < area.files) return area;
  const own = [...new Set([...area.own, ...child.own])];
  return shortened({ ...child, name: `${area.name}/${child.name}`, items: area.items, own });
}

/** By files alone, a folder of fixtures would crowd out the few files that the records are about. */
const weightOf = ({ files, items }: Area): number => Math.sqrt(files) + 2.5 * items.size ** 0.75;

const MOST_TILES = 60;
const SMALLEST_TILE = 4200;
const PLAIN_FILES_DRAWN = 4;

function partsOf(folder: Area, room: number, isOutermost: boolean): Area[] {
  const isPlain = ({ kind, items }: Area): boolean => kind === 'file' && items.size === 0;
  const isAllPlain = isOutermost && folder.children.every(({ kind }) => kind === 'file');
  const hidesPlain = !isAllPlain && folder.children.filter(isPlain).length > PLAIN_FILES_DRAWN;
  const ranked = folder.children
    .filter((child) => !(hidesPlain && isPlain(child)))
    .sort((a, b) => Math.sign(b.items.size) - Math.sign(a.items.size) || weightOf(b) - weightOf(a));
  const drawn = ranked.length > room ? ranked.slice(0, room - 1) : ranked;
  const files = folder.files - drawn.reduce((sum, child) => sum + child.files, 0);
  const items = new Set(ranked.slice(drawn.length).flatMap((child) => [...child.items]));
  const name = plural(files, drawn.length > 0 ? 'other file' : 'file');
  const rest: Area = { ...folder, kind: 'rest', name, files, children: [], items, own: [] };
  return [...drawn.map(shortened).sort((a, b) => weightOf(b) - weightOf(a)), ...(files > 0 ? [rest] : [])];
}

/** Labels run sideways, so a layout is made in a box that is narrower by one of these, and then stretched. */
const STRETCHES = [2.2, 1.5, 3.2, 1, 6];

type Tiles = [Area, Box][];

function layOut(folder: Area, parts: Area[], { width, height }: Box, gap: number, stretch: number): Tiles {
  const least = (parts.reduce((sum, part) => sum + weightOf(part), 0) * SMALLEST_TILE) / (width * height);
  const root = hierarchy(folder, (area) => (area === folder ? parts : undefined));
  root.sum((area) => (area === folder ? 0 : Math.max(least, weightOf(area))));
  const layout = treemap<Area>().tile(treemapSquarify.ratio(1));
  return (layout.size([(width + gap) / stretch, height + gap])(root).children ?? []).map(({ data, x0, x1, y0, y1 }) => {
    const [x, y] = [Math.round(x0 * stretch), Math.round(y0)];
    return [data, { x, y, width: Math.round(x1 * stretch) - x - gap, height: Math.round(y1) - y - gap }];
  });
}

/** The result is 1 or more when every tile has room for its name. */
const legibilityOf = (tiles: Tiles): number =>
  Math.min(
    ...tiles.map(([{ name, items }, { width, height }]) => {
      const marks = height < 42 ? 15 * Math.min(2, items.size) : 0;
      return Math.min(width / (22 + 6.5 * Math.min(12, name.length) + marks), height / 26);
    }),
  );

/** Divides a box among as many parts of a folder as can be read in it. */
export function tilesOf(folder: Area, box: Box, gap: number, isOutermost: boolean): Tiles {
  const most = Math.min(MOST_TILES, Math.floor((box.width * box.height) / SMALLEST_TILE));
  for (let room = most; ; room--) {
    const parts = partsOf(folder, Math.max(1, room), isOutermost);
    const layouts = STRETCHES.map((stretch) => layOut(folder, parts, box, gap, stretch));
    const legible = layouts.find((tiles) => legibilityOf(tiles) >= 1);
    if (legible || room <= 1) return legible ?? layouts[0] ?? [];
    room = Math.min(room, parts.length);
  }
}
