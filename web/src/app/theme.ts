import { createTheme, type CSSVariablesResolver } from "@mantine/core";

export const theme = createTheme({
  primaryColor: "clay",
  primaryShade: 7,
  black: "#26211d",
  colors: {
    // prettier-ignore
    clay: ["#fcf2ea", "#f6e0d1", "#edc2a6", "#e2a17a", "#d68352", "#c96c39", "#b4552d", "#9c4522", "#82381b", "#672c15"],
    // prettier-ignore
    gray: ["#faf8f5", "#f3efe9", "#e9e4dc", "#ddd6cc", "#8f867b", "#857c71", "#6b635a", "#554e47", "#3d3833", "#26211d"],
  },
  defaultRadius: "md",
  headings: {
    fontWeight: "600",
    sizes: { h1: { fontSize: "1.375rem" }, h2: { fontSize: "1rem" }, h3: { fontSize: "0.9rem" } },
  },
  respectReducedMotion: true,
  cursorType: "pointer",
  components: {
    Checkbox: { defaultProps: { radius: "sm" } },
    Modal: { defaultProps: { closeButtonProps: { "aria-label": "Close" } } },
    // The focus placeholder is not a menu item, which confuses screen readers.
    Menu: { defaultProps: { withInitialFocusPlaceholder: false, shadow: "md" } },
  },
});

/** The library's own greys and tints fall short of WCAG's contrast. */
export const readableColours: CSSVariablesResolver = () => ({
  variables: {},
  dark: {},
  light: {
    "--mantine-color-dimmed": "#655d54",
    "--mantine-color-placeholder": "#6b635a",
    "--mantine-color-error": "#b02318",
    "--mantine-color-red-light-color": "#9d1f15",
    "--mantine-color-green-filled": "#25703a",
    "--mantine-color-green-filled-hover": "#1d5b2f",
    "--mantine-color-green-light-color": "#1d5b2f",
    "--mantine-color-yellow-light-color": "#6d4b00",
    "--mantine-color-blue-light-color": "#124f8c",
  },
});
