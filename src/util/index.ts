export { dig, groupBy, isObject, lazy, memoize, only, rememberRecent, unique } from './collections.ts';
export { asUserError, atPath, errorCode, errorMessage, isMissing, UserError, unlessRefused } from './errors.ts';
export { findExecutable } from './executables.ts';
export {
  appendLines,
  createFile,
  linkOrCopy,
  listFolder,
  makeFolder,
  OWNER_ONLY,
  OWNER_ONLY_FOLDER,
  readBytes,
  readText,
  replaceFile,
  sweepTemporaries,
  temporaryPathBeside,
} from './files.ts';
export { shortHash } from './hash.ts';
export type { Place } from './host.ts';
export { cacheFolder, type Host, processHost, stateFolder } from './host.ts';
export { DAY_MS, hasTooManyWildcards, MAX_INPUT_MEBIBYTES, MEBIBYTE, nestingProblem } from './limits.ts';
export { hasOwnerMark, type IdleLimits, isAbandoned, isOwn, ownerMark } from './owner.ts';
export {
  ancestors,
  confine,
  expandHome,
  isFolder,
  isInside,
  isSymbolicLink,
  linkOnTheWay,
  realPath,
  relativePath,
  resolveInside,
  toPosix,
} from './paths.ts';
export { type BuiltinSqlite, builtinSqlite, readDatabase, type SqlQuery, type SqlRow } from './sqlite.ts';
export { readTemplates, renderTemplate } from './templates.ts';
export {
  clip,
  clockTime,
  escapeRegExp,
  foldCase,
  linesWithin,
  minuteOf,
  newlineOf,
  normalizeNewlines,
  oneLine,
  plural,
  splitLists,
  stripControls,
} from './text.ts';
export { decodeText, decodeWhole, encodeAsSaved, isUnicode, notUnicodeError } from './unicode.ts';
