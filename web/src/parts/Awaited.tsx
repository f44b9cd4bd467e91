import { Loader } from "@mantine/core";
import type { UseQueryResult } from "@tanstack/react-query";
import type { JSX, ReactNode } from "react";
import { Problem } from "./Problem";

export function EmptyStage({ children }: { children?: ReactNode }): JSX.Element {
  return <div className="stage empty">{children}</div>;
}

interface Props<T> {
  query: Pick<UseQueryResult<T>, "data" | "error" | "refetch">;
  children: (data: T) => JSX.Element;
}

/** Holds a stage's place until what it shows has come. */
export function Awaited<T>({ query, children }: Props<T>): JSX.Element {
  if (query.data !== undefined) return children(query.data);
  return (
    <EmptyStage>
      {query.error ? (
        <Problem error={query.error} onRetry={() => void query.refetch()} />
      ) : (
        <Loader />
      )}
    </EmptyStage>
  );
}
