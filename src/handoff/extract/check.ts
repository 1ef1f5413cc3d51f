/** The last run of a test or build command. */
export interface Check {
  command: string;
  outcome: 'passed' | 'failed' | 'unknown';
  exitCode?: number;
  /** The lines of its output that tell what happened. */
  excerpt: string;
  /** True when files were edited after the command ran. */
  isOutdated: boolean;
  /** The sentence that said that its failure was there before, or is to be left. */
  excuse?: string;
  /** The reason why this result may not apply to the current code. */
  doubt?: 'unstarted' | 'rerun' | 'overtaken' | 'preexisting' | 'earlier';
}

/** True for a failure that nothing since has explained or put in doubt. */
export const isStandingFailure = ({ outcome, excuse, doubt }: Check): boolean =>
  outcome === 'failed' && !excuse && !doubt;
