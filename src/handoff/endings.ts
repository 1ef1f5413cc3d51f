const ENDINGS = new Map([
  ['completed', 'finished its turn'],
  ['usage_limit', 'hit its usage limit'],
  ['interrupted', 'was interrupted'],
  ['error', 'stopped on an error'],
]);

/** A phrase for how an agent ended, to follow its name. A handwritten handoff may have no ending, or an unknown one. */
export const describeEnding = (endedBy = ''): string | undefined => ENDINGS.get(endedBy);
