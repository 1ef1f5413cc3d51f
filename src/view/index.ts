export { type WrittenView, writeView } from './view.ts';
