import { hash } from 'node:crypto';

/** The start of a text's SHA-256, in hexadecimal. */
export const shortHash = (text: string, chars: number): string => hash('sha256', text).slice(0, chars);
