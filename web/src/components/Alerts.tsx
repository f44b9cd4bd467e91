import { Alert, Button } from "@mantine/core";
import { CircleAlert, Info } from "lucide-react";
import type { JSX } from "react";
import { formatError, formatNotice } from "../api/remedies";
import type { Notice } from "../api/types";

interface Props {
  error: Error | null | undefined;
  onRetry?: () => void;
}

export function ErrorAlert({ error, onRetry }: Props): JSX.Element | null {
  if (!error) return null;
  return (
    <Alert color="red" p="xs" icon={<CircleAlert />} className="wrapping">
      <div>That did not work: {formatError(error)}</div>
      {onRetry && (
        <Button variant="default" size="xs" mt="xs" onClick={onRetry}>
          Try again
        </Button>
      )}
    </Alert>
  );
}

export function Warnings({ notices = [] }: { notices?: (Notice | string)[] }): JSX.Element[] {
  return notices.map(formatNotice).map((message) => (
    <Alert key={message} role="status" color="yellow" p="xs" icon={<Info />} className="wrapping">
      Note: {message}
    </Alert>
  ));
}
