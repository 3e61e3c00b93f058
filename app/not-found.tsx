import { Empty } from "@/components/ui/notice";

export default function NotFound() {
  return (
    <Empty title="There is no such page" heading="h1">
      <a className="link" href="/">
        Go to the XComs
      </a>
    </Empty>
  );
}
