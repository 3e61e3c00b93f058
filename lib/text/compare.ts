/** For sorting by `<`: numbers by size, and text by code unit whatever the locale. */
export const compare = <T>(a: T, b: T) => (a < b ? -1 : a > b ? 1 : 0);
