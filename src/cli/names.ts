/** Short aliases, which help and hints prefer. */
const SHORT_NAMES = new Map([
  ['search', 'memory search'],
  ['remember', 'memory add'],
]);

/** The commands that plain `--help` shows, in the order in which a person needs them. */
export const EVERYDAY = ['setup', 'switch', 'relay', 'search', 'remember', 'check', 'share', 'review', 'view'];

export const fullName = (name: string): string => SHORT_NAMES.get(name) ?? name;

export const shortName = (name: string): string => [...SHORT_NAMES].find(([, full]) => full === name)?.[0] ?? name;
