import { asObject, type Header } from '../../agents/index.ts';
import type { Editor } from './editor.ts';

const wasAdded = (path: string, [name]: Header): string => `${name} added to ${path}`;

/** `isFirstEntry` says that the file holds nothing of ours yet, so that a header in it is the user's. */
export function addHeader(editor: Editor, path: string, header: Header, isFirstEntry: boolean): void {
  const { draft } = editor;
  const [name, value] = header;
  const isMissing = draft.value(path, [name]) === undefined;
  // The server and the hooks can share a file, so the header may be there because the other added it.
  if (isFirstEntry && draft.text(path) !== undefined)
    editor.remember(wasAdded(path, header), editor.recall(wasAdded(path, header)) || isMissing);
  if (isMissing) draft.setMember(path, [name], value);
}

/** Call it when our last entry has gone. */
export function dropHeader(editor: Editor, path: string, header: Header): void {
  const isAllThatIsLeft = Object.keys(asObject(editor.draft.value(path, []))).length === 1;
  if (editor.recall(wasAdded(path, header)) ?? isAllThatIsLeft) editor.draft.removeMember(path, [header[0]]);
}
