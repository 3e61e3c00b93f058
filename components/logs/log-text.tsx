import Anser from "anser";
import { type CSSProperties, Fragment } from "react";

/** Log text in its ANSI colours, with what was searched for marked. */
export function LogText({ text, find }: { text: string; find: string }) {
  if (!text.includes("\x1b")) return <Marked text={text} find={find} />;
  return Anser.ansiToJson(text, { remove_empty: true }).map((piece, index) => (
    // biome-ignore lint/suspicious/noArrayIndexKey: the pieces of one text never move
    <span key={index} style={styleOf(piece)}>
      <Marked text={piece.content} find={find} />
    </span>
  ));
}

function Marked({ text, find }: { text: string; find: string }) {
  if (!find) return text;
  return text.split(new RegExp(`(${RegExp.escape(find)})`, "i")).map((piece, index) => (
    // biome-ignore lint/suspicious/noArrayIndexKey: the pieces of one text never move
    <Fragment key={index}>{index % 2 ? <mark>{piece}</mark> : piece}</Fragment>
  ));
}

/** Colours are mixed with the text's own, which keeps a terminal's palette readable on light and dark. */
function styleOf({ fg, bg, decorations }: Anser.AnserJsonEntry): CSSProperties {
  return {
    color: fg ? `color-mix(in oklab, rgb(${fg}) 62%, currentColor)` : undefined,
    backgroundColor: bg ? `rgba(${bg}, 0.25)` : undefined,
    fontWeight: decorations.includes("bold") ? 600 : undefined,
    fontStyle: decorations.includes("italic") ? "italic" : undefined,
    textDecoration: decorations.includes("underline") ? "underline" : undefined,
  };
}
