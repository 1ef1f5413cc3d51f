// This is a module of its own so that the catalog is loaded only where there are records.
export { standingRecords } from '../../memory/index.ts';
