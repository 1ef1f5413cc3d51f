import * as z from 'zod';
import { FORMAT_VERSION } from './format.ts';

const count = (fallback: number, minimum: number, description: string): z.ZodDefault<z.ZodNumber> =>
  z.number().int().min(minimum).default(fallback).describe(description);

/** `config.json`: committed, so it may never name a program or an address. */
export const teamSettingsSchema = z.strictObject({
  $schema: z.string().optional(),
  format: count(FORMAT_VERSION, 1, 'The version of the layout of this folder.'),
  handoff: z
    .strictObject({
      maxTokens: count(4000, 500, 'The size that HANDOFF.md aims for.'),
      nativeMaxTokens: count(20_000, 1000, 'The most of a conversation that --native passes on.'),
      saveRecords: z.boolean().default(true).describe('Propose plainly stated decisions and rules in the inbox.'),
    })
    .prefault({}),
  check: z
    .strictObject({
      minScore: z.number().int().min(0).max(100).default(0).describe('A check fails below this score.'),
      exclude: z.array(z.string().min(1)).default([]).describe('Globs of pages that are checked only when named.'),
      checkers: z
        .record(
          z.string(),
          z.strictObject({
            severity: z.enum(['error', 'warning', 'info', 'off']).optional(),
            ignore: z.array(z.string().min(1)).optional(),
          }),
        )
        .default({})
        .describe('By checker: its severity, and globs of claims or pages to ignore.'),
      staleness: z
        .strictObject({
          warnDays: count(30, 1, 'A page this old is a warning.'),
          errorDays: count(90, 1, 'A page this old is an error, if a file that it cites has changed.'),
          warnCommits: count(50, 1, 'A page this many commits behind is a warning.'),
          errorCommits: count(
            200,
            1,
            'A page this many commits behind is an error, if a file that it cites has changed.',
          ),
        })
        .prefault({}),
    })
    .prefault({}),
  memory: z
    .strictObject({
      retentionDays: z
        .strictObject({
          low: count(30, 1, 'How long a note of importance 1 to 3 is kept.'),
          medium: count(90, 1, 'The same for importance 4 to 6.'),
          high: count(180, 1, 'The same for importance 7 and 8.'),
          critical: count(365, 1, 'The same for importance 9 and 10.'),
        })
        .prefault({}),
      immuneAfterAccesses: count(3, 1, 'A record that was read this often never expires.'),
      keepHandoffs: count(8, 1, 'The newest handoffs that compaction keeps whole.'),
      keepDigests: count(5, 0, 'The newest digests that stay out of the project digest.'),
      digestSize: count(40, 1, 'The most files that one digest stands for.'),
      projectDigestChars: count(12_000, 500, 'The budget of the project digest.'),
      compactAfter: count(10, 1, 'Compaction is due when it would roll up this many files.'),
      autoCompact: z.boolean().default(true).describe('Compact a private store by itself when that is due.'),
    })
    .prefault({}),
  routing: z
    .strictObject({
      order: z.array(z.string().min(1)).default([]).describe('The ids of the agents that a run tries first.'),
      timeoutSeconds: count(1800, 1, 'How long one agent may take over a run.'),
      cooldownMinutes: count(15, 0, 'How long a limit is taken to last when the agent gives no reset time.'),
    })
    .prefault({}),
  heartbeat: z
    .strictObject({
      staleDays: count(7, 1, 'A page older than this is stale.'),
      memoryCleanupDays: count(7, 1, 'How often the daily notes are to be cleaned up.'),
      dailyMemoryRetentionDays: count(14, 1, 'A daily note older than this is due to be folded in.'),
    })
    .prefault({}),
  watch: z.strictObject({ intervalMinutes: count(30, 1, 'The time between heartbeats.') }).prefault({}),
  hooks: z
    .strictObject({
      restore: z.boolean().default(true).describe('Give the brief to a conversation that starts or is compacted.'),
      recall: z
        .boolean()
        .default(true)
        .describe('Add the records that clearly bear on a prompt, or on a file at its first edit.'),
      recallMaxChars: count(1000, 400, 'The budget of the records added to one prompt or edit.'),
      checkpoint: z.boolean().default(true).describe('Keep a rolling checkpoint of each conversation.'),
      warnOfLimits: z.boolean().default(true).describe('Near or at a usage limit, say which agents are ready.'),
      warnAtPercent: count(90, 1, 'The share of an allowance from which a limit is near.'),
      capture: z.boolean().default(true).describe('Put decisions, fixes and findings in the inbox.'),
      cooldownSeconds: count(30, 0, 'How long after a capture the same file, command or statement is passed over.'),
    })
    .prefault({}),
  brief: z.strictObject({ maxChars: count(6000, 200, 'The budget of a brief.') }).prefault({}),
});

export type Settings = z.infer<typeof teamSettingsSchema>;
