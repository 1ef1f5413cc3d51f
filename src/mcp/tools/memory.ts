import { search, show, timeline } from '../../history/index.ts';
import {
  clipRecords,
  compactNowAndThen,
  type EnrichedRecord,
  readMemoryFile,
  renderMemoryFile,
  renderRecord,
  renderSavedForAgent,
  renderSearch,
  renderTimeline,
  type SearchResult,
  type ShownRecord,
  saveForAgent,
} from '../../memory/index.ts';
import { UserError } from '../../util/index.ts';
import { mentionSyncOnce } from '../../workspace/index.ts';
import { count, defineTool, lines, offset, text, texts } from '../tool.ts';

const MAX_HITS = 50;
/** A model waits for the answer, so a search reads new conversations only for this long. */
export const READING_SECONDS = 3;

const capped = (asked?: number): number | undefined => asked && Math.min(asked, MAX_HITS);

export const memorySearch = defineTool({
  name: 'memory_search',
  description:
    "Search this project's memory and past conversations before deciding or exploring. Read hits with memory_get.",
  effect: 'reads',
  input: {
    query: lines,
    phrasings: texts.optional().describe('The query in other words'),
    limit: count.optional(),
    type: text.optional().describe('A record type, or handoff, page, task'),
    file: text.optional().describe('A path'),
    since: text.optional().describe('A date, or 7d'),
    until: text.optional(),
    minImportance: count.optional(),
    maxTokens: count.optional(),
  },
  aliases: { category: 'type', queries: 'phrasings', phrasings: 'query' },
  async run({ limit, ...request }, { project, caller, host }): Promise<SearchResult> {
    const options = { caller, seconds: READING_SECONDS };
    const result = await search(project(), { ...request, limit: capped(limit) }, options);
    const offer = await mentionSyncOnce(project(), caller);
    if (offer) host.warn(offer);
    return result;
  },
  render: renderSearch,
});

export const memoryTimeline = defineTool({
  name: 'memory_timeline',
  description: 'List what was recorded around a search hit.',
  effect: 'reads',
  input: { id: text, before: offset.optional(), after: offset.optional() },
  aliases: { anchorId: 'id', depthBefore: 'before', depthAfter: 'after' },
  run: ({ id, before, after }, { project }) =>
    timeline(project(), id, { before: capped(before), after: capped(after) }),
  render: renderTimeline,
});

export const memoryGet = defineTool({
  name: 'memory_get',
  description: 'Read search hits in full.',
  effect: 'reads',
  input: { ids: texts },
  aliases: { id: 'ids', selector: 'ids' },
  async run({ ids }, { project }): Promise<{ records: ShownRecord[] }> {
    if (ids.length === 0 || ids.length > MAX_HITS) {
      throw new UserError(`${ids.length} ids were given.`, `Give from 1 to ${MAX_HITS}.`);
    }
    return { records: clipRecords(await show(project(), ids)) };
  },
  render: ({ records }) => records.map(renderRecord).join('\n\n---\n\n'),
});

export const memorySave = defineTool({
  name: 'memory_save',
  description: 'Save one lasting fact, with its reason, in git for every agent and teammate.',
  effect: 'adds',
  input: {
    text,
    type: text.optional().describe('decision, constraint, preference, gotcha, how-it-works, todo, note, etc.'),
    title: text.optional(),
    files: texts.optional().describe('path or path#symbol'),
    facts: texts.optional(),
    questions: texts.optional().describe('That it answers'),
    tags: texts.optional(),
    importance: count.optional().describe('1-10'),
    supersedes: texts.optional().describe('Ids'),
    applies: texts.optional().describe('Globs'),
    except: texts.optional(),
    forbid: texts.optional().describe('Literal code, or "import x"'),
  },
  aliases: { narrative: 'text', content: 'text', category: 'type', filesModified: 'files', concepts: 'tags' },
  async run(record, { project, caller }): Promise<EnrichedRecord> {
    const saved = await saveForAgent(project(), { ...record, by: caller });
    await compactNowAndThen(project());
    return saved;
  },
  render: renderSavedForAgent,
});

export const memoryReadFile = defineTool({
  name: 'memory_read_file',
  description: 'Read a file or folder of the memory. Start with ROUTER.md.',
  effect: 'reads',
  input: { file: text, offset: offset.optional() },
  aliases: { path: 'file' },
  run: ({ file, offset }, { project }) => readMemoryFile(project(), file, offset),
  render: renderMemoryFile,
});
