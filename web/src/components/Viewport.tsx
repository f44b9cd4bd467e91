import { ActionIcon, SegmentedControl, Slider, type SliderProps } from "@mantine/core";
import { Maximize, Sun, ZoomIn, ZoomOut, type LucideIcon } from "lucide-react";
import type { JSX, ReactNode, Ref } from "react";
import { scaleBar, type Scale } from "./scale";

export interface Controls {
  zoom: (factor: number) => void;
  fit: () => void;
  rotateLight?: () => void;
}

interface Props {
  /** For screen readers. */
  label: string;
  canvas: Ref<HTMLCanvasElement>;
  controls: Controls;
  scale: Scale | null;
  isDark: boolean;
  isMarking: boolean;
  /** Extra buttons, after the standard ones. */
  buttons?: ReactNode;
  children?: ReactNode;
}

interface ButtonProps {
  label: string;
  icon: LucideIcon;
  onClick: () => void;
}

export function ViewportButton({ label, icon: Icon, onClick }: ButtonProps): JSX.Element {
  return (
    <ActionIcon variant="default" size="lg" aria-label={label} title={label} onClick={onClick}>
      <Icon size={17} />
    </ActionIcon>
  );
}

/** What the 2D and 3D viewports share: the canvas, buttons and scale bar. */
export function Viewport(props: Props): JSX.Element {
  const { label, canvas, controls, scale, isDark, isMarking, buttons, children } = props;
  const bar = scale && scale.perPx > 0 && Number.isFinite(scale.perPx) && scaleBar(scale, 130);
  return (
    <div className="viewport" data-dark={isDark} data-marking={isMarking}>
      <canvas
        ref={canvas}
        role="application"
        tabIndex={0}
        aria-label={label}
        aria-description="Arrow keys move it, plus and minus zoom, L turns the light, and Enter marks its middle."
      />
      <ActionIcon.Group orientation="vertical" className="viewport-buttons">
        <ViewportButton label="Zoom in" icon={ZoomIn} onClick={() => controls.zoom(1.4)} />
        <ViewportButton label="Zoom out" icon={ZoomOut} onClick={() => controls.zoom(1 / 1.4)} />
        <ViewportButton label="Show it all" icon={Maximize} onClick={controls.fit} />
        {controls.rotateLight && (
          <ViewportButton label="Turn the light" icon={Sun} onClick={controls.rotateLight} />
        )}
        {buttons}
      </ActionIcon.Group>
      {bar && (
        <div className="scale-bar">
          <span style={{ width: bar.px }} />
          {bar.label}
        </div>
      )}
      {children}
    </div>
  );
}

interface ToolsProps<Tool extends string> {
  tools: Record<Tool, { label: string; icon: LucideIcon }>;
  tool: Tool;
  onChange: (tool: Tool) => void;
}

/** Chooses what dragging does. */
export function ToolPicker<T extends string>({
  tools,
  tool,
  onChange,
}: ToolsProps<T>): JSX.Element {
  const data = Object.entries<(typeof tools)[T]>(tools).map(([value, { label, icon: Icon }]) => ({
    value,
    label: (
      <span className="tool">
        <Icon size={15} /> {label}
      </span>
    ),
  }));
  return (
    <SegmentedControl
      aria-label="Tool"
      size="xs"
      color="clay"
      data={data}
      value={tool}
      onChange={(value) => onChange(value as T)}
    />
  );
}

export function PaneSlider(props: SliderProps): JSX.Element {
  return <Slider flex={1} size="sm" thumbSize={18} label={null} {...props} />;
}
