"use client";

import clsx from "clsx";
import { useMemo } from "react";
import { excerpt } from "@/lib/values/match";
import { textBlocks } from "@/lib/values/text";
import { LinkedText } from "./inline-value";

/** Each link is an element, and a long text can hold a million. */
const LINKED_BLOCKS = 10;

interface TextViewProps {
  text: string;
  label: string;
  links?: boolean;
  wrap?: boolean;
  /** Its first match is marked and scrolled to. */
  pattern?: RegExp | null;
}

const scrollTo = (mark: HTMLElement | null) => mark?.scrollIntoView({ block: "center" });

function FirstMatch({ text, pattern }: { text: string; pattern: RegExp }) {
  const { before, match, after } = excerpt(text, pattern, Infinity, Infinity) ?? {};
  return (
    <>
      {before}
      <mark ref={scrollTo}>{match}</mark>
      {after}
    </>
  );
}

/** Text of any length, with its line breaks. */
export function TextView({ text, label, links = false, wrap = true, pattern }: TextViewProps) {
  const blocks = useMemo(() => textBlocks(text), [text]);
  const found = useMemo(
    () => (pattern ? blocks.findIndex((block) => pattern.test(block)) : -1),
    [blocks, pattern],
  );
  return (
    <section
      // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
      tabIndex={0}
      aria-label={label}
      className={clsx(
        "min-h-0 flex-1 overflow-auto p-3 font-mono text-xs leading-5",
        wrap ? "whitespace-pre-wrap wrap-anywhere" : "whitespace-pre",
      )}
    >
      {blocks.map((block, at) => (
        <div
          // biome-ignore lint/suspicious/noArrayIndexKey: the blocks of one text never move
          key={at}
          className={clsx(
            at > 0 &&
              at !== found &&
              wrap &&
              "[contain-intrinsic-height:auto_3000px] [content-visibility:auto]",
          )}
        >
          {at === found && pattern ? (
            <FirstMatch text={block} pattern={pattern} />
          ) : links && at < LINKED_BLOCKS ? (
            <LinkedText text={block} />
          ) : (
            block
          )}
        </div>
      ))}
    </section>
  );
}
