import { useLayoutEffect, useState } from 'preact/hooks';
import type { Item } from '../model.ts';
import { isRecord } from './data.ts';

/** `#/SCREEN/ID?show=FILTER` says all that is on the screen, so a link survives a reload. */
export interface Route {
  screen: string;
  id: string;
  show: string;
}

export function link(screen: string, id = '', show = ''): string {
  const path = encodeURIComponent(id.toWellFormed()).replaceAll('%2F', '/');
  return `#/${screen}${path && `/${path}`}${show && `?show=${show}`}`;
}

export const itemLink = (item: Item): string => link(isRecord(item) ? 'record' : 'pages', item.id);

export function decoded(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

function currentRoute(): Route {
  const [, screen = 'knowledge', id = '', show = ''] =
    /^#\/([a-z]+)\/?([^?]*)(?:\?show=(\w*))?/.exec(location.hash) ?? [];
  return { screen, id: decoded(id), show };
}

export function useRoute(): Route {
  const [route, setRoute] = useState(currentRoute);
  useLayoutEffect(() => {
    const follow = (): void => setRoute(currentRoute());
    addEventListener('hashchange', follow);

    return () => removeEventListener('hashchange', follow);
  }, []);
  return route;
}
