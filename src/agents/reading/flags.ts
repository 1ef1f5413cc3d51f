export const hasFlag = (args: string[], ...names: string[]): boolean =>
  args.some((arg) => names.some((name) => arg === name || arg.startsWith(`${name}=`)));

/** The value of each `--flag value` or `--flag=value`. */
export function flagValues(args: string[], ...names: string[]): string[] {
  return args.flatMap((arg, index) => {
    if (!hasFlag([arg], ...names)) return [];
    return arg.includes('=') ? arg.slice(arg.indexOf('=') + 1) : (args[index + 1] ?? []);
  });
}

/** The arguments without these flags, and without the value that follows one. */
export function withoutFlags(args: string[], ...names: string[]): string[] {
  return args.filter(
    (arg, index) => !hasFlag([arg], ...names) && (arg.startsWith('-') || !names.includes(args[index - 1] ?? '')),
  );
}
