import { CircleCheck, CircleMinus, CircleX } from "lucide-react";
import { requestContext } from "@/features/api/server";
import { findings } from "@/features/status/findings";

export const metadata = { title: "Status" };

const STATES = {
  ok: { Icon: CircleCheck, label: "Works", colour: "text-good" },
  off: { Icon: CircleMinus, label: "Off", colour: "text-muted" },
  failed: { Icon: CircleX, label: "Failed", colour: "text-bad" },
};

export const dynamic = "force-dynamic";

export default async function StatusPage() {
  return (
    <div className="mx-auto w-full max-w-3xl p-4 sm:p-8">
      <h1 className="text-lg font-semibold">Status</h1>
      <p className="mt-1 text-muted">
        What XCom Browser found just now. <code>xcom-browser check</code> prints the same.
      </p>
      <dl className="mt-4 divide-y rounded-lg border">
        {(await findings(requestContext())).map(({ subject, state, detail }) => {
          const { Icon, label, colour } = STATES[state];
          return (
            <div
              key={subject + detail}
              className="grid grid-cols-[6rem_1fr] gap-x-3 gap-y-1 p-3 sm:grid-cols-[6rem_5rem_1fr]"
            >
              <dt className="font-medium">{subject}</dt>
              <dd className={`flex gap-1.5 ${colour}`}>
                <Icon size={14} className="mt-0.5" /> {label}
              </dd>
              <dd className="col-span-2 wrap-anywhere sm:col-span-1">{detail}</dd>
            </div>
          );
        })}
      </dl>
    </div>
  );
}
