// Each session has a folder with a manifest, `ID.json`, and all of its messages, `ID.messages.json`.
import { basename, dirname, join } from 'node:path';
import { type Host, readText } from '../../util/index.ts';
import { asObjects, type Json, parseObject, readObject } from '../reading/json.ts';
import { pathsIn, subfoldersOf } from '../reading/places.ts';

export const clineHome = ({ env, home }: Host): string => env.CLINE_DIR || join(home, '.cline');

export const dataFolder = (host: Host): string => host.env.CLINE_DATA_DIR || join(clineHome(host), 'data');

export const sessionsFolder = (host: Host): string =>
  host.env.CLINE_SESSION_DATA_DIR || join(dataFolder(host), 'sessions');

export function transcriptFiles(host: Host): string[] {
  return subfoldersOf(sessionsFolder(host)).map((folder) => join(folder, `${basename(folder)}.messages.json`));
}

/** The transcripts of a session's subagents and teammates lie beside its own. */
export const subagentFiles = (transcript: string): string[] =>
  pathsIn(dirname(transcript), /\.messages\.json$/).filter((path) => path !== transcript);

export const manifestOf = (transcript: string): Json =>
  readObject(transcript.replace(/\.messages\.json$/, '.json')) ?? {};

export function messagesIn(transcript: string): Json[] {
  const document = parseObject(readText(transcript) || '{}');
  if (!document) throw new Error('it is damaged: it is not a JSON object');
  return asObjects(document.messages);
}
