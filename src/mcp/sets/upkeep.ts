import * as z from 'zod';
import { impact, renderImpactWithHistory } from '../../history/index.ts';
import {
  compactNowAndThen,
  type EnrichedRecord,
  renderRetention,
  renderSaved,
  reportRetention,
  saveForAgent,
} from '../../memory/index.ts';
import { redact } from '../../secrets/index.ts';
import {
  checkHeartbeat,
  EVENT_TYPES,
  logEvent,
  readTimeline,
  renderEvents,
  renderHeartbeat,
  type Timeline,
} from '../../upkeep/index.ts';
import { clip } from '../../util/index.ts';
import { count, defineTool, type ToolSet, text, texts } from '../tool.ts';
import { READING_SECONDS } from '../tools/memory.ts';

const DEFAULT_EVENTS = 30;
const EVENT_CHARS = 500;

const memoryLog = defineTool({
  name: 'memory_log',
  description: 'Log a decision, note, risk or todo as it happens. It becomes an ordinary record.',
  effect: 'adds',
  input: {
    text,
    type: z.enum(EVENT_TYPES).optional(),
    files: texts.optional(),
    source: text.optional().describe('Who or what it came from; you by default'),
    status: text.optional(),
    supersedes: texts.optional(),
  },
  aliases: { summary: 'text', message: 'text', kind: 'type' },
  async run(entry, { project, caller }): Promise<EnrichedRecord> {
    const saved = await logEvent(project(), { ...entry, source: entry.source ?? caller }, saveForAgent);
    await compactNowAndThen(project());
    return saved;
  },
  render: renderSaved,
});

const memoryEvents = defineTool({
  name: 'memory_events',
  description: 'List what was logged and saved, newest first. Read one whole with memory_get.',
  effect: 'reads',
  input: {
    type: texts.optional(),
    since: text.optional().describe('A date, or an age: 7d'),
    file: text.optional(),
    limit: count.optional(),
  },
  aliases: { kind: 'type' },
  async run({ limit = DEFAULT_EVENTS, ...filters }, { project }): Promise<Timeline> {
    const { events, total } = await readTimeline(project(), { ...filters, limit });
    return { events: events.map((event) => ({ ...event, text: clip(redact(event.text), EVENT_CHARS) })), total };
  },
  render: renderEvents,
});

const memoryRetention = defineTool({
  name: 'memory_retention',
  description: 'Show which records are active, stale or due for the archive.',
  effect: 'reads',
  input: { limit: count.optional() },
  run: (options, { project }) => reportRetention(project(), options),
  render: renderRetention,
});

const memoryImpact = defineTool({
  name: 'memory_impact',
  description: 'List the records, pages and conversations behind some code. Call it before you change that code.',
  effect: 'reads',
  input: { target: text.describe('A path, path:line, a symbol, or path#symbol'), limit: count.optional() },
  aliases: { path: 'target', file: 'target', symbol: 'target', query: 'target' },
  run: (request, { project }) => impact(project(), { ...request, seconds: READING_SECONDS }),
  render: renderImpactWithHistory,
});

const heartbeat = defineTool({
  name: 'heartbeat',
  description:
    'Check the health of memory, cheaply. Gives HEARTBEAT_OK, or the pages and notes that are due for attention.',
  effect: 'reads',
  input: {},
  run: (_, { project }) => checkHeartbeat(project()),
  render: renderHeartbeat,
});

export default {
  gist: 'Upkeep: memory_impact, memory_log, heartbeat.',
  guide:
    '- Before changing code: memory_impact. Log events with memory_log and list them with memory_events. Now and then: heartbeat, memory_retention.',
  tools: [memoryLog, memoryEvents, memoryRetention, memoryImpact, heartbeat],
} satisfies ToolSet;
