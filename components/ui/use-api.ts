"use client";

import { type QueryKey, type UseQueryOptions, useQuery, useQueryClient } from "@tanstack/react-query";
import { useCallback, useRef } from "react";
import type { ApiAnswer, ApiParams, ApiPath } from "@/features/api/registry";
/** All that the browser asks of the server goes through here, and is held by TanStack Query. */
import { AppError, isAppError } from "@/lib/errors";
import type { Problem } from "@/lib/problem";
import { apiUrl } from "@/lib/url";

/** An answer that is slow to give is asked for less often, so that watching never keeps the database busy. */
const REST = { factor: 10, mostMs: 30_000 };

const unreachable = () =>
  new AppError("unreachable", "XCom Browser did not answer. Check that it is still running, then try again.");

/** A network's or a parser's own error would say nothing to a user. */
export const explained = (error: unknown) => Promise.reject(isAppError(error) ? error : unreachable());

export async function fetchOk(url: string, signal?: AbortSignal): Promise<Response> {
  const response = await fetch(url, { signal }).catch(explained);
  if (response.ok) return response;
  const { error }: { error?: Problem } = await response.json().catch(explained);
  throw error ? new AppError(error.code, error.message, response.status, error.parameter) : unreachable();
}

export async function fetchApi<Path extends ApiPath>(
  path: Path,
  params: ApiParams<Path>,
  signal?: AbortSignal,
): Promise<ApiAnswer<Path>> {
  return (await fetchOk(apiUrl(path, params), signal)).json().catch(explained);
}

/** The path comes first, so that all answers of one request can be renewed together. */
export const keyOf = (url: string): QueryKey => url.split("?");

interface Options<T> extends Pick<UseQueryOptions<T, Problem>, "placeholderData" | "staleTime"> {
  /** Asks again after this long, while the page is in view. Null stops asking. */
  pollMs?(answer: T | undefined): number | null;
}

/** Null asks nothing. After a failure, `data` is still the last answer to the same request. */
export function useApi<Path extends ApiPath>(
  path: Path,
  params: ApiParams<Path> | null,
  { pollMs, ...options }: Options<ApiAnswer<Path>> = {},
) {
  const tookMs = useRef(0);
  return useQuery<ApiAnswer<Path>, Problem>({
    ...options,
    queryKey: params ? keyOf(apiUrl(path, params)) : [],
    enabled: params !== null,
    refetchInterval({ state }) {
      const wanted = pollMs?.(state.data) ?? null;
      return wanted !== null && Math.max(wanted, Math.min(tookMs.current * REST.factor, REST.mostMs));
    },
    queryFn({ signal }) {
      const started = performance.now();
      return fetchApi(path, params ?? {}, signal).finally(() => {
        tookMs.current = performance.now() - started;
      });
    },
  });
}

/** For an answer that arrives in steps, each shown as it comes. After `stop`, `refetch` goes on from the last. */
export function useSteps<T>(
  key: QueryKey | null,
  steps: (signal: AbortSignal, last?: T) => AsyncIterable<T>,
) {
  const client = useQueryClient();
  const queryKey = key ?? [];
  const query = useQuery<T | undefined, Problem>({
    queryKey,
    enabled: key !== null,
    staleTime: Infinity,
    structuralSharing: false,
    async queryFn({ signal }) {
      let last = client.getQueryData<T>(queryKey);
      try {
        for await (last of steps(signal, last)) if (!signal.aborted) client.setQueryData(queryKey, last);
      } catch (error) {
        return explained(error);
      }
      return last;
    },
  });
  return [query, () => client.cancelQueries({ queryKey })] as const;
}

/** Loads again all that is on the page. */
export function useReload(): () => void {
  const client = useQueryClient();
  return useCallback(() => void client.invalidateQueries(), [client]);
}
