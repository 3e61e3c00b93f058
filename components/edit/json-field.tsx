export function JsonField({
  text,
  onChange,
  ...focus
}: {
  text: string;
  autoFocus?: boolean;
  onChange(text: string): void;
}) {
  return (
    <textarea
      {...focus}
      aria-label="Value as JSON"
      placeholder={'The value as JSON, such as 42, "text" or {"a": [1, 2]}'}
      required
      spellCheck={false}
      rows={10}
      value={text}
      onChange={(event) => onChange(event.target.value)}
      className="field w-full py-1.5 font-mono text-xs"
    />
  );
}
