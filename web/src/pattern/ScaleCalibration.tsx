import { Button, Checkbox, Group, Stack, Text, Title } from "@mantine/core";
import { Hand, Ruler } from "lucide-react";
import { useState, type JSX } from "react";
import type { Point, Settings } from "../api/types";
import { LengthInput, SettingsFields } from "../components/SettingsFields";
import { Hint } from "../components/typography";
import { ToolPicker } from "../components/Viewport";
import { distance, toPath } from "../viewer2d/geometry";
import { MARK_COLOUR, stroke, type Painter } from "../viewer2d/painting";
import { Viewport2d } from "../viewer2d/Viewport2d";

const TOOLS = { line: { label: "Measure", icon: Ruler }, move: { label: "Move", icon: Hand } };

export interface Measurement {
  line: Point[];
  lengthMm?: number;
  polarity?: Settings["polarity"];
  isRubbing?: boolean;
}

interface Props {
  image: ImageBitmap;
  initial: Measurement;
  onDone: (measurement: Measurement, settings: Settings) => void;
}

/** Sets a drawing's scale from a line of known length. */
export function ScaleCalibration({ image, initial, onDone }: Props): JSX.Element {
  const [tool, setTool] = useState<keyof typeof TOOLS>("line");
  const [measurement, setMeasurement] = useState(initial);
  const { line, lengthMm, polarity, isRubbing = false } = measurement;
  const [from, to] = line;
  const mmPerPx = from && to && lengthMm && lengthMm / distance(from, to);
  const paint: Painter = (ctx) => {
    ctx.context.fillStyle = "#c8c2b9";
    ctx.context.fillRect(0, 0, image.width, image.height);
    ctx.context.drawImage(image, 0, 0);
    stroke(ctx, toPath([line]), "white", 6);
    stroke(ctx, toPath([line]), MARK_COLOUR, 3);
  };
  // A hand-drawn line is accurate to a few percent, so the search allows a wider range of scales.
  const rest: Settings = isRubbing ? { kind: "rubbing" } : { approximate_scale: true };
  const submit = (): void => onDone(measurement, { mm_per_px: mmPerPx, polarity, ...rest });
  return (
    <div className="workspace single">
      <section className="pane" aria-label="The drawing">
        <Group className="pane-header">
          <ToolPicker tools={TOOLS} tool={tool} onChange={setTool} />
        </Group>
        <Viewport2d
          label="The new drawing"
          box={{ x: 0, y: 0, width: image.width, height: image.height }}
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
        <Title order={2} className="pane-header">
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
        <Checkbox
          label="It is a rubbing of a sherd"
          checked={isRubbing}
          onChange={() => setMeasurement({ ...measurement, isRubbing: !isRubbing })}
        />
        <div role="status">
          <Hint>
            {mmPerPx
              ? `The picture is then ${(image.width * mmPerPx).toFixed(0)} × ${(image.height * mmPerPx).toFixed(0)} mm.`
              : to
                ? "Now say how long that line is."
                : "No line is drawn yet."}
          </Hint>
        </div>
        <Button disabled={!mmPerPx} onClick={submit}>
          {isRubbing ? "Search for its design" : "Search for its sherds"}
        </Button>
      </Stack>
    </div>
  );
}
