import { Badge, Button, Popover, Stack, Text, TextInput } from "@mantine/core";
import { useLocalStorage } from "@mantine/hooks";
import { Plus, User } from "lucide-react";
import { useState, type JSX } from "react";
import { Link, NavLink, Outlet, useLocation } from "react-router";
import { AUTHOR_KEY } from "../api/decisions";
import { useMayEdit } from "../api/queries";
import { forgetToken } from "../api/token";
import type { Status } from "../api/types";
import { useProposalCount } from "../review/proposals";
import { UploadDialog, UploadDialogContext } from "../upload/UploadDialog";
import { ErrorBoundary } from "./ErrorBoundary";
import logo from "./sherd.svg";

function AuthorMenu(): JSX.Element {
  const [name, setName] = useLocalStorage({
    key: AUTHOR_KEY,
    defaultValue: "",
    serialize: (it) => it,
    deserialize: (it) => it ?? "",
  });
  return (
    <UserMenu name={name || "Your name"}>
      <TextInput
        label="Your name"
        description="It goes on your decisions and regions."
        value={name}
        maxLength={50}
        onChange={(event) => setName(event.currentTarget.value)}
      />
    </UserMenu>
  );
}

function SignedIn({ status }: { status: Status }): JSX.Element {
  const signOut = (): void => {
    forgetToken();
    location.reload();
  };
  return (
    <UserMenu name={status.token_name}>
      <Stack gap="xs">
        <Text size="sm">
          {status.role === "read" ? "You may search and look." : "You may also add and decide."}
        </Text>
        <Button variant="default" onClick={signOut}>
          Sign out
        </Button>
      </Stack>
    </UserMenu>
  );
}

function UserMenu({ name, children }: { name: string; children: JSX.Element }): JSX.Element {
  return (
    <Popover position="bottom-end" shadow="md" trapFocus returnFocus>
      <Popover.Target>
        <Button
          className="user-menu"
          aria-label={name}
          variant="subtle"
          color="gray"
          px="xs"
          maw={180}
          leftSection={<User size={16} />}
        >
          {name}
        </Button>
      </Popover.Target>
      <Popover.Dropdown>{children}</Popover.Dropdown>
    </Popover>
  );
}

export function Shell({ status }: { status: Status }): JSX.Element {
  const [isUploadOpen, setUploadOpen] = useState(false);
  const mayEdit = useMayEdit();
  const { pathname } = useLocation();
  const toReview = useProposalCount();
  return (
    <div className="shell">
      <header className="masthead">
        <Link to="/" className="brand">
          <img src={logo} alt="" width={28} height={28} />
          Ostraca
        </Link>
        <nav aria-label="Main">
          <NavLink to="/">Collection</NavLink>
          <NavLink to="/drawing">New drawing</NavLink>
          <NavLink to="/groups">Groups</NavLink>
          <NavLink to="/sites">Sites</NavLink>
          <NavLink to="/review">
            Review {toReview > 0 && <Badge size="sm">{toReview.toLocaleString()}</Badge>}
          </NavLink>
          <NavLink to="/status">Status</NavLink>
        </nav>
        {mayEdit && (
          <Button leftSection={<Plus size={16} />} onClick={() => setUploadOpen(true)}>
            Add
          </Button>
        )}
        {status.token_name ? <SignedIn status={status} /> : <AuthorMenu />}
      </header>
      <main className="page">
        <UploadDialogContext value={setUploadOpen}>
          <ErrorBoundary key={pathname}>
            <Outlet />
          </ErrorBoundary>
        </UploadDialogContext>
      </main>
      {mayEdit && <UploadDialog isOpen={isUploadOpen} setOpen={setUploadOpen} />}
    </div>
  );
}
