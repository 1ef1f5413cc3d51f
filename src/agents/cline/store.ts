// Each session has a folder with a manifest, `ID.json`, and all of its messages, `ID.messages.json`.
import { join } from 'node:path';
import { type Host, listFolder, readText } from '../../util/index.ts';
import { asObjects, type Json, parseObject } from '../reading/json.ts';

export const clineHome = ({ env, home }: Host): string => env.CLINE_DIR || join(home, '.cline');

export const dataFolder = (host: Host): string => host.env.CLINE_DATA_DIR || join(clineHome(host), 'data');

export const sessionsFolder = (host: Host): string =>
  host.env.CLINE_SESSION_DATA_DIR || join(dataFolder(host), 'sessions');

export function transcriptFiles(host: Host): string[] {
  const folder = sessionsFolder(host);
  return listFolder(folder).flatMap((entry) =>
    entry.isDirectory() ? join(folder, entry.name, `${entry.name}.messages.json`) : [],
  );
}

/** The transcripts of a session's subagents and teammates lie beside its own. */
export const subagentFiles = (transcript: string): string[] =>
  listFolder(join(transcript, '..'))
    .map(({ name }) => join(transcript, '..', name))
    .filter((path) => path.endsWith('.messages.json') && path !== transcript);

export const manifestOf = (transcript: string): Json =>
  parseObject(readText(transcript.replace(/\.messages\.json$/, '.json')) ?? '') ?? {};

export function messagesIn(transcript: string): Json[] {
  const document = parseObject(readText(transcript) || '{}');
  if (!document) throw new Error('it is damaged: it is not a JSON object');
  return asObjects(document.messages);
}
