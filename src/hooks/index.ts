export { runHook } from './run.ts';
