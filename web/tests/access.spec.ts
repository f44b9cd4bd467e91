import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test, type Bench } from "./bench";

const EDITING =
  /^(Add|Confirm|Reject|Withdraw|Decide|Correct|Turn over|Save region|Delete|Reindex|Keep)/;

async function signIn({ page }: Bench, token: string) {
  await page.getByLabel("Token").fill(token);
  await page.keyboard.press("Enter");
}

test("a shared address asks for a token first, and a revoked one is asked for again", async ({
  bench,
  page,
  archive,
}) => {
  bench.tolerated = /401/;
  const token = archive.run("token", "add", "curator", "--edit").token as string;
  await bench.open("/object?id=s002");
  await signIn(bench, "a guess é");
  await expect(page.getByText("That token is unknown")).toBeVisible();
  await bench.expectAccessible();
  await signIn(bench, ` “${token}”\u200b `);
  await bench.button("Confirm").click();
  await expect(page.getByText("Confirmed: same design, by curator")).toBeVisible();
  expect(await page.evaluate(() => localStorage.length)).toBe(0);
  await page.reload();
  await expect(bench.hits.first()).toContainText("Confirmed");

  archive.run("token", "revoke", "curator");
  await bench.open("/status");
  await expect(page.getByRole("heading", { name: "Sign in" })).toBeVisible();
});

test("a read-only user searches, and sees no editing control and no location", async ({
  bench,
  page,
  archive,
}) => {
  bench.tolerated = /401/;
  const catalogue = join(archive.folder, "c.csv");
  writeFileSync(catalogue, "id,latitude\ns001,31.9876");
  archive.run("catalog", "import", catalogue);
  archive.run("confirm", "s001", "d01");
  archive.run("region", "save", "middle", "slab-01", "--at=0,0,20", "--radius", "120");
  const token = archive.run("token", "add", "visitor").token as string;
  await bench.open("/");
  await signIn(bench, token);
  const views = {
    "/": page.getByRole("link", { name: "s001" }),
    "/object?id=s001": page.getByText("Confirmed: same design"),
    "/design?id=d02": bench.stage("laid on d02"),
    "/object?id=slab-01&region=middle&hit=1": bench.stage("The match on"),
    "/status": page.getByText("Proposals still open"),
    "/review": bench.stage("laid on"),
  };
  for (const [route, landmark] of Object.entries(views)) {
    await bench.open(route);
    await expect(landmark).toBeVisible();
    await expect(page.getByRole("button", { name: EDITING })).toHaveCount(0);
    await expect(page.getByText("31.9876")).toHaveCount(0);
  }
  await page.keyboard.press("c");
  await page.keyboard.press("s");
  await expect(page.getByText(/^Skipped/)).toBeVisible();
  expect(archive.standing()).toHaveLength(1);
  await bench.button("visitor").click();
  await bench.button("Sign out").click();
  await expect(page.getByRole("heading", { name: "Sign in" })).toBeVisible();
});
