import type { LaunchRequest } from '../launch.ts';

export function isRun({ extraArgs }: LaunchRequest): boolean {
  return extraArgs[0] === 'run';
}

export function launch(request: LaunchRequest): string[] {
  const { prompt, resume, extraArgs } = request;
  const session = resume ? ['--session', resume.id] : [];
  // `run` has no --prompt, and its --file swallows whatever follows it.
  return isRun(request)
    ? ['run', prompt, ...session, ...extraArgs.slice(1)]
    : [...extraArgs, ...session, '--prompt', prompt];
}
