export interface LaunchRequest {
  prompt: string;
  /** An existing conversation of this agent to go on in, or to branch from. */
  resume?: { id: string; fork: boolean };
  /** What the user put after `--`. */
  extraArgs: string[];
}
