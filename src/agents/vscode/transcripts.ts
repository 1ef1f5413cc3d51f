import { basename, dirname } from 'node:path';
import type { Host } from '../../util/index.ts';
import type { Conversation, EmitEvent } from '../conversation.ts';
import { read as readChat } from './read.ts';
import { readRemote } from './remote.ts';

export { list } from './list.ts';
export { locations } from './store.ts';

export async function read(host: Host, conversation: Conversation, emit: EmitEvent): Promise<void> {
  const isRemote = basename(dirname(conversation.path)) === 'transcripts';
  return isRemote ? readRemote(host, conversation.path, emit) : readChat(host, conversation, emit);
}
