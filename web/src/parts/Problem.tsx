import { Alert, Button } from "@mantine/core";
import { CircleAlert, Info } from "lucide-react";
import type { JSX } from "react";
import { explain, inPlainWords } from "../api/advice";

interface Props {
  error: Error | null | undefined;
  onRetry?: () => void;
}

export function Problem({ error, onRetry }: Props): JSX.Element | null {
  if (!error) return null;
  return (
    <Alert color="red" p="xs" icon={<CircleAlert />} className="wrapping">
      <div>That did not work: {explain(error)}</div>
      {onRetry && (
        <Button variant="default" size="xs" mt="xs" onClick={onRetry}>
          Try again
        </Button>
      )}
    </Alert>
  );
}

export function Warnings({ messages = [] }: { messages: string[] | undefined }): JSX.Element[] {
  return messages.map((message) => (
    <Alert key={message} role="status" color="yellow" p="xs" icon={<Info />} className="wrapping">
      Note: {inPlainWords(message)}
    </Alert>
  ));
}
