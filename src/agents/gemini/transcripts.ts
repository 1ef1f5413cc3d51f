export { allowance } from './limits.ts';
export { list } from './list.ts';
export { read } from './read.ts';
export { locations } from './store.ts';
export { usage } from './usage.ts';

export const onlyAppends = true;
