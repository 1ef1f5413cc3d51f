// What the page is given. Node and the browser both read this file, so it imports nothing.

export interface Finding {
  checker: string;
  code: string;
  severity: 'error' | 'warning' | 'info';
  file: string;
  line: number;
  text: string;
  message: string;
  excerpt: string;
  fix?: string;
  fixable: boolean;
  /** The ids of the records that it is about. */
  records: string[];
}

export type Trouble = 'broken' | 'contradicted' | 'stale';

/** A record or a page. Its texts are markdown. */
export interface Item {
  /** A page's id is its path. */
  id: string;
  /** Missing for a file that is on this machine alone. */
  path?: string;
  type: string;
  title: string;
  body: string;
  /** The files and folders of the tree that it is about. */
  places: string[];
  troubles: Trouble[];
  date?: string;
}

export interface RecordItem extends Item {
  place: string;
  facts: string[];
  /** Each as `PATH` or `PATH#SYMBOL`, with the nearest part of the tree that exists. */
  code: { text: string; place?: string }[];
  tags: string[];
  by?: string;
  source?: string;
  conversation?: string;
  status?: string;
  isCurrent: boolean;
  supersedes: string[];
  supersededBy?: string;
  rule?: { applies: string[]; except: string[]; forbid: string[] };
  /** The ids of the records that contradict it. */
  rivals: string[];
  /** What became of the code that it cites, for a record that `check` does not read. */
  drift: string[];
}

export interface Handoff {
  id: string;
  /** The id of its shared copy, which masking may have changed. */
  sharedId?: string;
  title: string;
  body: string;
  date: string;
  by?: string;
  session?: string;
  branch?: string;
  commit?: string;

  /** What the agent did last, to follow its name. */
  ending?: string;
  hitLimit: boolean;
  resetsAt?: string;
  isFork: boolean;
  isPrivate: boolean;
}

export interface Branch {
  /** Empty for work on a detached HEAD, or without git. */
  name: string;
  isMerged: boolean;
}

export interface Task {
  id: string;
  title: string;
  status: string;
  goal: string;
  by?: string;
  branch?: string;
  updatedAt: string;
  currentStep?: string;
  nextSteps: string[];
  notes: string[];
  decisions: string[];
  isPrivate: boolean;
  timeline: { date: string; by?: string; text?: string; status?: string }[];
}

export interface Conversation {
  agent: string;
  id: string;
  title: string;
  updatedAt: string;
  branch?: string;
}

export interface Graph {
  entities: { name: string; entityType: string; observations: string[] }[];
  relations: { from: string; to: string; relationType: string }[];
}

export interface Health {
  score: number;
  passed: boolean;
  filesChecked: number;
  /** The counts include the findings that were left out. */
  counts: Record<Finding['severity'] | 'fixable', number>;
  findings: Finding[];
  notes: string[];
}

/** An amount is null when it is unknown. */
export interface Amount {
  key: string;
  tokens: number | null;
  cost: number | null;
  /** True when the cost lacks some calls. */
  isPartial: boolean;
}

export interface Allowance {
  agent: string;
  usedPercent?: number;
  limitedUntil?: string;
  limitIsEstimate?: boolean;
}

export interface Spend {
  total: Amount;
  calls: number;
  unpricedModels: string[];
  /** How many conversations have no token counts. */
  uncounted: number;
  /** Oldest first, each with its agents' shares. */
  days: { day: string; agents: Amount[] }[];
  agents: Amount[];
  models: Amount[];
  branches: Amount[];
  /** The date of the price list. */
  pricesOf: string;
  allowances: Allowance[];
}

/** Lists with dates have the newest first. */
export interface View {
  name: string;
  builtAt: string;
  isShared: boolean;
  branch?: string;
  commit?: string;
  /** Each agent's name, by its id. */
  agents: Record<string, string>;
  /** Each file with a count of 1. A path that ends in `/` stands for that many files of its folder. */
  tree: [path: string, files: number][];
  records: RecordItem[];
  pages: Item[];
  graph: Graph;
  handoffs: Handoff[];
  branches: Branch[];
  tasks: Task[];
  conversations: Conversation[];
  health: Health;
  inbox: RecordItem[];
  spend?: Spend;
  /** Sentences that say what the page had no room for. */
  leftOut: string[];
}
