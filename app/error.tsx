"use client";

import { Button } from "@/components/ui/button";
import { Empty } from "@/components/ui/notice";

export default function PageError() {
  return (
    <Empty title="This page could not be shown" heading="h1">
      <p>XCom Browser may have been stopped or upgraded. Its console has the details.</p>
      <Button onClick={() => location.reload()}>Reload</Button>
    </Empty>
  );
}
