import { defineConfig } from "vite";

export default defineConfig({
  // Relative addresses let a proxy serve it below any path.
  base: "./",
  build: {
    outDir: "../build/data/web",
    emptyOutDir: true,
    chunkSizeWarningLimit: 900,
    rollupOptions: {
      onwarn(warning, warn) {
        // Libraries' "use client" means nothing without rendering on a server.
        if (warning.code !== "MODULE_LEVEL_DIRECTIVE") warn(warning);
      },
    },
  },
  server: { proxy: { "/api": { target: "http://127.0.0.1:8417" } } },
});
