import type { Plan } from '../../edits/index.ts';
import type { Project } from '../../project/index.ts';
import type { Graph } from '../graph/types.ts';
import type { NewRecord } from '../records/draft.ts';

export interface IncomingRecord extends Omit<NewRecord, 'source' | 'supersedes'> {
  /** A stored key that identifies the record in its source. It is the same on every run and every machine. */
  key: string;
  /** The keys of the records that it supersedes. */
  replaces?: string[];
}

/** What a source holds for this project. */
export interface ImportContents {
  /** The files or folders that were read, as absolute paths. */
  from: string[];
  records?: IncomingRecord[];
  graph?: Graph;
  /** Whole files, by their path in the store. They are written as given, and one that exists is kept. */
  files?: { path: string; text: string }[];
  /** Edits that are made before anything is saved. */
  plan?: Plan;
  /** What was imported, but should be checked by a person. */
  cautions?: { reason: string; items: string[] }[];
}

/** Tells the user what was left out. `reason` follows a count, as in "3 × reason". */
export type Skip = (item: string, reason: string) => void;

export interface ImportRequest {
  project: Project;
  /** Absolute, and it exists. Without one, the importer looks in the source's usual places. */
  path?: string;
  /** The source's ids for this project, if the user gave any. */
  projectIds: string[];
  skip: Skip;
}

/** An importer only reads. Whatever it does not return, it passes to `skip`. */
export type Importer = (request: ImportRequest) => ImportContents | Promise<ImportContents>;
