/** How often each line occurs in a text, ignoring indentation, and the total length of the lines. */
interface LineCounts {
  counts: Map<string, number>;
  size: number;
}

export function countLines(text: string): LineCounts {
  const counts = new Map<string, number>();
  let size = 0;
  for (const whole of text.split('\n')) {
    const line = whole.trim();
    counts.set(line, (counts.get(line) ?? 0) + 1);
    size += line.length;
  }
  return { counts, size };
}

/** The share of the longer text's characters that are in lines common to both, from 0 to 1. */
export function similarity(a: string, b: string, linesOf = countLines): number {
  const [first, second] = [linesOf(a), linesOf(b)];
  const [small, large] = first.size < second.size ? [first, second] : [second, first];
  let common = 0;
  small.counts.forEach((count, line) => {
    common += line.length * Math.min(count, large.counts.get(line) ?? 0);
  });
  return common / Math.max(large.size, 1);
}
