"use client";

import type { ReactNode } from "react";
import type { Outcome } from "@/lib/errors";
import { GridLocationContext, useGridLocationState } from "./grid-location";
import { GridFailure } from "./no-rows";
import { type Listing, Results } from "./results";
import { Toolbar } from "./toolbar";

interface GridProps {
  listing: Outcome<Listing>;
  keepsEarlierTries: boolean;
  /** At the end of the toolbar. */
  actions?: ReactNode;
  /** Between the toolbar and the rows. */
  children?: ReactNode;
}

export function Grid({ listing, keepsEarlierTries, actions, children }: GridProps) {
  const location = useGridLocationState();
  return (
    <GridLocationContext value={location}>
      <h1 className="sr-only">XComs</h1>
      <Toolbar keepsEarlierTries={keepsEarlierTries} actions={actions} />
      {children}
      <div
        aria-busy={location.pending}
        className="flex min-h-0 flex-1 flex-col transition-opacity aria-busy:opacity-50 aria-busy:delay-150"
      >
        {listing.ok ? <Results {...listing.value} /> : <GridFailure error={listing.error} />}
      </div>
    </GridLocationContext>
  );
}
