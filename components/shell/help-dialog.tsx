import { Dialog } from "../ui/dialog";

const KEYS = [
  [["Ctrl", "K"], "Go to any DAG, run, task, key or page"],
  [["/"], "Search inside values"],
  [["f"], "Go to the filters"],
  [["j", "k"], "Next and previous row (or the arrows)"],
  [["Enter"], "Open the row"],
  [["Esc"], "Close the panel, or leave a field"],
  [["[", "]"], "Previous and next page"],
  [["r"], "Load the rows again"],
  [["?"], "This help"],
] as const;

export function HelpDialog({ onClose }: { onClose(): void }) {
  return (
    <Dialog title="Help" onClose={onClose}>
      <p>
        An <b>XCom</b> is a small value that one Airflow task leaves for another. What a task returns is
        stored under the key <code>return_value</code>; <code>xcom_push</code> stores a value under any key,
        and <code>xcom_pull</code> reads it. A mapped task pushes one value per <b>map index</b>.
      </p>
      <p className="mt-2">
        Click a DAG, run, task or key to filter by it. Click anywhere else in a row to see its value and its
        task's log.
      </p>
      <dl className="mt-4 grid grid-cols-[auto_1fr] gap-x-4 gap-y-1.5">
        {KEYS.map(([keys, meaning]) => (
          <div key={meaning} className="contents">
            <dt className="flex items-center gap-1">
              {keys.map((key) => (
                <kbd key={key}>{key}</kbd>
              ))}
            </dt>
            <dd>{meaning}</dd>
          </div>
        ))}
      </dl>
    </Dialog>
  );
}
