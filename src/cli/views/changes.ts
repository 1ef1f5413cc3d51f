import type { Change } from '../../edits/index.ts';
import { paint } from '../terminal.ts';

export function renderChanges(changes: Change[], isPlanned: boolean): string {
  return changes.map(({ path, action }) => `  ${paint('dim', isPlanned ? action : `${action}d`)}  ${path}`).join('\n');
}
