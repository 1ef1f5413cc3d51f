/** The last run of a test or build command. */
export interface Check {
  command: string;
  outcome: 'passed' | 'failed' | 'unknown';
  exitCode?: number;
  /** The lines of its output that tell what happened. */
  excerpt: string;
  /** Files were edited after it ran. */
  isOutdated: boolean;
  /** The sentence that said that its failure was there before, or is to be left. */
  excuse?: string;
  /** Why it may say nothing about the work as it stands. */
  doubt?: 'unstarted' | 'rerun' | 'overtaken' | 'preexisting' | 'earlier';
}

/** True for a failure that nothing since has explained or put in doubt. */
export const isStandingFailure = ({ outcome, excuse, doubt }: Check): boolean =>
  outcome === 'failed' && !excuse && !doubt;
