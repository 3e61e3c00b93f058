import { plainText } from "./display";
import { isAtom, isUnread, numberText, type Value } from "./tree";
import { type Layout, type Spelling, write } from "./write";

const JSON_NUMBER = /^-?(0|[1-9]\d*)(\.\d+)?([eE][+-]?\d+)?$/;

const JSON_SPELLING: Spelling = {
  leaf: (value) => {
    if (!isAtom(value)) return JSON.stringify(value);
    return JSON_NUMBER.test(numberText(value) ?? "") ? value.text : JSON.stringify(value.text);
  },
  brackets: (container) => {
    if (isUnread(container)) return ['"DataFrame(unreadable)', '"'];
    return container.kind === "mapping" ? ["{", "}"] : ["[", "]"];
  },
  key: (key) => `${JSON.stringify(plainText(key))}: `,
};

/**
 * JSON that any parser takes, with every digit. Tuples and sets become arrays and DataFrames lists of records.
 * What else JSON lacks, such as a datetime or NaN, becomes a string.
 */
export function jsonText(value: Value, layout?: Layout): string {
  return write(value, JSON_SPELLING, layout);
}
