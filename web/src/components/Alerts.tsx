import { Alert, Button } from "@mantine/core";
import { CircleAlert, Info } from "lucide-react";
import type { JSX } from "react";
import { formatError, formatNotice, type Remedies } from "../api/remedies";
import type { Notice } from "../api/types";

interface Props {
  error: Error | null | undefined;
  onRetry?: () => void;
  remedies?: Remedies;
}

export function ErrorAlert({ error, onRetry, remedies }: Props): JSX.Element | null {
  if (!error) return null;
  return (
    <Alert color="red" p="xs" icon={<CircleAlert />} className="wrapping">
      <div>That did not work: {formatError(error, remedies)}</div>
      {onRetry && (
        <Button variant="default" size="xs" mt="xs" onClick={onRetry}>
          Try again
        </Button>
      )}
    </Alert>
  );
}

export function Warnings({ notices = [] }: { notices?: (Notice | string)[] }): JSX.Element[] {
  return [...new Set(notices.map((it) => formatNotice(it)))].map((message) => (
    <Alert key={message} role="status" color="yellow" p="xs" icon={<Info />} className="wrapping">
      Note: {message}
    </Alert>
  ));
}
