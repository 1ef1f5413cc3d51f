import { oneLine, shortHash } from '../../util/index.ts';
import { languageOf } from '../languages.ts';
import type { SymbolKind } from '../outline/declaration.ts';

/** A reference to the code that a text depends on, written `PATH#SYMBOL@HASH`. */
export interface Anchor {
  path: string;
  /** A dotted name that includes the enclosing names. Without a symbol, only the file's location is tracked. */
  symbol?: string;
  /** The hash of the code as it was. Without one, a change goes unnoticed. */
  hash?: string;
}

export type AnchorStatus = 'moved' | 'changed' | 'gone';

/** How the code differs from what an anchor recorded. */
export interface Drift {
  /** The anchor, without its hash. */
  text: string;
  status: AnchorStatus;
  /** Where it moved to, written like `text`. */
  now?: string;
  /** The message is one plain sentence. */
  message: string;
}

/** A definition that can be anchored. */
export interface AnchoredSymbol {
  /** The definition's name, after the names that enclose it. */
  name: string;
  /** What its outline calls it, where that differs. */
  aliases: string[];
  /** True for a label or a re-export, which is never taken for a definition of the same name. */
  isSecondary: boolean;
  kind: SymbolKind;
  hash: string;
  /** The definition's length in tokens. */
  size: number;
  start: number;
  /** Where its body or value starts. */
  body: number;
  end: number;
}

const HASH_CHARS = 8;

export const anchorHash = (text: string): string => shortHash(text, HASH_CHARS);

/** A file's name can hold `#` and `@`, so only a name's or a hash's shape at the end counts. */
export function parseAnchor(written: string): Anchor {
  const hash = /@([\da-f]{8})$/i.exec(written)?.[1]?.toLowerCase();
  const place = hash ? written.slice(0, -HASH_CHARS - 1) : written;
  // After a source file's name, a slash is part of the symbol, as in a route or a test's title.
  const first = place.indexOf('#');
  const followsSource = first > 0 && languageOf(place.slice(0, first), '')?.outline;
  const mark = followsSource ? first : place.indexOf('#', place.lastIndexOf('/') + 2);
  const endsInExtension =
    mark > 0 && !place.slice(0, mark).split('/').at(-1)?.includes('.') && /\.\w{1,4}$/.test(place);
  const hasSymbol = mark > 0 && !endsInExtension;
  const path = (hasSymbol ? place.slice(0, mark) : place).replaceAll('\\', '/').replace(/^(?:\.\/)+|\/$/g, '');
  const symbol = hasSymbol ? place.slice(mark + 1) : '';
  // A fragment such as `#L12` names lines, and no symbol.
  return { path, symbol: /^(?:L\d+(?:-L?\d+)?)?$/.test(symbol) ? undefined : tidySymbol(symbol) || undefined, hash };
}

/** Gives a name one spelling, since people also write `Cart::total` and `total()`, and a title may hold any text. */
export function tidySymbol(written: string): string {
  return oneLine(written)
    .replace(/(?:\(\))+$/, '')
    .replace(/::|(?<=\w)#/g, '.')
    .replaceAll('\\', '/')
    .trim();
}

export function placeOf({ path, symbol }: Anchor): string {
  return symbol ? `${path}#${symbol}` : path;
}

export function formatAnchor(anchor: Anchor): string {
  return anchor.hash ? `${placeOf(anchor)}@${anchor.hash}` : placeOf(anchor);
}

export const bareName = (symbol: string): string => symbol.slice(symbol.lastIndexOf('.') + 1);
