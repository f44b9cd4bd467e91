import { Component, type ReactNode } from "react";
import { Problem } from "../parts/Problem";

/** Keeps a view that fails, or whose code cannot be fetched, from blanking the whole page. */
export class Boundary extends Component<{ children: ReactNode }, { hasFailed: boolean }> {
  override state = { hasFailed: false };

  static getDerivedStateFromError(): { hasFailed: boolean } {
    return { hasFailed: true };
  }

  override render(): ReactNode {
    if (!this.state.hasFailed) return this.props.children;
    const error = new Error(
      "this view could not be shown; the network may have dropped, or Ostraca been updated",
    );
    return <Problem error={error} onRetry={() => location.reload()} />;
  }
}
