/** `task_2` before `task_10`, and `3.2` before `3.10`. */
export const naturalOrder = new Intl.Collator("en", { numeric: true }).compare;
