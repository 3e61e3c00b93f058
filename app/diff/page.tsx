export { DiffPage as default } from "@/components/history/diff-page";

export const metadata = { title: "Diff" };
