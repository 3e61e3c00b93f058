export function Highlighted({ text, part }: { text: string; part: string }) {
  const at = part ? text.toLowerCase().indexOf(part.toLowerCase()) : -1;
  return (
    <span className="truncate font-mono text-xs">
      {at < 0 ? text : text.slice(0, at)}
      {at >= 0 && <mark>{text.slice(at, at + part.length)}</mark>}
      {at >= 0 && text.slice(at + part.length)}
    </span>
  );
}
