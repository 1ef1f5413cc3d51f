import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { basename } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { type AgentProcesses, type ProjectFolders, RELAY_VARIABLE } from '../agents/index.ts';
import { listProcesses, ProcessTree } from '../run/index.ts';
import { findExecutable, type Host, unlessFailed } from '../util/index.ts';

/** The waits for an agent to save and end its children, for all processes to end, and for killed ones to exit. */
const GRACE_MS = { agent: 900, all: 600, killed: 500 };
const GONE_POLL_MS = 50;
/** `lsof` is too slow to run at every poll. */
const LSOF_EVERY_MS = 5000;

/** Ends an agent and its children. At first only the agent is signalled, since its launcher forwards the signal. */
export async function endTree(tree: ProcessTree): Promise<void> {
  const waitFor = async (ms: number, id?: number): Promise<void> => {
    const deadline = performance.now() + ms;
    const isRunning = (): boolean => tree.members().some((member) => member.id === (id ?? member.id));
    while (isRunning() && performance.now() < deadline) await sleep(GONE_POLL_MS);
  };
  const [agent] = tree.members();
  if (agent) {
    // A stopped process would not see the signal.
    tree.signal('SIGCONT');
    unlessFailed(() => process.kill(agent.id, 'SIGTERM'));
    await waitFor(GRACE_MS.agent, agent.id);
    tree.signal('SIGTERM');
    await waitFor(GRACE_MS.all);
  }
  tree.signal('SIGKILL');
  await waitFor(GRACE_MS.killed);
}

/** Adds the processes whose parent ended before the relay saw them. They have inherited the agent's variable. */
export function addOrphans(host: Host, tree: ProcessTree, folder: string): void {
  if (host.platform === 'win32') return;
  const mark = `${RELAY_VARIABLE}=${folder}`;
  const listed = host.platform === 'linux' ? undefined : commandLines('-Eww');
  for (const { id, started } of listProcesses(host))
    if (listed ? `${listed.get(id)?.join(' ')} `.includes(` ${mark} `) : listOf(id, 'environ').includes(mark))
      tree.known.push([id, started]);
}

/** The words of each process's command line, by `ps`. With `-E` its environment follows them. */
function commandLines(...flags: string[]): Map<number, string[]> {
  const { stdout } = spawnSync('/bin/ps', ['-A', ...flags, '-o', 'pid=,args='], {
    encoding: 'utf8',
    maxBuffer: 1 << 28,
  });
  const lines = (stdout ?? '').split('\n').map((line) => line.trim().split(/ +/));
  return new Map(lines.map(([id, ...words]) => [Number(id), words]));
}

/** A list that Linux keeps of a process. It is empty if the process has ended, or is another user's. */
const listOf = (id: number, name: 'environ' | 'cmdline'): string[] =>
  unlessFailed(() => readFileSync(`/proc/${id}/${name}`, 'utf8').split('\0')) ?? [];

const linkOf = (id: number, name: string): string[] => unlessFailed(() => [readlinkSync(`/proc/${id}/${name}`)]) ?? [];

/** What `lsof` prints for these arguments, by process. */
function lsof(host: Host, args: string[]): Map<number, string[]> {
  const program = findExecutable(host, 'lsof') ?? '/usr/sbin/lsof';
  const { stdout } = spawnSync(program, ['-nPw', '-Fn', ...args], { encoding: 'utf8', timeout: LSOF_EVERY_MS });
  const blocks = (stdout ?? '').split(/^p/m).slice(1);
  return new Map(blocks.map((block) => [Number.parseInt(block, 10), block.match(/(?<=^n).*/gm) ?? []]));
}

/** The agent that the relay started, and its children. */
export class RunningAgent implements AgentProcesses {
  readonly tree: ProcessTree;
  ids: number[];
  private listed = { at: -Infinity, files: new Map<number, string[]>() };

  constructor(
    private readonly host: Host,
    private readonly id: number,
  ) {
    this.tree = new ProcessTree(host, id);
    this.ids = [id];
  }

  /** Looks for new children, and tells whether the agent itself is stopped. */
  refresh(): { isStopped: boolean } {
    const members = this.tree.members();
    if (members.length > 0) this.ids = members.map(({ id }) => id);
    return { isStopped: members.some(({ id, isStopped }) => id === this.id && isStopped) };
  }

  openFiles(pattern: RegExp): string[] {
    for (const id of this.ids) {
      const files = this.filesOf(id).filter((path) => pattern.test(path));
      if (files.length > 0) return files;
    }
    return [];
  }

  private filesOf(id: number): string[] {
    const { host } = this;
    if (host.platform === 'win32') return [];
    if (host.platform === 'linux')
      return unlessFailed(() => readdirSync(`/proc/${id}/fd`))?.flatMap((fd) => linkOf(id, `fd/${fd}`)) ?? [];
    if (performance.now() - this.listed.at > LSOF_EVERY_MS)
      this.listed = { at: performance.now(), files: lsof(host, ['-p', this.ids.join(',')]) };
    return this.listed.files.get(id) ?? [];
  }

  /** Whether the same program runs in the project a second time, outside this tree. Windows cannot tell. */
  runsElsewhere(names: string[], folders: ProjectFolders): boolean {
    const { host } = this;
    if (host.platform === 'win32') return false;
    this.refresh();
    // A script's name comes after its interpreter's.
    const isAgent = (words: string[]): boolean => words.slice(0, 2).some((word) => names.includes(basename(word)));
    const isOther = (id: number): boolean => !this.ids.includes(id) && id !== process.pid;
    if (host.platform === 'linux')
      return listProcesses(host)
        .filter(({ id }) => isOther(id) && isAgent(listOf(id, 'cmdline')))
        .some(({ id }) => linkOf(id, 'cwd').some(folders.contains));
    const rivals = [...commandLines()].flatMap(([id, words]) => (isOther(id) && isAgent(words) ? [id] : []));
    if (rivals.length === 0) return false;
    return [...lsof(host, ['-a', '-d', 'cwd', '-p', rivals.join(',')]).values()].flat().some(folders.contains);
  }
}
