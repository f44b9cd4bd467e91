import { Button, Group, Text, TextInput } from "@mantine/core";
import { useInputState } from "@mantine/hooks";
import { useMutation } from "@tanstack/react-query";
import type { JSX, SyntheticEvent } from "react";
import { forgetEverything, refreshEverything } from "../api/cache";
import { runJob } from "../api/client";
import { authorName } from "../api/decisions";
import { useGet } from "../api/queries";
import { ErrorAlert, Warnings } from "../components/Alerts";
import { Hint } from "../components/typography";
import { Card, when } from "./cards";

/** For editors: lists the holds, lifts them, and holds an id whether or not it has arrived. */
export function Holds(): JSX.Element {
  const { data, error } = useGet(["holds"], "/api/holds", {}, { staleTime: 0 });
  const [id, setId] = useInputState("");
  const holding = useMutation({
    mutationFn: () =>
      runJob("post", "/api/holds", { body: { names: [id.trim()], by: authorName() } }),
    onSuccess: () => {
      setId("");
      forgetEverything();
      return refreshEverything();
    },
  });
  const releasing = useMutation({
    mutationFn: (name: string) => runJob("post", "/api/release", { body: { names: [name] } }),
    onSettled: refreshEverything,
  });
  const hold = (event: SyntheticEvent): void => {
    event.preventDefault();
    holding.mutate();
  };
  return (
    <Card title="On hold">
      {data?.holds.length === 0 && <Hint>Nothing. What is on hold is hidden from everyone.</Hint>}
      <ul className="queue upload-results" aria-label="Holds">
        {data?.holds.map((it) => {
          const name = `${it.collection}:${it.id}`;
          return (
            <li key={name}>
              <div className="wrapping">
                <Text size="sm" fw={600}>
                  {it.collection === "design" ? `Design ${it.id}` : it.id}
                </Text>
                <Hint size="xs">
                  {[it.by === "unnamed" ? "" : it.by, when(it.at, ""), it.note]
                    .filter(Boolean)
                    .join(" · ")}
                </Hint>
              </div>
              <Button
                variant="default"
                size="xs"
                flex="none"
                aria-label={`Release ${name}`}
                disabled={releasing.isPending}
                onClick={() => releasing.mutate(name)}
              >
                Release
              </Button>
            </li>
          );
        })}
      </ul>
      <Warnings notices={releasing.data?.failed.map((it) => `${it.id}: ${it.notice.cause}`)} />
      <Group component="form" gap="xs" align="end" onSubmit={hold}>
        <TextInput
          size="xs"
          flex={1}
          label="An id to hold, stored or not"
          value={id}
          onChange={setId}
        />
        <Button
          type="submit"
          size="xs"
          variant="default"
          disabled={!id.trim()}
          loading={holding.isPending}
        >
          Hold
        </Button>
      </Group>
      <ErrorAlert error={error ?? holding.error ?? releasing.error} />
    </Card>
  );
}
