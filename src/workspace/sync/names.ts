import { posix } from 'node:path';
import { shortHash } from '../../util/index.ts';
import { type Copy, type Item, type Reader, targetId } from './item.ts';
import { covers, type Survey } from './survey.ts';

interface Planned {
  source: Item;
  copy: Copy;
}

/** The sources that have a copy's name already: in its place, or as a skill that the reader loads from elsewhere. */
function holdersOf({ sources, records }: Survey, { target }: Copy, reader: Reader, wanted: Planned[]): Item[] {
  const [folder, name] = [posix.dirname(target.path), posix.basename(target.path)];
  const isSkill = reader.layout.skills?.includes(folder);
  const ids = [target, records.of(target)?.source ?? target].map(targetId);
  const isNamesake = (item: Item): boolean =>
    item.kind === 'skill' && !item.scope && item.name === name && item.readers.includes(reader);
  return [
    ...sources.filter((item) => ids.includes(targetId(item.target)) || (isSkill && isNamesake(item))),
    ...wanted.flatMap(({ source, copy }) =>
      copy.target.path === target.path && copy.target.entry === target.entry ? source : [],
    ),
  ];
}

/**
 * A copy under a name of its own, where two things would otherwise get one: `a/b` and `a-b`, or a command and a skill.
 * What two agents keep under one name is a conflict instead, and is left to the user.
 */
export function distinctCopy(found: Survey, source: Item, reader: Reader, wanted: Planned[]): Copy {
  const isRival = (item: Item): boolean =>
    item.kind === source.kind && item.name.toLowerCase() === source.name.toLowerCase() && item.place !== source.place;
  const isOther = (item: Item): boolean => item !== source && !isRival(item) && !covers(source, item);
  const copy = source.copyFor(reader);
  const others = holdersOf(found, copy, reader, wanted).filter(isOther);
  if (others.length === 0) return copy;
  const byKind = others.every(({ kind }) => kind !== source.kind) && source.copyFor(reader, source.kind);
  if (byKind && !holdersOf(found, byKind, reader, wanted).some(isOther)) return byKind;
  return source.copyFor(reader, shortHash(targetId(source.target), 6));
}
