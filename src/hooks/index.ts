export { handleHook } from './handle.ts';
export { runHook } from './run.ts';
