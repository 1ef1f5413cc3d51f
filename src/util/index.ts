export {
  dig,
  groupBy,
  isObject,
  lazy,
  memoize,
  only,
  pick,
  rememberRecent,
  sum,
  unique,
  uniqueBy,
} from './collections.ts';
export {
  asUserError,
  atPath,
  errorCode,
  errorMessage,
  isMissing,
  problemOf,
  UserError,
  unlessFailed,
  unlessRefused,
  unlessSkipped,
} from './errors.ts';
export { commandLineOf, findExecutable, fitsInArgument } from './executables.ts';
export {
  ANY_SIZE,
  appendLines,
  createFile,
  linkOrCopy,
  listFolder,
  makeFolder,
  OWNER_ONLY,
  OWNER_ONLY_FOLDER,
  readBytes,
  readRange,
  readText,
  replaceFile,
  sweepTemporaries,
  temporaryPathBeside,
} from './files.ts';
export { shortHash } from './hash.ts';
export { removeFile, renameFile } from './held.ts';
export { cacheFolder, type Host, type Place, processHost, stateFolder, withoutWarnings } from './host.ts';
export { DAY_MS, hasTooManyWildcards, MAX_INPUT_MEBIBYTES, MEBIBYTE, nestingProblem } from './limits.ts';
export { hasOwnerMark, isAbandoned, isOwn, ownerMark } from './owner.ts';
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
  bareWords,
  blankOut,
  bulletList,
  clip,
  clockTime,
  escapeRegExp,
  foldCase,
  joinLines,
  joinParagraphs,
  limitList,
  lineNumberAt,
  linesWithin,
  minuteOf,
  newlineOf,
  normalizeNewlines,
  oneLine,
  plural,
  replaceRanges,
  splitLists,
  stripControls,
} from './text.ts';
export {
  decodeText,
  decodeWhole,
  encodeAsSaved,
  isUnicode,
  NOT_ASCII,
  notUnicodeError,
  whenNeeded,
} from './unicode.ts';
