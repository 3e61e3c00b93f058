import { MASK } from "@/lib/secrets/mask";
import { display, plainText } from "@/lib/values/display";
import { excerpt } from "@/lib/values/match";
import { splitLinks } from "@/lib/values/text";
import { isContainer, numberText, type Value } from "@/lib/values/tree";

export const INLINE_LENGTH = 200;

function colourOf(value: Value): string {
  if (value === MASK || value === null || isContainer(value)) return "text-muted";
  if (typeof value === "string") return "text-good";
  return numberText(value) !== null || typeof value === "boolean" ? "text-accent" : "text-warn";
}

/** Text with its http(s) addresses as links. Nothing is fetched until one is clicked. */
export function LinkedText({ text, tabIndex }: { text: string; tabIndex?: number }) {
  return splitLinks(text).map((part, at) =>
    at % 2 === 0 || part.includes(MASK) || part.endsWith("…") ? (
      part
    ) : (
      // biome-ignore lint/suspicious/noArrayIndexKey: the parts of one text never move
      <a key={at} href={part} target="_blank" rel="noopener noreferrer" tabIndex={tabIndex} className="link">
        {part}
      </a>
    ),
  );
}

export function Marked({ text, pattern }: { text: string; pattern?: RegExp | null }) {
  const found = pattern && excerpt(text, pattern, 30, INLINE_LENGTH);
  if (!found) return text;
  return (
    <>
      {found.before}
      <mark>{found.match}</mark>
      {found.after}
    </>
  );
}

/** A value on one line, coloured by its type. A match of `pattern` is marked, however far into a string it is. */
export function InlineValue({ value, pattern }: { value: Value; pattern?: RegExp | null }) {
  const text = display(value, { limit: INLINE_LENGTH });
  const matches = !isContainer(value) && pattern?.test(plainText(value));
  const linkable = typeof value === "string" && !text.includes("\\");
  return (
    <span className={colourOf(value)}>
      {matches ? (
        <Marked
          text={pattern?.test(text) ? text : plainText(value).replaceAll("\n", " ")}
          pattern={pattern}
        />
      ) : linkable ? (
        <LinkedText text={text} tabIndex={-1} />
      ) : (
        text
      )}
    </span>
  );
}
