import type { CommandClass } from 'clipanion';

/** A module whose every export is a command. */
type CommandModule = Record<string, CommandClass>;

/** Commands by the words that select them. */
type Commands = Record<string, () => Promise<CommandModule>>;

/**
 * The commands by job, in the order in which help lists them. Only the matching module is loaded,
 * because start-up grows with every command that is registered.
 */
export const CATEGORIES: Record<string, Commands> = {
  'Hand work over': {
    switch: () => import('./commands/switch.ts'),
    relay: () => import('./commands/relay.ts'),
    fork: () => import('./commands/switch.ts'),
    export: () => import('./commands/export.ts'),
    share: () => import('./commands/share.ts'),
    run: () => import('./commands/run.ts'),
    brief: () => import('./commands/brief.ts'),
    status: () => import('./commands/status.ts'),
    sessions: () => import('./commands/sessions.ts'),
    handoffs: () => import('./commands/handoffs.ts'),
    continue: () => import('./commands/continue.ts'),
  },
  'Track tasks': {
    'task start': () => import('./commands/task/change.ts'),
    'task progress': () => import('./commands/task/change.ts'),
    'task update': () => import('./commands/task/change.ts'),
    'task done': () => import('./commands/task/change.ts'),
    'task show': () => import('./commands/task/browse.ts'),
    'task list': () => import('./commands/task/browse.ts'),
    'task delete': () => import('./commands/task/delete.ts'),
  },
  Remember: {
    view: () => import('./commands/view.ts'),
    'memory search': () => import('./commands/memory/search.ts'),
    'memory add': () => import('./commands/memory/add.ts'),
    'memory show': () => import('./commands/memory/show.ts'),
    impact: () => import('./commands/impact.ts'),
    'memory timeline': () => import('./commands/memory/timeline.ts'),
    'memory list': () => import('./commands/memory/list.ts'),
    'memory review': () => import('./commands/memory/review.ts'),
    'memory edit': () => import('./commands/memory/edit.ts'),
    'memory forget': () => import('./commands/memory/forget.ts'),
    'memory graph': () => import('./commands/memory/graph.ts'),
    route: () => import('./commands/route.ts'),
    log: () => import('./commands/events.ts'),
    timeline: () => import('./commands/events.ts'),
    'pattern add': () => import('./commands/pattern.ts'),
  },
  'Keep memory true': {
    check: () => import('./commands/check.ts'),
    review: () => import('./commands/review.ts'),
    anchor: () => import('./commands/anchor.ts'),
    'code outline': () => import('./commands/code.ts'),
    'code refs': () => import('./commands/code.ts'),
    sync: () => import('./commands/sync.ts'),
    heartbeat: () => import('./commands/heartbeat.ts'),
    watch: () => import('./commands/watch.ts'),
  },
  'Tidy and measure': {
    'memory retention': () => import('./commands/memory/retention.ts'),
    'memory compact': () => import('./commands/memory/compact.ts'),
    'memory reindex': () => import('./commands/memory/reindex.ts'),
    'memory stats': () => import('./commands/memory/stats.ts'),
    'memory savings': () => import('./commands/memory/savings.ts'),
    'memory spend': () => import('./commands/memory/spend.ts'),
  },
  'Set up': {
    setup: () => import('./commands/setup.ts'),
    integrate: () => import('./commands/integrate.ts'),
    'hooks install': () => import('./commands/integrate.ts'),
    'hooks uninstall': () => import('./commands/integrate.ts'),
    'hooks status': () => import('./commands/integrate.ts'),
    hook: () => import('./commands/hook.ts'),
    mcp: () => import('./commands/mcp.ts'),
    import: () => import('./commands/import.ts'),
    demo: () => import('./commands/demo.ts'),
    scan: () => import('./commands/scan.ts'),
    doctor: () => import('./commands/doctor.ts'),
    dashboard: () => import('./commands/dashboard.ts'),
    'workspace scan': () => import('./commands/workspace.ts'),
    'workspace sync': () => import('./commands/workspace.ts'),
    'workspace undo': () => import('./commands/workspace.ts'),
    'config get': () => import('./commands/config.ts'),
    'config set': () => import('./commands/config.ts'),
    'config unset': () => import('./commands/config.ts'),
    'config list': () => import('./commands/config.ts'),
    'config schema': () => import('./commands/config.ts'),
    uninstall: () => import('./commands/uninstall.ts'),
    completion: () => import('./commands/completion.ts'),
    telemetry: () => import('./commands/telemetry.ts'),
  },
};

export const COMMANDS: Commands = Object.assign({}, ...Object.values(CATEGORIES));
