import { join } from 'node:path';
import { dig, type Host, isObject, listFolder } from '../../util/index.ts';
import { branchNamed, type Conversation } from '../conversation.ts';
import { asNumber, asObject, asString, parseObject, stringOf } from '../reading/json.ts';
import { readLines } from '../reading/lines.ts';
import { codexHome } from './home.ts';

const ROLLOUT_NAME = /^rollout-.*\.jsonl(?:\.zst)?$/;

/** What the first line of a rollout file says. */
export interface Rollout {
  path: string;
  threadId: string;
  cwd: string;
  /** The branch that the thread was started on. */
  branch: Conversation['branch'];
  firstOrdinal: number;
  /** The thread that it is a fork of. */
  forkedFrom?: string;
  /** Only a subagent has this: the thread that started it, and where its own records begin. */
  subagent?: { parentId?: string; startOrdinal: number };
  /** The thread that a subagent was spawned by, which is all that older releases record. */
  spawnedBy?: string;
  /** After a rewind or fork, the earlier turns are another file's records below this ordinal. */
  base?: { id: string; endOrdinal: number };
}

export function locations(host: Host): string[] {
  return [join(codexHome(host), 'sessions'), join(codexHome(host), 'archived_sessions')];
}

/** Every project's rollouts: Codex files them by date alone. */
export function rolloutFiles(host: Host): string[] {
  const walk = (folder: string): string[] =>
    listFolder(folder).flatMap((entry) => {
      if (entry.isDirectory()) return walk(join(folder, entry.name));
      return ROLLOUT_NAME.test(entry.name) ? [join(folder, entry.name)] : [];
    });
  return locations(host).flatMap(walk);
}

/** The part of a file's name after the thread's id, which a rewind adds. */
export function segmentOf(path: string): string | undefined {
  return /_([^_/\\.]+)\.jsonl(?:\.zst)?$/.exec(path)?.[1];
}

/** Undefined for a file that Codex has created but not written yet. */
export function readRollout(path: string): Rollout | undefined {
  for (const line of readLines(path)) {
    if (!line.trim()) continue;
    const record = parseObject(line);
    const meta = asObject(record?.payload);
    const [threadId, cwd] = [asString(meta.id), asString(meta.cwd)];
    if (record?.type !== 'session_meta' || !threadId || !cwd)
      throw new Error('it is damaged: its first line is no session_meta record');
    const isSubagent = meta.thread_source === 'subagent' || (isObject(meta.source) && 'subagent' in meta.source);
    const base = asObject(meta.history_base);
    return {
      path,
      threadId,
      cwd,
      branch: branchNamed(asObject(meta.git).branch, record.timestamp),
      firstOrdinal: asNumber(record.ordinal) ?? 0,
      forkedFrom: asString(meta.forked_from_id),
      subagent: isSubagent
        ? { parentId: asString(meta.session_id), startOrdinal: asNumber(meta.subagent_history_start_ordinal) ?? 0 }
        : undefined,
      spawnedBy: asString(dig(meta, 'source', 'subagent', 'thread_spawn', 'parent_thread_id')),
      base: base.thread_id
        ? { id: stringOf(base.thread_id), endOrdinal: asNumber(base.end_ordinal_exclusive) ?? Infinity }
        : undefined,
    };
  }
  return undefined;
}
