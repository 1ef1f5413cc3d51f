export { type CheckOptions, checkDrift, runAlone, updateBaseline } from './check.ts';
export type { Claim, LibraryClaim, LinkClaim, NameClaim, PathClaim, ScriptClaim } from './claims/claim.ts';
export { type CountClaim, countsIn, type ListClaim, listsIn } from './claims/counts.ts';
export { mayBeFeature, versionsIn } from './claims/libraries.ts';
export {
  datesAFeature,
  mentionsOf,
  ownVersionsIn,
  quotedVersions,
  tellsOfRelease,
  versionsInCode,
} from './claims/mentions.ts';
export { isCompound, isEnvironmentVariable } from './claims/names.ts';
export { passagesOf } from './claims/passages.ts';
export { hasFileName, isGlob, isSourceFile } from './claims/path-text.ts';
export { LOCK_FILES } from './claims/runners.ts';
export { valueClaims } from './claims/values.ts';
export { at, atTopOf, type CheckContext, type Checker, type Finding } from './contract.ts';
export { blockAt, textAround } from './pages/blocks.ts';
export { breachesIn, newLines } from './pages/code.ts';
export { discoverPages } from './pages/discover.ts';
export type { Page } from './pages/page.ts';
export { folderOf, foldersUpFrom, isForeign, isUnder, joinPath, nameOf } from './paths.ts';
export { type AnchorFinding, judgeAnchors } from './repo/anchors.ts';
export { borrowedPages, isMadeByPage } from './repo/borrowed.ts';
export { findChangedNames } from './repo/changed-names.ts';
export { isTest, type SourceFile } from './repo/code-search.ts';
export {
  type Collection,
  countsByType,
  countsOf,
  ENUMERATES,
  entriesIn,
  isNamedFor,
  isSupport,
  memberKey,
  membersOf,
} from './repo/collections.ts';
export { DECLARING, declaredNames, formerPackages, packageHolder } from './repo/declared-packages.ts';
export { AGREEING, type Declaration, declarationsFor, isBinding } from './repo/declared-versions.ts';
export { findLapsed, whenClaimed } from './repo/lapsed.ts';
export { readingsOf, rewrite } from './repo/locate.ts';
export { findLostNames, type Suspect } from './repo/lost-names.ts';
export { findWrongManagers } from './repo/managers.ts';
export { type Manifest, type ManifestKind, manifestKind, parseManifest } from './repo/manifests/manifest.ts';
export { entriesOf, keysOf, textOf, valuesOf } from './repo/manifests/values.ts';
export { findMissingPaths, type MissingPath } from './repo/missing-paths.ts';
export { findMovedNames } from './repo/moved-names.ts';
export { extractions, narrations } from './repo/narration.ts';
export type { Question, Written } from './repo/past.ts';
export { byTree, countTrees, isPlainlyWrong, isProven, isWrongOnNewLine } from './repo/path-evidence.ts';
export type { Repo } from './repo/repo.ts';
export { manifestsFor, providersOf, runsFromPageScope } from './repo/scripts.ts';
export { type Snapshot, workingTree } from './repo/snapshot.ts';
export { findLostArguments } from './repo/subcommands.ts';
export type { Tree } from './repo/tree.ts';
export { findChangedValues } from './repo/values.ts';
export { type DriftReport, type Issue, summarize, worstFirst } from './report.ts';
export { renderGithub } from './reporters/github.ts';
export { renderMarkdown } from './reporters/markdown.ts';
export { renderSarif } from './reporters/sarif.ts';
export { footnotes, renderText } from './reporters/text.ts';
export { silencer } from './silence.ts';
export { agrees, isSameVersion, isToolchain, packageKey } from './versions.ts';
