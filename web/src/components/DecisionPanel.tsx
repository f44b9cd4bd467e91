import { ActionIcon, Button, Group, Popover, Radio, Stack, Text, Textarea } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { Check, Ellipsis, X } from "lucide-react";
import { useState, type JSX } from "react";
import { designRuling } from "../api/decisions";
import { useMayEdit } from "../api/queries";
import type { Decision } from "../api/types";
import { ErrorAlert } from "./Alerts";

export type DecisionInput = Pick<Decision, "ruling" | "relation" | "note">;

interface Props {
  /** The current decisions on the pair. */
  decisions: Decision[];
  /** The plain buttons decide on the first. */
  relations: [Decision["relation"], ...Decision["relation"][]];
  onDecide: (decision: DecisionInput) => Promise<unknown>;
}

function DecisionSummary({ decision }: { decision: Decision }): JSX.Element {
  const { ruling, relation, by, at, note, needs_review } = decision;
  return (
    <Text size="sm" className="wrapping">
      <b>
        {ruling === "confirmed" ? `Confirmed: same ${relation}` : `Rejected: another ${relation}`}
      </b>
      {by !== "unnamed" && `, by ${by}`},{" "}
      {new Date(at).toLocaleDateString([], { dateStyle: "medium" })}
      {note && `. “${note}”`}
      {needs_review && " One of the two was replaced since, so look again."}
    </Text>
  );
}

type FormProps = Pick<Props, "relations"> & { onSubmit: (decision: DecisionInput) => void };

function FullForm({ relations, onSubmit }: FormProps): JSX.Element {
  const [relation, setRelation] = useState(relations[0]);
  const [note, setNote] = useState("");
  return (
    <Stack gap="xs">
      <Radio.Group
        label="The two share a"
        value={relation}
        onChange={(value) => setRelation(value as Decision["relation"])}
      >
        <Group mt={4}>
          {relations.map((it) => (
            <Radio key={it} value={it} label={it} />
          ))}
        </Group>
      </Radio.Group>
      <Textarea label="Note" value={note} onChange={(it) => setNote(it.currentTarget.value)} />
      <Group gap="xs" grow>
        <Button color="green" onClick={() => onSubmit({ ruling: "confirmed", relation, note })}>
          Confirm this
        </Button>
        <Button variant="default" onClick={() => onSubmit({ ruling: "rejected", relation, note })}>
          Reject this
        </Button>
      </Group>
    </Stack>
  );
}

/** Lists the decisions on a pair and, for editors, the buttons to make one. */
export function DecisionPanel({ decisions, relations, onDecide }: Props): JSX.Element {
  const mayEdit = useMayEdit();
  const [isFormOpen, setFormOpen] = useState(false);
  const { mutate, isPending, error } = useMutation({ mutationFn: onDecide });
  const submit = (decision: DecisionInput): void => {
    setFormOpen(false);
    if (!isPending) mutate(decision);
  };
  const button = (ruling: Decision["ruling"], label: string, look: object): JSX.Element => (
    <Button {...look} onClick={() => submit({ ruling, relation: relations[0], note: "" })}>
      {label}
    </Button>
  );
  const [usual] = relations;
  const isUndecided =
    usual === "design"
      ? designRuling(decisions) === undefined
      : decisions.every((it) => it.relation !== usual);
  return (
    <Stack gap={6}>
      <div role="status">
        {decisions.map((it) => (
          <DecisionSummary key={it.number} decision={it} />
        ))}
      </div>
      {mayEdit && (
        <Group gap="xs" aria-busy={isPending}>
          {isUndecided && (
            <>
              {button("confirmed", "Confirm", { color: "green", leftSection: <Check size={16} /> })}
              {button("rejected", "Reject", { variant: "default", leftSection: <X size={16} /> })}
            </>
          )}
          {decisions.length > 0 && button("withdrawn", "Withdraw", { variant: "default" })}
          <Popover opened={isFormOpen} onChange={setFormOpen} shadow="md" trapFocus returnFocus>
            <Popover.Target>
              <ActionIcon
                variant="default"
                size={36}
                aria-label="Decide with a relation or a note"
                title="Decide with a relation or a note"
                onClick={() => setFormOpen(!isFormOpen)}
              >
                <Ellipsis size={16} />
              </ActionIcon>
            </Popover.Target>
            <Popover.Dropdown>
              <FullForm relations={relations} onSubmit={submit} />
            </Popover.Dropdown>
          </Popover>
          {isPending && <Text size="sm">Saving…</Text>}
        </Group>
      )}
      <ErrorAlert error={error} />
    </Stack>
  );
}
