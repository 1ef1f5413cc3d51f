/** The layout of the store that this release reads and writes. */
export const FORMAT_VERSION = 1;
