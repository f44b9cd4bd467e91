import { Button, Center, Checkbox, Paper, PasswordInput, Stack } from "@mantine/core";
import { useInputState } from "@mantine/hooks";
import type { JSX, SyntheticEvent } from "react";
import { cache } from "../api/cache";
import { storedToken, storeToken } from "../api/token";
import { Heading, Hint } from "../components/typography";

export function SignIn(): JSX.Element {
  const [typed, setTyped] = useInputState("");
  const [remember, setRemember] = useInputState(false);
  const submit = (event: SyntheticEvent): void => {
    event.preventDefault();
    // Mail and word processors add blanks, quotes and invisible characters to what is copied.
    storeToken(typed.replace(/\W/g, "") || "none", remember);
    void cache.resetQueries();
  };
  return (
    <Center component="main" h="100dvh" bg="gray.1">
      <Paper component="form" onSubmit={submit} p="xl" w={420} withBorder>
        <Stack>
          <Heading>Sign in</Heading>
          <Hint>This archive needs a token. Ask whoever keeps it for one.</Hint>
          <PasswordInput
            label="Token"
            required
            autoFocus
            value={typed}
            onChange={setTyped}
            visibilityToggleButtonProps={{ "aria-label": "Show what is typed" }}
            error={
              storedToken() !== null &&
              "That token is unknown or has been revoked. Paste it again, or ask for a new one."
            }
          />
          <Checkbox
            label="Stay signed in on this device"
            checked={remember}
            onChange={setRemember}
          />
          <Button type="submit">Sign in</Button>
        </Stack>
      </Paper>
    </Center>
  );
}
