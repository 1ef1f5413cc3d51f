import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { findExecutable, type Host, listFolder } from '../util/index.ts';

interface ProcessEntry {
  id: number;
  parent: number;
  group: number;
}

function linuxProcess(id: string): ProcessEntry[] {
  try {
    const stat = readFileSync(`/proc/${id}/stat`, 'latin1');
    // The program's name comes before these fields, and may hold spaces and brackets.
    const [, parent, group] = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
    return [{ id: Number(id), parent: Number(parent), group: Number(group) }];
  } catch {
    return [];
  }
}

/** Linux containers often have no `ps`. */
function listProcesses(host: Host): ProcessEntry[] {
  if (host.platform === 'linux')
    return listFolder('/proc').flatMap(({ name }) => (/^\d+$/.test(name) ? linuxProcess(name) : []));
  const { stdout } = spawnSync('/bin/ps', ['-A', '-o', 'pid=,ppid=,pgid='], { encoding: 'utf8' });
  return [...(stdout ?? '').matchAll(/(\d+) +(\d+) +(\d+)/g)].map(([, id, parent, group]) => ({
    id: Number(id),
    parent: Number(parent),
    group: Number(group),
  }));
}

/**
 * An agent that leads a session of its own, and all that it started. Agents give their commands new process groups,
 * so a signal to the agent's group alone would leave those running.
 */
export class ProcessTree {
  private readonly groups: Set<number>;

  constructor(
    private readonly host: Host,
    private readonly leader: number,
  ) {
    this.groups = new Set([leader]);
  }

  /** Groups are remembered between signals: once a parent has gone, its children can no longer be traced to it. */
  signal(signal: 'SIGTERM' | 'SIGKILL'): void {
    if (this.host.platform === 'win32') {
      const taskkill = findExecutable(this.host, 'taskkill');
      if (taskkill) spawnSync(taskkill, ['/pid', String(this.leader), '/t', '/f'], { windowsHide: true });
      return;
    }
    const processes = listProcesses(this.host);
    const members = new Set(processes.filter(({ group }) => this.groups.has(group)));
    for (const member of members) {
      this.groups.add(member.group);
      for (const other of processes) if (other.parent === member.id) members.add(other);
    }
    for (const group of this.groups) {
      try {
        process.kill(-group, signal);
      } catch {
        this.groups.delete(group);
      }
    }
  }
}
