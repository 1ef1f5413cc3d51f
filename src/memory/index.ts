export { anchorsFor } from './anchors/cite.ts';
export { checkRecords, driftLine, toCitedCode, withDrift } from './anchors/drift.ts';
export { findImpact, type Impact, renderImpact } from './anchors/impact.ts';
export { anchorPage, renderAnchoredPage } from './anchors/page.ts';
export { lostQuotes } from './anchors/quotes.ts';
export { recordsTouchedSince } from './anchors/touched.ts';
export { CacheFolder } from './catalog/cache-folder.ts';
export type { Catalog, Entry } from './catalog/catalog.ts';
export { askCatalog, type Collection, purgeSegments } from './catalog/collection.ts';
export { type Filters, filterBy } from './catalog/filters.ts';
export { INDEX_VERSION, type IndexedSource } from './catalog/segment.ts';
export { loadIndex, type Postings } from './catalog/text-index.ts';
export {
  type Compaction,
  compactMemory,
  compactNowAndThen,
  compactWhenDue,
  plannedDigests,
  renderCompaction,
} from './compact/compact.ts';
export { cachedConflicts } from './conflicts/cache.ts';
export { type Conflict, conflictBetween } from './conflicts/find.ts';
export { conflictLine } from './conflicts/marks.ts';
export { addObservations, createEntities, createRelations } from './graph/add.ts';
export { deleteEntities, deleteObservations, deleteRelations } from './graph/delete.ts';
export { addObservationsForAgent, createEntitiesForAgent, createRelationsForAgent } from './graph/hold.ts';
export { openNodes, readGraph, searchNodes } from './graph/read.ts';
export { entityNames } from './graph/snapshot.ts';
export type { Entity, Graph } from './graph/types.ts';
export { renderGraph, renderMermaid, viewGraph } from './graph/view.ts';
export {
  FINDINGS_INTRO,
  HANDOFF_SECTIONS,
  type HandoffSection,
  handoffSections,
  listItems,
} from './handoff-sections.ts';
export {
  changedFilesIn,
  handoffFile,
  handoffFolder,
  handoffSuffix,
  handoffsNewestFirst,
  isMergedHandoff,
  isOfThisBranch,
  latestHandoff,
  latestOfEachBranch,
  readHandoff,
  type StoredHandoff,
  wholeHandoff,
} from './handoffs.ts';
export { matchById, newId, slugify } from './ids.ts';
export { findMemoryBank } from './importers/memory-bank.ts';
export { IMPORT_SOURCES } from './importers/registry.ts';
export { renderImport } from './importers/render.ts';
export { importMemory } from './importers/run.ts';
export type { NewRecord } from './records/draft.ts';
export { editRecord } from './records/edit.ts';
export { cleanFiles, cleanLine, cleanText } from './records/fields.ts';
export { forgetRecords, planForgetting, undoForgetting } from './records/forget.ts';
export { deriveTitle, opensWithTitle } from './records/format.ts';
export { addToInbox, BY_USER, dropProposalsOf, INBOX_LIMIT, inboxSize } from './records/inbox.ts';
export { browseMemory, renderList } from './records/list.ts';
export { citedFiles, findMentions, tidyPath } from './records/mentions.ts';
export { proposeRecords, saveForAgent } from './records/propose.ts';
export { listRecords, type MemoryRecord, standingRecords } from './records/read.ts';
export { renderProposal, renderReview, reviewInbox, rewordProposal, wordsOf } from './records/review.ts';
export { type EnrichedRecord, saveRecord, saveRecords } from './records/save.ts';
export { renderSaved, renderSavedForAgent } from './records/saved.ts';
export { clipRecords, renderRecord, type ShownRecord, showRecords } from './records/show.ts';
export { saveStatements } from './records/statements.ts';
export { surveyMemory } from './records/survey.ts';
export { isDurable, isRetired, matchType, RECORD_TYPES } from './records/types.ts';
export { reindexMemory, renderReindexing } from './reindex.ts';
export { renderRetention, reportRetention } from './retention/report.ts';
export { withIndexRow } from './route/pattern-index.ts';
export { renderRoute, routeTask } from './route/route.ts';
export { appliesTo, findForbidden, keywordOf } from './rules/match.ts';
export { ruleLine } from './rules/rule.ts';
export { rulesOf, type StandingRule, standingRules } from './rules/standing.ts';
export { withCompounds } from './search/compounds.ts';
export { respell } from './search/fuzzy.ts';
export { type Hit, previewOf } from './search/hit.ts';
export { locatorOf } from './search/locate.ts';
export { parseQuery, type Query } from './search/query.ts';
export { recallForBrief, recallForWork } from './search/recall.ts';
export {
  DEFAULT_LIMIT,
  deliverSearch,
  renderSearch,
  type SearchRequest,
  type SearchResult,
  searchMemory,
} from './search/search.ts';
export { recordsSharingTerms } from './search/shared-terms.ts';
export { renderTimeline, timelineAround } from './search/timeline.ts';
export { topicTerms } from './search/tokenize.ts';
export { embeddingSettings, lacksModel } from './semantic/embedder.ts';
export { hubAddress, type SemanticSetup, setUpSemantic } from './semantic/install.ts';
export { ollamaAddress } from './semantic/ollama.ts';
export { embedAll, renderEmbedding } from './semantic/semantic.ts';
export { memoryStats, renderStats } from './stats.ts';
export { parseDocument, type Summary } from './store/document.ts';
export { splitText } from './store/passages.ts';
export { readMemoryFile, renderMemoryFile } from './store/read-file.ts';
export { type Source, shownPath, stampOf } from './store/scan.ts';
