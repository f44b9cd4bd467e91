import { ActionIcon, Button, Group, Popover, Radio, Stack, Text, Textarea } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { Check, Ellipsis, X } from "lucide-react";
import { useState, type JSX } from "react";
import { designRuling } from "../api/decisions";
import { useMayEdit } from "../api/queries";
import type { Decision } from "../api/types";
import { ErrorAlert } from "./Alerts";
import { useDraft } from "./useDraft";

export type DecisionInput = Pick<Decision, "ruling" | "relation" | "note"> & { seen: number[] };

interface Props {
  /** Names the pair. Also give it as the `key`. */
  pair: string;
  /** The current decisions on the pair. */
  decisions: Decision[];
  /** The pair was confirmed at another placement than the one that is shown. */
  isElsewhere?: boolean;
  /** The plain buttons decide on the first. */
  relations: [Decision["relation"], ...Decision["relation"][]];
  onDecide: (decision: DecisionInput) => Promise<unknown>;
}

function DecisionSummary({
  decision,
  isElsewhere,
}: {
  decision: Decision;
  isElsewhere: boolean;
}): JSX.Element {
  const { ruling, relation, by, at, note, needs_review } = decision;
  const where = isElsewhere ? " at another placement" : "";
  return (
    <Text size="sm" className="wrapping">
      <b>
        {ruling === "confirmed"
          ? `Confirmed${where}: same ${relation}`
          : `Rejected: another ${relation}`}
      </b>
      {by !== "unnamed" && `, by ${by}`},{" "}
      {new Date(at).toLocaleDateString([], { dateStyle: "medium" })}
      {note && `. “${note}”`}
      {needs_review && " One of the two was replaced since, so look again."}
    </Text>
  );
}

interface FormProps extends Pick<Props, "relations"> {
  note: string;
  onNote: (note: string) => void;
  onSubmit: (ruling: Decision["ruling"], relation: Decision["relation"]) => void;
  relation: Decision["relation"];
  onRelation: (relation: Decision["relation"]) => void;
}

function FullForm({
  relations,
  relation,
  onRelation,
  note,
  onNote,
  onSubmit,
}: FormProps): JSX.Element {
  return (
    <Stack gap="xs">
      <Radio.Group
        label="The two share a"
        value={relation}
        onChange={(value) => onRelation(value as Decision["relation"])}
      >
        <Group mt={4}>
          {relations.map((it) => (
            <Radio key={it} value={it} label={it} />
          ))}
        </Group>
      </Radio.Group>
      <Textarea label="Note" value={note} onChange={(it) => onNote(it.currentTarget.value)} />
      <Group gap="xs" grow>
        <Button color="green" onClick={() => onSubmit("confirmed", relation)}>
          Confirm this
        </Button>
        <Button variant="default" onClick={() => onSubmit("rejected", relation)}>
          Reject this
        </Button>
      </Group>
    </Stack>
  );
}

/** Lists the decisions on a pair and, for editors, the buttons to make one. */
export function DecisionPanel({
  pair,
  decisions,
  isElsewhere = false,
  relations,
  onDecide,
}: Props): JSX.Element {
  const mayEdit = useMayEdit();
  const [usual] = relations;
  const [isFormOpen, setFormOpen] = useState(false);
  const [relation, setRelation] = useState(usual);
  const [note, setNote] = useDraft(pair);
  const { mutate, isPending, error } = useMutation({
    mutationFn: onDecide,
    onSuccess: (_, { ruling }) => ruling !== "withdrawn" && setNote(""),
  });
  const submit = (ruling: Decision["ruling"], chosen = usual): void => {
    setFormOpen(false);
    const seen = decisions.map((it) => it.number);
    if (!isPending)
      mutate({ ruling, relation: chosen, note: ruling === "withdrawn" ? "" : note, seen });
  };
  const button = (ruling: Decision["ruling"], label: string, look: object): JSX.Element => (
    <Button {...look} onClick={() => submit(ruling)}>
      {label}
    </Button>
  );
  const confirming = { color: "green", leftSection: <Check size={16} /> };
  const isUndecided =
    usual === "design"
      ? designRuling(decisions) === undefined
      : decisions.every((it) => it.relation !== usual);
  return (
    <Stack gap={6} className="deciding">
      <div role="status" className="decided" tabIndex={decisions.length > 0 ? 0 : undefined}>
        {decisions.map((it) => (
          <DecisionSummary key={it.number} decision={it} isElsewhere={isElsewhere} />
        ))}
      </div>
      <ErrorAlert error={error} />
      {mayEdit && (
        <Group gap="xs" aria-busy={isPending}>
          {isUndecided && (
            <>
              {button("confirmed", "Confirm", confirming)}
              {button("rejected", "Reject", { variant: "default", leftSection: <X size={16} /> })}
            </>
          )}
          {isElsewhere && button("confirmed", "Confirm here instead", confirming)}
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
              <FullForm
                relations={relations}
                relation={relation}
                onRelation={setRelation}
                note={note}
                onNote={setNote}
                onSubmit={submit}
              />
            </Popover.Dropdown>
          </Popover>
          <Text size="sm">{isPending ? "Saving…" : note && "Your note waits for a decision."}</Text>
        </Group>
      )}
    </Stack>
  );
}
