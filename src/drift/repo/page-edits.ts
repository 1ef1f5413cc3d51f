import { type Commit, PLAIN_DIFF, parseCommit } from '../../git/index.ts';

export interface PageEdit {
  commit: Commit;
  path: string;
  created: boolean;
  /** Each line follows a newline and its `+` or `-`. */
  added: string;
  removed: string;
}

export const PATCH = ['--patch', '--unified=0', '--no-prefix', '--text', ...PLAIN_DIFF];

/** Reads the output of a log run with `PATCH`, oldest first. */
export function parseEdits(output: Buffer): PageEdit[] {
  // Without its zero bytes, the ASCII of a UTF-16 page can be read.
  const edits = `\n${output.toString().replaceAll('\0', '')}`
    .split('\n\x01')
    .slice(1)
    .flatMap((entry) => {
      const commit = parseCommit(entry.slice(0, entry.indexOf('\n')));
      return entry
        .split('\ndiff --git ')
        .slice(1)
        .map((patch) => {
          const bodyStart = patch.indexOf('\n@@');
          const header = patch.slice(0, Math.max(0, bodyStart));
          const body = patch.slice(bodyStart);
          const path = /^(?:\+\+\+|---) (?!\/dev\/null)([^\t\n]+)/m.exec(header)?.[1] ?? '';
          const linesWith = (pattern: RegExp): string => body.match(pattern)?.join('') ?? '';
          return {
            commit,
            path,
            created: header.includes('\nnew file'),
            added: linesWith(/\n\+.*/g),
            removed: linesWith(/\n-.*/g),
          };
        });
    });
  return edits.reverse();
}
