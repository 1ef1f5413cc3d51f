import type { Entry } from '../catalog/catalog.ts';
import { byScore, type Match, type Prior } from '../search/match.ts';
import type { Vectors } from './vectors.ts';

/** What a point of BM25 adds to a similarity. Unlike a rank, BM25 is low when the best match has only a stray word. */
const WORD_WEIGHT = 0.036;
/** A text that is similar to all others is similar to most queries too, so this share of that is subtracted. */
const TYPICALITY_WEIGHT = 0.6;
// Every model's cosines are scaled so that its `minSimilarity` is RELATED.
const STRAY = 0.2;
const RELATED = 0.25;
const CLOSE = 0.35;
/** A passage without a vector is taken to be this similar when it has all of the query's words. */
const ASSUMED = 0.5;

function dot(a: ArrayLike<number>, b: ArrayLike<number>): number {
  let sum = 0;
  for (let index = 0; index < a.length; index++) sum += (a[index] as number) * (b[index] ?? 0);
  return sum;
}

const lengthOf = (vector: Int8Array): number => Math.sqrt(dot(vector, vector)) || 1;

interface Point {
  entry: Entry;
  passage: number;
  vector: Int8Array;
  length: number;
  /** Its mean cosine to all points, less that of the average point. */
  typicality: number;
}

export function pointsOf(entries: Entry[], vectors: Vectors): Point[] {
  const points = entries.flatMap((entry) =>
    vectors
      .of(entry)
      .map(({ passage, vector }) => ({ entry, passage, vector, length: lengthOf(vector), typicality: 0 })),
  );
  const centre = new Float64Array(points[0]?.vector.length ?? 0);
  for (const { vector, length } of points) {
    for (let at = 0; at < centre.length; at++) (centre[at] as number) += (vector[at] ?? 0) / length / points.length;
  }
  const average = dot(centre, centre);
  for (const point of points) point.typicality = dot(centre, point.vector) / point.length - average;
  return points;
}

/** One phrasing's matches by words and by meaning, as one ranking. */
export function blend(
  byWords: Match[],
  query: Int8Array,
  points: Point[],
  prior: Prior,
  minSimilarity: number,
): Match[] {
  const scale = (1 - RELATED) / (1 - minSimilarity || 1);
  const queryLength = lengthOf(query);
  const nearest = new Map<number, { point: Point; similarity: number }>();
  for (const point of points) {
    const similarity = RELATED + scale * (dot(query, point.vector) / queryLength / point.length - minSimilarity);
    const id = point.entry.firstPassage + point.passage;
    if (similarity > (nearest.get(id)?.similarity ?? -Infinity)) nearest.set(id, { point, similarity });
  }
  const matches = new Map(byWords.map((match) => [match.entry.firstPassage + match.passage, match]));
  for (const [id, { point, similarity }] of nearest) {
    if (similarity < RELATED || matches.has(id)) continue;
    matches.set(id, { entry: point.entry, passage: point.passage, score: 0, bm25: 0, coverage: 0, isWeak: true });
  }
  const blended = [...matches].flatMap(([id, match]): (Match & { isStray?: boolean }) | [] => {
    const { point, similarity = ASSUMED * Math.min(1, match.coverage) } = nearest.get(id) ?? {};
    const meaning = Math.max(0, similarity - TYPICALITY_WEIGHT * scale * (point?.typicality ?? 0));
    const weight = prior(match.entry.summary);
    // A decision's extra weight applies only to the word score, since it would swamp the small gaps in similarity.
    const score = Math.min(1, weight) * meaning + weight * WORD_WEIGHT * match.bm25;
    const isWeak = match.isWeak && similarity < CLOSE;
    return weight > 0 ? { ...match, score, isWeak, isStray: isWeak && point && similarity < STRAY } : [];
  });
  // Where nothing answers the query, a text that shares a word with it but no meaning is only noise.
  const isUnanswered = blended.every(({ isWeak }) => isWeak);
  return blended.filter(({ isStray }) => !(isUnanswered && isStray)).sort(byScore);
}
