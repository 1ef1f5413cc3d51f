import type { Item, RecordItem, View } from '../model.ts';

async function decode(text: string): Promise<View> {
  if (text.startsWith('{')) return JSON.parse(text);
  const binary = atob(text);
  const bytes = new Uint8Array(binary.length);
  for (let index = 0; index < bytes.length; index++) bytes[index] = binary.charCodeAt(index);
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream('gzip'))).json();
}

export const view = await decode(document.getElementById('data')?.textContent ?? '');

export const recordsById = new Map(view.records.map((record) => [record.id, record]));

const itemsByPath = new Map<string | undefined, Item>([...view.records, ...view.pages].map((one) => [one.path, one]));

export const itemAt = (path: string): Item | undefined => itemsByPath.get(path);

export const isRecord = (item: Item): item is RecordItem => 'isCurrent' in item;

export const KINDS = ['decision', 'rule', 'gotcha', 'note', 'page'] as const;
export type Kind = (typeof KINDS)[number];

export const TROUBLES = ['broken', 'contradicted', 'stale'] as const;

/** Fourteen types of record are too many to tell apart on a map. */
export function kindOf(item: Item): Kind {
  if (!isRecord(item)) return 'page';
  if (item.rule || item.type === 'constraint' || item.type === 'preference') return 'rule';
  if (item.type === 'decision' || item.type === 'trade-off') return 'decision';
  return ['gotcha', 'risk', 'problem-solution'].includes(item.type) ? 'gotcha' : 'note';
}

export const agentName = (id = 'unknown'): string => (Object.hasOwn(view.agents, id) && view.agents[id]) || id;

const COLOURS = 8;

/** The class that gives an agent one colour on every screen. */
export function agentColour(id = ''): string {
  const index = Object.keys(view.agents).indexOf(id);
  return index < 0 ? 'hue-none' : hue(index);
}

export const hue = (index: number): string => `hue-${index % COLOURS}`;
