import { Button, Group, Stack, Text, Title } from "@mantine/core";
import { Hand, Ruler } from "lucide-react";
import { useState, type JSX } from "react";
import type { Point, Settings } from "../api/types";
import { FlatStage } from "../flat/FlatStage";
import { distance, pathOf } from "../flat/geometry";
import { MARK, stroke, type Painter } from "../flat/painting";
import { LengthInput, SettingsFields } from "../parts/SettingsFields";
import { Hint, Tools } from "../parts/Stage";

const TOOLS = { line: { label: "Measure", icon: Ruler }, move: { label: "Move", icon: Hand } };

export interface Measurement {
  line: Point[];
  lengthMm?: number;
  polarity?: Settings["polarity"];
}

interface Props {
  picture: ImageBitmap;
  initial: Measurement;
  onDone: (measurement: Measurement, settings: Settings) => void;
}

/** Sets a drawing's scale from a line of known length. */
export function Measuring({ picture, initial, onDone }: Props): JSX.Element {
  const [tool, setTool] = useState<keyof typeof TOOLS>("line");
  const [measurement, setMeasurement] = useState(initial);
  const { line, lengthMm, polarity } = measurement;
  const [from, to] = line;
  const mmPerPx = from && to && lengthMm && lengthMm / distance(from, to);
  const paint: Painter = (easel) => {
    easel.context.fillStyle = "#c8c2b9";
    easel.context.fillRect(0, 0, picture.width, picture.height);
    easel.context.drawImage(picture, 0, 0);
    stroke(easel, pathOf([line]), "white", 6);
    stroke(easel, pathOf([line]), MARK, 3);
  };
  // A line drawn by hand is good to a few percent, so the search allows for more.
  const submit = (): void =>
    onDone(measurement, { mm_per_px: mmPerPx, polarity, approximate_scale: true });
  return (
    <div className="bench single">
      <section className="pane" aria-label="The drawing">
        <Group className="over-stage">
          <Tools tools={TOOLS} tool={tool} onChange={setTool} />
        </Group>
        <FlatStage
          label="The new drawing"
          box={{ x: 0, y: 0, width: picture.width, height: picture.height }}
          paint={paint}
          isLit={false}
          hasScale={false}
          tool={tool}
          onMark={(points) =>
            points.length === 2 && setMeasurement({ ...measurement, line: points })
          }
        />
      </section>
      <Stack component="aside" className="results" aria-label="Scale" gap="md">
        <Title order={2} className="over-stage">
          Set its scale
        </Title>
        <Text size="sm">
          Drag a line along its scale bar, or between two points whose distance on the pot you know.
        </Text>
        <LengthInput
          label="Length of the line, in mm"
          initial={lengthMm}
          onChange={(it) => setMeasurement({ ...measurement, lengthMm: it })}
        />
        <SettingsFields
          names={["polarity"]}
          settings={{ polarity }}
          onChange={(it) => setMeasurement({ ...measurement, polarity: it.polarity })}
        />
        <div role="status">
          <Hint>
            {mmPerPx
              ? `The picture is then ${(picture.width * mmPerPx).toFixed(0)} × ${(picture.height * mmPerPx).toFixed(0)} mm.`
              : to
                ? "Now say how long that line is."
                : "No line is drawn yet."}
          </Hint>
        </div>
        <Button disabled={!mmPerPx} onClick={submit}>
          Search for its sherds
        </Button>
      </Stack>
    </div>
  );
}
