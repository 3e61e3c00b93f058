"use client";

import type { ReactNode } from "react";
import { createContext, use } from "react";

/** The Airflow that this XCom Browser serves. */
interface Instance {
  name?: string;
  /** XComs can be counted without reading them. */
  counts: boolean;
}

const InstanceContext = createContext<Instance>({ counts: true });

export function InstanceProvider({ instance, children }: { instance: Instance; children: ReactNode }) {
  return <InstanceContext value={instance}>{children}</InstanceContext>;
}

export const useInstance = () => use(InstanceContext);
