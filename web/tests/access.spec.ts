import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test, type WorkbenchPage } from "./workbench";

const EDITING =
  /^(Add|Confirm|Reject|Withdraw|Decide|Correct|Manage|Hold|Release|Turn over|Save region|Delete|Reindex|Keep)/;

async function signIn({ page }: WorkbenchPage, token: string) {
  await page.getByLabel("Token").fill(token);
  await page.keyboard.press("Enter");
}

test("a shared address asks for a token first, and a revoked one is asked for again", async ({
  app,
  page,
  archive,
}) => {
  app.tolerated = /401/;
  const token = archive.run("token", "add", "curator", "--edit").token as string;
  await app.open("/object?id=s002");
  await signIn(app, "a guess é");
  await expect(page.getByText("That token is unknown")).toBeVisible();
  await app.expectAccessible();
  await signIn(app, ` “${token}”\u200b `);
  await app.button("Confirm").click();
  await expect(page.getByText("Confirmed: same design, by curator")).toBeVisible();
  expect(await page.evaluate(() => localStorage.length)).toBe(0);
  await page.reload();
  await expect(app.hits.first()).toContainText("Confirmed");

  archive.run("token", "revoke", "curator");
  await app.open("/status");
  await expect(page.getByRole("heading", { name: "Sign in" })).toBeVisible();
});

test("a read-only user searches, and sees no editing control and no location", async ({
  app,
  page,
  archive,
}) => {
  app.tolerated = /401/;
  const catalogue = join(archive.folder, "c.csv");
  writeFileSync(catalogue, "id,latitude\ns001,31.9876");
  archive.run("catalog", "import", catalogue);
  archive.run("confirm", "s001", "d01");
  archive.run("region", "save", "middle", "slab-01", "--at=0,0,20", "--radius", "120");
  const token = archive.run("token", "add", "visitor").token as string;
  await app.open("/");
  await signIn(app, token);
  const views = {
    "/": page.getByRole("link", { name: "s001" }),
    "/object?id=s001": page.getByText("Confirmed: same design"),
    "/design?id=d02": app.viewport("laid on d02"),
    "/object?id=slab-01&region=middle&hit=1": app.viewport("The match on"),
    "/status": page.getByText("Proposals still open"),
    "/sites": page.getByRole("table", { name: "Designs by place" }),
    "/review": app.viewport("laid on"),
  };
  for (const [route, landmark] of Object.entries(views)) {
    await app.open(route);
    await expect(landmark).toBeVisible();
    await expect(page.getByRole("button", { name: EDITING })).toHaveCount(0);
    await expect(page.getByText("31.9876")).toHaveCount(0);
  }
  await page.keyboard.press("c");
  await page.keyboard.press("s");
  await expect(page.getByText(/^Skipped/)).toBeVisible();
  expect(archive.currentDecisions()).toHaveLength(1);
  await app.button("visitor").click();
  await app.button("Sign out").click();
  await expect(page.getByRole("heading", { name: "Sign in" })).toBeVisible();
});
