/** Masked text by name: a run's conf, or a task's rendered fields. */
export function Fields({ fields }: { fields: { name: string; text: string }[] }) {
  return (
    <dl className="grid grid-cols-[fit-content(40%)_1fr] gap-x-3 gap-y-1 font-mono text-xs wrap-anywhere">
      {fields.map(({ name, text }) => (
        <div key={name} className="contents">
          <dt className="text-muted">{name}</dt>
          <dd className="whitespace-pre-wrap">{text}</dd>
        </div>
      ))}
    </dl>
  );
}
