/** A name that gains or loses one of these says the opposite, or counts in another unit. */
const DECISIVE =
  /^(?:not?|non|never|skip|without|omit|disabled?|deny|denied|blocked|forbid(?:den)?|excluded?|hide|hidden|ignored?|(?:un|in|dis)(?:valid|active|safe|secure|authori[sz]ed|available|allow(?:ed)?|locked)|ms|millis(?:econds)?|s|secs?|seconds|mins?|minutes|hours|days|bytes|[kmg]i?b|cents|percent)$/;
const OPPOSITES =
  'min max, first last, start stop, start end, open close, open closed, before after, add remove, read write, get set, asc desc, up down, on off, in out, to from, encode decode, import export, public private, sync async, success failure, empty full, allow block'
    .split(', ')
    .map((pair) => pair.split(' '));

/** The words of an identifier, in lower case. */
export const wordsOfName = (name: string): string[] =>
  name.split(/[_-]|(?<=[a-z\d])(?=[A-Z])/).map((word) => word.toLowerCase());

/** True when what held of the old name may be false of the new one, as with `isEnabled` and `isDisabled`. */
export function mayChangeSense(oldName: string, newName: string): boolean {
  const [before, after] = [wordsOfName(oldName), wordsOfName(newName)];
  const [lost, gained] = [
    before.filter((word) => !after.includes(word)),
    after.filter((word) => !before.includes(word)),
  ];
  const areOpposed = (a: string, b: string): boolean =>
    OPPOSITES.some((pair) => pair.includes(a) && pair.includes(b)) ||
    ['un', 'in', 'de', 'dis'].some((prefix) => prefix + a === b || prefix + b === a);
  return (
    [...lost, ...gained].some((word) => DECISIVE.test(word)) || lost.some((a) => gained.some((b) => areOpposed(a, b)))
  );
}
