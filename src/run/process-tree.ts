import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { findExecutable, type Host, listFolder, unlessFailed } from '../util/index.ts';

export interface ProcessEntry {
  id: number;
  parent: number;
  group: number;
  isStopped: boolean;
  /** The start time distinguishes the process from a later one with the same id. */
  started: string;
}

function linuxProcess(id: string): ProcessEntry[] {
  const stat = unlessFailed(() => readFileSync(`/proc/${id}/stat`, 'latin1'));
  // The program's name comes before these fields, and may hold spaces and brackets.
  const fields = stat?.slice(stat.lastIndexOf(')') + 2).split(' ');
  return fields ? entryOf([id, fields[1], fields[2], fields[0], fields[19]]) : [];
}

function entryOf([id, parent, group, state = '', started = '']: (string | undefined)[]): ProcessEntry[] {
  if (state.startsWith('Z')) return [];
  return [{ id: Number(id), parent: Number(parent), group: Number(group), isStopped: state.startsWith('T'), started }];
}

/** The processes that have not ended. Linux containers often have no `ps`, and Windows never has. */
export function listProcesses(host: Pick<Host, 'platform'>): ProcessEntry[] {
  if (host.platform === 'linux')
    return listFolder('/proc').flatMap(({ name }) => (/^\d+$/.test(name) ? linuxProcess(name) : []));
  const { stdout } = spawnSync('/bin/ps', ['-A', '-o', 'pid=,ppid=,pgid=,stat=,lstart='], { encoding: 'utf8' });
  return [...(stdout ?? '').matchAll(/(\d+) +(\d+) +(\d+) +(\S+) +(.*)/g)].flatMap((match) => entryOf(match.slice(1)));
}

/** The start of each process by its id. It is empty for one that has not been seen yet. */
export type KnownProcesses = [id: number, started: string][];

/**
 * An agent and all that it started. Agents give their commands new process groups, so a signal to the agent's group
 * alone would leave those running. A group that no member leads, such as mixai's own, is never signalled.
 */
export class ProcessTree {
  /** Members are remembered: once a parent has gone, its children can no longer be traced to it. */
  known: KnownProcesses;

  constructor(
    private readonly host: Host,
    root: number | KnownProcesses,
  ) {
    this.known = typeof root === 'number' ? [[root, '']] : root;
  }

  /** The members that are running now, each before its children. */
  members(): ProcessEntry[] {
    if (this.host.platform === 'win32') return [];
    const processes = listProcesses(this.host);
    const byId = new Map(processes.map((entry) => [entry.id, entry]));
    const known = this.known.filter(([id, started]) => !started || (byId.get(id)?.started ?? started) === started);
    // A process group keeps its leader's id even after the leader has ended.
    const leaders = known.filter(([id]) => !byId.has(id) && processes.some(({ group }) => group === id));
    const members = new Set([
      ...known.flatMap(([id]) => byId.get(id) ?? []),
      ...processes.filter(({ group }) => leaders.some(([id]) => id === group)),
    ]);
    for (const { id } of members)
      for (const other of processes) if (other.parent === id || other.group === id) members.add(other);
    this.known = [...[...members].map(({ id, started }): [number, string] => [id, started]), ...leaders];
    return [...members];
  }

  signal(signal: 'SIGTERM' | 'SIGKILL' | 'SIGCONT'): void {
    if (this.host.platform === 'win32') {
      this.killOnWindows();
      return;
    }
    const members = this.members();
    const ids = new Set(this.known.map(([id]) => id));
    for (const target of new Set(members.map(({ id, group }) => (ids.has(group) ? -group : id)))) kill(target, signal);
  }

  /** Windows has no graceful signal. This acts only once, since the id is soon given to another process. */
  private killOnWindows(): void {
    const [id] = this.known.splice(0)[0] ?? [];
    if (id === undefined) return;
    const taskkill = findExecutable(this.host, 'taskkill');
    const run = taskkill ? spawnSync(taskkill, ['/pid', String(id), '/t', '/f'], { windowsHide: true }) : undefined;
    if (run?.status !== 0) kill(id, 'SIGKILL');
  }
}

/** The process may have ended meanwhile. */
const kill = (id: number, signal: NodeJS.Signals): unknown => unlessFailed(() => process.kill(id, signal));
