/** Text in which names stand between backticks. */
export function Sentence({ text }: { text: string }) {
  return text.split("`").map((part, at) =>
    at % 2 === 1 ? (
      // biome-ignore lint/suspicious/noArrayIndexKey: the parts of one text never move
      <code key={at} className="font-medium">
        {part}
      </code>
    ) : (
      part
    ),
  );
}
