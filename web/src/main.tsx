import "@mantine/core/styles.css";
import "./app/style.css";

import { MantineProvider } from "@mantine/core";
import { QueryClientProvider } from "@tanstack/react-query";
import { StrictMode } from "react";
import { createRoot } from "react-dom/client";
import { HashRouter } from "react-router";
import { cache } from "./api/cache";
import { App } from "./app/App";
import { readableColours, theme } from "./app/theme";
import { ignoreSecondClicks } from "./app/doubleClicks";

ignoreSecondClicks();
createRoot(document.getElementById("root") as HTMLElement).render(
  <StrictMode>
    <MantineProvider theme={theme} cssVariablesResolver={readableColours} forceColorScheme="light">
      <QueryClientProvider client={cache}>
        {/* In a transition the old page lives on, and a search that falls due there leads back. */}
        <HashRouter useTransitions={false}>
          <App />
        </HashRouter>
      </QueryClientProvider>
    </MantineProvider>
  </StrictMode>,
);
