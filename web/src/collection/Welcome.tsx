import { Button, List, Text } from "@mantine/core";
import { use, type JSX } from "react";
import { useMayEdit } from "../api/queries";
import logo from "../app/sherd.svg";
import { Heading } from "../components/typography";
import { UploadDialogContext } from "../upload/UploadDialog";

export function Welcome(): JSX.Element {
  const setUploadOpen = use(UploadDialogContext);
  const mayEdit = useMayEdit();
  return (
    <div className="welcome">
      <img src={logo} alt="" width={64} height={64} />
      <Heading>This archive is empty</Heading>
      {mayEdit ? (
        <>
          <List type="ordered" spacing="xs" ta="left">
            <List.Item>
              <b>Add scans</b> of sherds, trays or reliefs: drop files or folders on this page.
            </List.Item>
            <List.Item>
              <b>Add drawings</b> of the known designs, to identify sherds by.
            </List.Item>
            <List.Item>
              <b>Add your catalogue</b> as a CSV file, to filter and count by site.
            </List.Item>
            <List.Item>
              <b>Open a sherd</b>, and its likely designs appear beside it.
            </List.Item>
          </List>
          <Button size="md" onClick={() => setUploadOpen(true)}>
            Add the first files
          </Button>
        </>
      ) : (
        <Text>Ask whoever keeps it to add scans and drawings.</Text>
      )}
    </div>
  );
}
