export function clip(text: string, limit: number): string {
  return text.length <= limit ? text : `${text.slice(0, limit).replace(/[\ud800-\udbff]$/, "")}…`;
}

/** The source of a regular expression that matches just this text. */
export const escapeRegExp = (text: string) => text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");

/** `task_2` before `task_10`, and `3.2` before `3.10`. */
export const naturalOrder = new Intl.Collator("en", { numeric: true }).compare;
