import { Component, type ReactNode } from "react";
import { ErrorAlert } from "../components/Alerts";

/** Keeps a page that throws, or whose code fails to load, from blanking the whole app. */
export class ErrorBoundary extends Component<{ children: ReactNode }, { hasFailed: boolean }> {
  override state = { hasFailed: false };

  static getDerivedStateFromError(): { hasFailed: boolean } {
    return { hasFailed: true };
  }

  override render(): ReactNode {
    if (!this.state.hasFailed) return this.props.children;
    const error = new Error(
      "this view could not be shown; the network may have dropped, or Ostraca been updated",
    );
    return <ErrorAlert error={error} onRetry={() => location.reload()} />;
  }
}
