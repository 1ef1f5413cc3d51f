import { join } from 'node:path';
import type { Host } from '../../util/index.ts';
import { appFolder } from '../reading/places.ts';

/** The app's data, the one in use first. It holds cookies and tokens too. */
export function dataFolders(host: Host): string[] {
  if (host.platform !== 'win32') return [appFolder(host, 'Claude')];
  const local = host.env.LOCALAPPDATA || join(host.home, 'AppData', 'Local');
  const packaged = join(local, 'Packages', 'Claude_pzs8sxrjxfjjc', 'LocalCache', 'Roaming', 'Claude');
  return [packaged, appFolder(host, 'Claude')];
}
