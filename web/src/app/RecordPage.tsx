import { Anchor, Center, Loader, Stack } from "@mantine/core";
import { lazy, Suspense, type JSX } from "react";
import { Link } from "react-router";
import { ApiError } from "../api/client";
import { useShown } from "../api/queries";
import { Heading } from "../parts/Heading";
import { Problem } from "../parts/Problem";
import { DesignPage } from "../pattern/DesignPage";
import { SherdPage } from "../pattern/SherdPage";
import { useAddress } from "./address";

// three.js is half of all the code, and only this view needs it.
const ReliefPage = lazy(async () => ({
  default: (await import("../relief/ReliefPage")).ReliefPage,
}));

const waiting = (
  <Center flex={1}>
    <Loader />
  </Center>
);

/** The view that suits whatever the address names. */
export function RecordPage({ collection }: { collection: "objects" | "designs" }): JSX.Element {
  const { params } = useAddress();
  const id = params.get("id") ?? "";
  const { data: shown, error, refetch } = useShown(collection, id);
  // A dropped connection must not cost what is marked on the page.
  if (error && !(shown && error instanceof ApiError && error.kind === "unreachable")) {
    return (
      <Stack p="md" maw={640}>
        <Heading>{id || "No id"}</Heading>
        <Problem error={error} onRetry={() => void refetch()} />
        <Anchor component={Link} to="/">
          Go to the collection
        </Anchor>
      </Stack>
    );
  }
  if (!shown) return waiting;
  if (shown.summary.kind === "design") return <DesignPage key={id} shown={shown} />;
  if (shown.summary.kind === "sherd" && params.get("as") !== "relief")
    return <SherdPage key={id} shown={shown} />;
  return (
    <Suspense fallback={waiting}>
      <ReliefPage key={id} shown={shown} />
    </Suspense>
  );
}
