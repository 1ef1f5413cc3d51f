import type { Checker } from '../src/drift/index.ts';
import { anchor } from './anchor.ts';
import { brokenLink } from './broken-link.ts';
import { command } from './command.ts';
import { conflict } from './conflict.ts';
import { count } from './count.ts';
import { crossFile } from './cross-file.ts';
import { dependency } from './dependency.ts';
import { edges } from './edges.ts';
import { indexSync } from './index-sync.ts';
import { loadBudget } from './load-budget.ts';
import { path } from './path.ts';
import { rule } from './rule.ts';
import { scriptCoverage } from './script-coverage.ts';
import { secret } from './secret.ts';
import { staleness } from './staleness.ts';
import { symbol } from './symbol.ts';
import { todoFixme } from './todo-fixme.ts';
import { toolConfigSync } from './tool-config-sync.ts';
import { value } from './value.ts';
import { wellFormed } from './well-formed.ts';

/** When two checkers report the same words, the one listed first wins. */
export const CHECKERS: Checker[] = [
  anchor,
  path,
  brokenLink,
  edges,
  indexSync,
  command,
  dependency,
  symbol,
  rule,
  conflict,
  value,
  count,
  crossFile,
  staleness,
  scriptCoverage,
  toolConfigSync,
  todoFixme,
  wellFormed,
  secret,
  loadBudget,
];
