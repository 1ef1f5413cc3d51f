export { ERRAND_FLAG, runErrand } from './errands.ts';
export { runRelay } from './relay.ts';
export { canBeRelayed } from './roster.ts';
