import {
  forceCollide,
  forceLink,
  forceManyBody,
  forceSimulation,
  forceX,
  forceY,
  type SimulationNodeDatum,
} from 'd3-force';
import { scaleLinear } from 'd3-scale';
import type { Graph } from '../model.ts';

type Relations = Graph['relations'];

export interface Point extends SimulationNodeDatum {
  name: string;
  x: number;
  y: number;
}

/** Maps each name to its related names. The best connected come first. */
export function neighboursIn({ entities, relations }: Graph): Map<string, string[]> {
  const neighbours = new Map(entities.map(({ name }): [string, string[]] => [name, []]));
  const add = (name: string, other: string): unknown =>
    neighbours.get(name)?.push(other) ?? neighbours.set(name, [other]);
  for (const { from, to } of relations) {
    add(from, to);
    add(to, from);
  }
  return new Map([...neighbours].sort(([, a], [, b]) => b.length - a.length));
}

/** As many names as there is room for, spreading out from `start`, and then from the best connected. */
export function namesAround(neighbours: Map<string, string[]>, start: string, room: number): string[] {
  if (neighbours.size <= room) return [...neighbours.keys()];
  const names = new Set<string>();
  for (const seed of [start, ...neighbours.keys()]) {
    if (names.size >= room) break;
    if (!neighbours.has(seed) || names.has(seed)) continue;
    names.add(seed);
    for (const name of names) for (const next of neighbours.get(name) ?? []) if (names.size < room) names.add(next);
  }
  return [...names];
}

/** The layout is deterministic: the same names in the same box always get the same positions. */
export function layOut(names: string[], relations: Relations, width: number, height: number): Map<string, Point> {
  const points = names.map((name): Point => ({ name, x: Number.NaN, y: Number.NaN }));
  const links = relations.map(({ from, to }) => ({ source: from, target: to }));
  const pull = 0.07;
  forceSimulation(points)
    .force(
      'links',
      forceLink<Point, (typeof links)[number]>(links)
        .id(({ name }) => name)
        .distance(110),
    )
    .force('charge', forceManyBody().strength(-600))
    .force('collide', forceCollide(52))
    .force('x', forceX().strength((pull * Math.min(width, height)) / Math.max(width, height)))
    .force('y', forceY().strength(pull))
    .stop()
    .tick(300);
  // The layout is wide, so it is transposed for a tall box.
  if (height > width) for (const point of points) [point.x, point.y] = [point.y, point.x];
  const fit = (axis: 'x' | 'y', size: number, margin: number): ((value: number) => number) => {
    const values = points.map((point) => point[axis]);
    const [low, high] = [Math.min(...values), Math.max(...values)];
    const reach = Math.min(size / 2 - margin, (high - low) * 0.9);
    return scaleLinear([low, high], [size / 2 - reach, size / 2 + reach]);
  };
  const [x, y] = [fit('x', width, 64), fit('y', height, 44)];
  return new Map(points.map((point) => [point.name, { ...point, x: x(point.x), y: y(point.y) }]));
}
