export { DiffPage as default } from "@/components/diff/diff-page";

export const metadata = { title: "Diff" };
