import type { Change, Diff, Passage, Side } from "@/lib/diff/models";
import { formatCount, plural } from "@/lib/text/format";
import { Notice } from "../ui/notice";

/** Words, because a minus would read as part of a number. */
const SIDES = {
  before: { label: "was", look: "bg-bad-soft", colour: "text-bad" },
  after: { label: "now", look: "bg-good/10", colour: "text-good" },
};

export function SideLine({ when, text }: Pick<Side, "text"> & { when: keyof typeof SIDES }) {
  const { label, look, colour } = SIDES[when];
  return (
    <div className={`flex gap-2 rounded-sm px-2 py-0.5 font-mono ${look}`}>
      <span className={`w-7 shrink-0 font-sans select-none ${colour}`}>{label}</span>
      <span className="min-w-0 whitespace-pre-wrap wrap-anywhere">{text}</span>
    </div>
  );
}

function PassageLine({ line, parts }: Passage) {
  return (
    <div className="flex gap-2 px-2 py-0.5">
      <span className="shrink-0 text-muted select-none">line {line}</span>
      <span className="min-w-0 font-mono whitespace-pre-wrap wrap-anywhere">
        {parts.map(({ kind, text }, at) => {
          const Tag = kind === "added" ? "ins" : kind === "removed" ? "del" : "span";
          const { look = "", colour = "" } =
            { added: SIDES.after, removed: SIDES.before, same: undefined }[kind] ?? {};
          return (
            // biome-ignore lint/suspicious/noArrayIndexKey: the parts of one line never move
            <Tag key={at} className={`${look} ${colour}`}>
              {text}
            </Tag>
          );
        })}
      </span>
    </div>
  );
}

function ChangeItem({ kind, path, before, after, secret, passages, passageCount = 0 }: Change) {
  const retyped = before?.type && after?.type && before.type !== after.type;
  return (
    <li className="grid gap-x-3 gap-y-1 px-3 py-1.5 @2xl:grid-cols-[minmax(0,1fr)_minmax(0,2fr)]">
      <div className="flex flex-wrap content-start items-baseline gap-1.5">
        <span className="font-mono wrap-anywhere">value{path}</span>
        <span className="tag">{secret ? "secret changed" : kind}</span>
        {retyped && <span className="tag text-warn">{`${before.type} → ${after.type}`}</span>}
      </div>
      <div className="flex flex-col gap-0.5">
        {before && !passages && <SideLine when="before" text={before.text} />}
        {after && !passages && <SideLine when="after" text={after.text} />}
        {passages?.map((passage) => (
          <PassageLine key={passage.line} {...passage} />
        ))}
        {passages && passageCount > passages.length && (
          <p className="px-2 text-muted">And {formatCount(passageCount - passages.length)} more places.</p>
        )}
      </div>
    </li>
  );
}

function Changes({ label, changes }: { label: string; changes: Change[] }) {
  return (
    <ul aria-label={label} className="divide-y border-t text-xs empty:hidden">
      {changes.map((change, at) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: paths repeat, and the changes of one diff never move
        <ChangeItem key={at} {...change} />
      ))}
    </ul>
  );
}

export const countsInWords = (counts: Record<string, number>) =>
  Object.entries(counts)
    .filter(([, count]) => count > 0)
    .map(([kind, count]) => `${formatCount(count)} ${kind}`)
    .join(", ");

/** Changes at or below the `routine` paths are folded. */
export function ChangeList({
  diff: { changes, counts, notes },
  routine = [],
}: {
  diff: Diff;
  routine?: string[];
}) {
  const isRoutine = ({ path }: Change) => routine.some((start) => path.startsWith(start));
  const folded = changes.filter(isRoutine);
  const cut = counts.added + counts.removed + counts.changed > changes.length;
  return (
    <div className="@container">
      <p className="px-3 py-2 text-muted">
        {countsInWords(counts) || "The values are the same"}.
        {cut && ` The first ${changes.length} are shown.`}
      </p>
      {notes.map((note) => (
        <Notice key={note} className="mx-3 mb-2">
          {note}
        </Notice>
      ))}
      <Changes label="Differences" changes={changes.filter((change) => !isRoutine(change))} />
      {folded.length > 0 && (
        <details className="border-t">
          <summary className="px-3 py-1.5 text-muted">
            {plural(folded.length, "more difference")}, in fields that differ in every run
          </summary>
          <Changes label="Differences of every run" changes={folded} />
        </details>
      )}
    </div>
  );
}
