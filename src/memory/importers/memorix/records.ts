import { isObject, unique } from '../../../util/index.ts';
import { matchType, RECORD_TYPES } from '../../records/types.ts';
import type { IncomingRecord } from '../importer.ts';
import { dateOf, listOf, type Row, textOf, typeOfKind, unpack } from '../rows.ts';

/** Ids count from 1 in each person's store, so the time keeps two people's imports apart. */
const keyOf = (kind: string, row: Row): string => `${kind}/${textOf(row.id)}/${textOf(row.createdAt)}`;

const labelled = (label: string, values: string[]): string[] =>
  values.length > 0 ? [`${label}: ${values.join(', ')}`] : [];

/** What is personal, or was captured and never reviewed, stays out of git. */
export function placeOf(row: Row): IncomingRecord['place'] {
  if (row.visibility === 'personal' || row.scope === 'user' || row.type === 'probe') return 'local';
  const admission = textOf(row.admissionState ?? row.state) || (row.sourceDetail === 'hook' ? 'candidate' : '');
  return admission === 'candidate' || admission === 'ephemeral' ? 'inbox' : 'shared';
}

export function fromObservation(row: Row): IncomingRecord {
  const given = textOf(row.type);
  const type = given === 'reasoning' ? 'decision' : matchType(given, RECORD_TYPES);
  const status = textOf(row.status);
  const progress = unpack(row.progress);
  const state = isObject(progress) ? listOf([progress.feature, progress.status, progress.completion]) : [];
  return {
    key: keyOf('observation', row),
    type,
    title: textOf(row.title),
    text: textOf(row.narrative),
    facts: [
      ...listOf(row.facts),
      ...labelled('Progress', state),
      ...labelled('Commits', unique([...listOf(row.commitHash), ...listOf(row.relatedCommits)])),
    ],
    files: listOf(row.filesModified),
    tags: [
      ...listOf([row.entityName, !type && given, status === 'resolved' && status]),
      ...listOf(row.relatedEntities),
      ...listOf(row.concepts),
    ],
    // Memorix leaves resolved and archived records out of its searches.
    status: status === 'resolved' || status === 'archived' ? 'archived' : undefined,
    date: dateOf(row.updatedAt) ?? dateOf(row.createdAt),
    place: placeOf(row),
  };
}

export function fromSession(row: Row): IncomingRecord {
  return {
    key: `session/${textOf(row.id)}/${textOf(row.startedAt)}`,
    type: 'what-changed',
    text: textOf(row.summary),
    tags: ['session'],
    by: textOf(row.agent),
    date: dateOf(row.endedAt) ?? dateOf(row.startedAt),
  };
}

export function fromSkill(row: Row): IncomingRecord {
  return {
    key: keyOf('skill', row),
    type: 'how-it-works',
    title: textOf(row.title),
    text: textOf(row.instruction),
    facts: [...labelled('When', listOf([row.trigger_desc ?? row.trigger])), ...listOf(row.facts)],
    // Memorix never lets a skill expire.
    tags: [...listOf(row.tags), 'pinned'],
    date: dateOf(row.updatedAt) ?? dateOf(row.createdAt),
  };
}

export function fromLongTerm(row: Row, _: number, all: Row[]): IncomingRecord {
  const state = textOf(row.state);
  return {
    key: keyOf('long-term', row),
    replaces: all.filter(({ supersededBy }) => supersededBy === row.id).map((old) => keyOf('long-term', old)),
    type: typeOfKind(row.kind),
    title: textOf(row.title),
    text: textOf(row.content),
    facts: [...labelled('When', listOf([row.applicability])), ...listOf(row.factsJson)],
    tags: [...listOf(row.tagsJson), 'pinned'],
    status: state === 'archived' || state === 'superseded' ? state : undefined,
    date: dateOf(row.updatedAt) ?? dateOf(row.createdAt),
    place: placeOf(row),
  };
}
