import Link from "next/link";
import type { Problem } from "@/lib/problem";
import { Empty } from "../ui/notice";

export function NoRun({ title, problem }: { title: string; problem: Problem }) {
  return (
    <Empty title={title} heading="h1">
      <p className="wrap-anywhere">{problem.message}</p>
      <Link href="/runs" className="link">
        Choose a run
      </Link>
    </Empty>
  );
}
