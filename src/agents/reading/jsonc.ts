import { parse } from 'jsonc-parser';
import { nestingProblem } from '../../util/index.ts';
import { asObject, type Json } from './json.ts';

/** Parses as much as possible of a settings file, which may have comments or mistakes. */
export function parseSettings(text: string | undefined): Json {
  return asObject(text && !nestingProblem(text) && parse(text));
}
