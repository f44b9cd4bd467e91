import { Group, List, SegmentedControl, Text, Title } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import type { JSX } from "react";
import { cache } from "../api/cache";
import { runJob } from "../api/client";
import { decide } from "../api/decisions";
import { placeFromText, type Place } from "../app/places";
import { useUrlState } from "../app/urlState";
import { Warnings } from "../components/Alerts";
import { DecisionPanel, type DecisionInput } from "../components/DecisionPanel";
import { Loading } from "../components/Loading";
import { Heading } from "../components/typography";
import { ExportMenu } from "../export/ExportMenu";
import { savePicture } from "../export/files";
import { comparisonQuery, formatLength, type Compared } from "./comparison";
import { ComparisonPanes } from "./ComparisonPanes";

interface Pair {
  first: Place;
  second: Place;
}

async function saveMesh(pair: Pair): Promise<void> {
  const { pictures } = await runJob("post", "/api/compare", { body: { ...pair, pictures: true } });
  savePicture(pictures.find((it) => it.name.endsWith(".ply")));
}

function Findings({ compared }: { compared: Compared }): JSX.Element {
  const { second, differences, marks, design } = compared.result;
  const lines = [
    ...differences.map(
      ({ depth, radius }) =>
        `${second} is ${formatLength(depth, compared)} ${depth > 0 ? "higher" : "lower"}, ` +
        `over ${formatLength(2 * radius, compared)}`,
    ),
    ...marks.map(({ score }) => `A raised line that the drawing lacks, score ${score.toFixed(1)}`),
  ];
  if (lines.length === 0) {
    const isSurface = compared.result.transform !== null;
    const none = design && `They share no line that drawing ${design} lacks.`;
    return <Text size="sm">{isSurface ? "No place differs more than the rest." : none}</Text>;
  }
  return (
    <List
      type="ordered"
      size="sm"
      listStyleType="decimal"
      pl="xl"
      aria-label="Findings"
      className="scrolling"
    >
      {lines.map((line, index) => (
        <List.Item key={index}>{line}</List.Item>
      ))}
    </List>
  );
}

function Comparing({ pair, compared }: { pair: Pair; compared: Compared }): JSX.Element {
  const { params, replace } = useUrlState();
  const { result, sides } = compared;
  const { first, second } = pair;
  const side = params.get("side") ?? "0";
  const names = JSON.stringify([first.name, second.name]);
  const isOnSurfaces = result.pose === null;
  const mayDecide =
    !first.at &&
    !second.at &&
    first.name.startsWith("region:") === second.name.startsWith("region:");
  const onDecide = async (decision: DecisionInput): Promise<void> => {
    const { pose, transform } = result;
    await decide({ ...decision, first: first.name, second: second.name, pose, transform }).finally(
      () => cache.invalidateQueries({ queryKey: ["search", "compare"] }),
    );
  };
  return (
    <div className="workspace">
      <ComparisonPanes compared={compared} side={Number(side)} />
      <aside className="results" aria-label="Results">
        <Group justify="space-between" className="pane-header">
          <Title order={2}>{isOnSurfaces ? "Where they differ" : "What they share"}</Title>
          <ExportMenu
            actions={{ "Coloured mesh (PLY)": !!result.transform && (() => saveMesh(pair)) }}
            figures={{
              Figure:
                sides.length > 0 &&
                ((page) => runJob("post", "/api/compare", { body: { ...pair, figure: { page } } })),
            }}
          />
        </Group>
        <Warnings notices={result.notices} />
        {sides.length > 1 && (
          <SegmentedControl
            aria-label="Side"
            size="xs"
            data={sides.map((_, i) => ({ value: String(i), label: `Side ${i + 1}` }))}
            value={side}
            onChange={(value) => replace({ side: value })}
          />
        )}
        <Findings compared={compared} />
        {mayDecide && sides.length > 0 && (
          <DecisionPanel
            key={names}
            pair={names}
            decisions={result.decisions}
            relations={
              isOnSurfaces ? ["mould", "design", "vessel"] : ["design", "paddle", "vessel"]
            }
            onDecide={onDecide}
          />
        )}
      </aside>
    </div>
  );
}

export function ComparePage(): JSX.Element {
  const { params } = useUrlState();
  const first = placeFromText(params.get("first") ?? "");
  const second = placeFromText(params.get("second") ?? "");
  const comparison = useQuery(comparisonQuery(first, second));
  return (
    <>
      <div className="titlebar">
        <Heading>Compare</Heading>
      </div>
      <Loading query={comparison}>
        {(it) => <Comparing pair={{ first, second }} compared={it} />}
      </Loading>
    </>
  );
}
