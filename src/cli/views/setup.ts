import type { Change } from '../../edits/index.ts';
import { renderEmbedding, type SemanticSetup } from '../../memory/index.ts';
import type { RunResult } from '../../run/index.ts';
import { clip, joinLines, joinParagraphs, plural } from '../../util/index.ts';
import { paint } from '../terminal.ts';
import { renderChanges } from './changes.ts';
import { type IntegrationResult, renderIntegration } from './integration.ts';

export interface SetupResult {
  dryRun: boolean;
  mode: string;
  /** The agents that were chosen or found. */
  agents: string[];
  changes: Change[];
  /** A dry run gives no path. */
  learned: { type: string; title: string; path?: string }[];
  /** A dry run gives the edits to files other than the new pages. */
  diff?: string;
  run?: Pick<RunResult, 'agent' | 'outcome' | 'usage'>;
  /** Its own `dryRun` says that it was only offered. */
  integration?: IntegrationResult;
  semantic?: SemanticSetup;
  score?: number;
  /** The prompt that fills in what the pages still lack. */
  prompt?: string;
}

const LEARNED_SHOWN = 15;

function renderLearned(learned: SetupResult['learned']): string {
  const lines = learned.slice(0, LEARNED_SHOWN).map(({ type, title }) => `  ${clip(`${type}: ${title}`, 76)}`);
  return joinLines([...lines, learned.length > LEARNED_SHOWN && `  and ${learned.length - LEARNED_SHOWN} more`]);
}

export function renderSemantic({ installed, ...embedding }: SemanticSetup): string {
  return `${installed.model} is in ${installed.path}, for every project.\n${renderEmbedding(embedding)}`;
}

/** With `wasShown`, the user has just seen and confirmed the lists. */
export function renderSetup(result: SetupResult, drift?: string, wasShown = false): string {
  const { dryRun, changes, learned, diff, run, integration, prompt } = result;
  const list = (text: string): string => (wasShown ? '.' : `:\n${text}`);
  const records = `${dryRun ? 'Would put' : 'Put'} ${plural(learned.length, 'proposal')} from past conversations in your private inbox`;
  return joinParagraphs([
    changes.length > 0
      ? `${dryRun ? 'Would write' : 'Wrote'} ${plural(changes.length, 'file')}${list(renderChanges(changes, dryRun))}`
      : 'Set up already: no file needs a change.',
    learned.length > 0 && `${records}:\n${renderLearned(learned)}\nTo accept or reject them: mixai memory review`,
    diff,
    run &&
      (run.outcome === 'completed'
        ? `${run.agent} worked on the pages. Review them.`
        : `${run.agent} did not finish: ${run.outcome}.`),
    integration &&
      (integration.dryRun
        ? 'To make memory and handoffs automatic, run "mixai integrate".'
        : renderIntegration(integration)),
    result.semantic && renderSemantic(result.semantic),
    prompt &&
      `${paint('bold', 'The rest needs judgement. Run "mixai setup --fill", or give an agent this:')}\n\n${prompt}`,
    drift && `Checked the pages: ${drift}.`,
  ]);
}
