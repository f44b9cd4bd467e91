import { Center, Loader } from "@mantine/core";
import type { UseQueryResult } from "@tanstack/react-query";
import type { JSX, ReactNode } from "react";
import { ErrorAlert } from "./Alerts";

export function Spinner(): JSX.Element {
  return (
    <Center flex={1}>
      <Loader />
    </Center>
  );
}

export function EmptyViewport({ children }: { children?: ReactNode }): JSX.Element {
  return <div className="viewport empty">{children}</div>;
}

interface Props<T> {
  query: Pick<UseQueryResult<T>, "data" | "error" | "refetch">;
  children: (data: T) => JSX.Element;
}

export function Pending<T>({ query }: Pick<Props<T>, "query">): JSX.Element {
  if (!query.error) return <Loader />;
  return <ErrorAlert error={query.error} onRetry={() => void query.refetch()} />;
}

/** Shows a spinner or an error in place of a viewport until the query has data. */
export function Loading<T>({ query, children }: Props<T>): JSX.Element {
  if (query.data !== undefined) return children(query.data);
  return (
    <EmptyViewport>
      <Pending query={query} />
    </EmptyViewport>
  );
}
