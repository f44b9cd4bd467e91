import { Center } from "@mantine/core";
import type { JSX } from "react";
import { Navigate, Route, Routes } from "react-router";
import { ApiError } from "../api/client";
import { useStatus } from "../api/queries";
import { CollectionPage } from "../collection/CollectionPage";
import { ComparePage } from "../compare/ComparePage";
import { Pending } from "../components/Loading";
import { GroupsPage } from "../groups/GroupsPage";
import { MosaicPage } from "../groups/MosaicPage";
import { NewDrawingPage } from "../pattern/NewDrawingPage";
import { ReviewPage } from "../review/ReviewPage";
import { SitesPage } from "../sites/SitesPage";
import { StatusPage } from "../status/StatusPage";
import { RecordPage } from "./RecordPage";
import { Shell } from "./Shell";
import { SignIn } from "./SignIn";

export function App(): JSX.Element {
  const status = useStatus();
  if (status.error instanceof ApiError && status.error.status === 401) return <SignIn />;
  if (!status.data) {
    return (
      <Center component="main" h="100dvh">
        <Pending query={status} />
      </Center>
    );
  }
  return (
    <Routes>
      <Route element={<Shell status={status.data} />}>
        <Route index element={<CollectionPage />} />
        <Route path="object" element={<RecordPage collection="objects" />} />
        <Route path="design" element={<RecordPage collection="designs" />} />
        <Route path="drawing" element={<NewDrawingPage />} />
        <Route path="groups" element={<GroupsPage />} />
        <Route path="group" element={<MosaicPage />} />
        <Route path="sites" element={<SitesPage />} />
        <Route path="compare" element={<ComparePage />} />
        <Route path="review" element={<ReviewPage />} />
        <Route path="status" element={<StatusPage />} />
        <Route path="*" element={<Navigate to="/" replace />} />
      </Route>
    </Routes>
  );
}
