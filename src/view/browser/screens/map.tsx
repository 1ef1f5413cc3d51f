import type { VNode } from 'preact';
import type { Item } from '../../model.ts';
import { type Area, type Box, tilesOf } from '../areas.ts';
import { isRecord, KINDS, kindOf, TROUBLES } from '../data.ts';
import { count, plural } from '../format.ts';
import { Mark, Measured } from '../parts.tsx';
import { link } from '../route.ts';

const HEADER = 30;
const INSET = 5;
const MARK_PITCH = 15;
const MANY_PARTS = 6;

interface Drawing {
  selected: string;
  show: string;
  isShown(item: Item): boolean;
}

function rank(item: Item): number {
  const [trouble] = item.troubles;
  return trouble ? TROUBLES.indexOf(trouble) - TROUBLES.length : KINDS.indexOf(kindOf(item));
}

/** When not all items fit, those with troubles are drawn first, then each kind in proportion. */
function sample(items: Item[], room: number): Item[] {
  const ranked = items.toSorted((a, b) => rank(a) - rank(b));
  if (ranked.length <= room) return ranked;
  const size = Math.max(1, room - 3);
  const troubled = ranked.filter(({ troubles }) => troubles.length > 0).slice(0, size);
  const [rest, left] = [ranked.slice(troubled.length), size - troubled.length];
  return [
    ...troubled,
    ...Array.from({ length: left }, (_, at) => rest[Math.floor((at * rest.length) / left)] ?? []).flat(),
  ];
}

export function Marks({ items, room }: { items: Item[]; room: number }): VNode {
  const drawn = sample(items, room);
  return (
    <span class="marks">
      {drawn.map((item) => (
        <Mark key={item.id} item={item} />
      ))}
      {items.length > drawn.length && <small>+{count(items.length - drawn.length)}</small>}
    </span>
  );
}

function describe({ path, name, kind, files }: Area, items: Item[]): string {
  const troubles = TROUBLES.flatMap((trouble) => {
    const found = items.filter((item) => item.troubles.includes(trouble)).length;
    return found > 0 ? `${count(found)} ${trouble}` : [];
  });
  const size = kind === 'folder' ? [plural(files, 'file')] : [];
  return `${kind === 'rest' ? name : path}: ${[...size, plural(items.length, 'item'), ...troubles].join(', ')}`;
}

function Tile({ area, box, depth, drawing }: { area: Area; box: Box; depth: number; drawing: Drawing }): VNode {
  const { x, y, width, height } = box;
  const items = [...area.items].filter(drawing.isShown);
  const style = { left: `${x}px`, top: `${y}px`, width: `${width}px`, height: `${height}px` };
  const label = describe(area, items);
  const target = { href: link('knowledge', area.path, drawing.show), title: label, 'aria-label': label };
  const name = <span class="tile-name">{area.kind === 'folder' ? `${area.name}/` : area.name}</span>;
  const inner = { x: 0, y: 0, width: width - 2 * INSET, height: height - HEADER - INSET };
  const isOpen = area.kind === 'folder' && depth < 2 && inner.width > 120 && inner.height > 44;
  const parts = isOpen ? tilesOf(area, inner, 4, false) : [];
  const sizeOf = (isRest: boolean): number =>
    parts.reduce((sum, [part]) => sum + ((part.kind === 'rest') === isRest ? part.items.size : 0), 0);
  // A small tile is subdivided only if that shows where most of its items belong.
  const isTelling = sizeOf(false) >= sizeOf(true) || parts.length > MANY_PARTS;
  if (parts.some(([part]) => part.kind !== 'rest') && isTelling) {
    const own = [...new Set(area.own)].filter(drawing.isShown);
    return (
      <div class={`group depth-${depth}`} style={style}>
        <a {...target}>
          {name}
          <Marks items={own} room={Math.max(1, Math.floor((width - 40 - area.name.length * 8) / MARK_PITCH))} />
        </a>
        <div style={{ top: `${HEADER}px`, left: `${INSET}px` }}>
          {parts.map(([part, place]) => (
            <Tile key={part.kind + part.path} area={part} box={place} depth={depth + 1} drawing={drawing} />
          ))}
        </div>
      </div>
    );
  }
  const rows = Math.floor((height - 27) / MARK_PITCH);
  const room = rows > 0 ? rows * Math.floor((width - 16) / MARK_PITCH) : Math.floor(width / 3 / MARK_PITCH);
  // A page cites many files, and is seldom wrong about this one.
  const trouble = TROUBLES.find((one) => items.some((item) => isRecord(item) && item.troubles.includes(one)));
  const state = [items.length > 0 && 'known', trouble, rows < 1 && 'flat'].filter(Boolean).join(' ');
  const content = (
    <>
      {name}
      {items.length > 0 ? (
        <Marks items={items} room={Math.max(1, room)} />
      ) : (
        area.kind === 'folder' && rows > 0 && <small>{plural(area.files, 'file')}</small>
      )}
    </>
  );
  return area.kind === 'rest' && depth === 0 ? (
    <div class={`tile rest ${state}`} style={style} title={label}>
      {content}
    </div>
  ) : (
    <a class={`tile ${area.kind} ${state}`} style={style} aria-current={area.path === drawing.selected} {...target}>
      {content}
    </a>
  );
}

export const TreeMap = ({ folder, ...drawing }: Drawing & { folder: Area }): VNode => (
  <Measured class="map">
    {(width, height) =>
      tilesOf(folder, { x: 0, y: 0, width, height }, 6, true).map(([area, box]) => (
        <Tile key={area.kind + area.path} area={area} box={box} depth={0} drawing={drawing} />
      ))
    }
  </Measured>
);
