import { readCsv, simulated } from "./archive";
import { expect, test, type WorkbenchPage } from "./workbench";

const RIM = [0, 163, 196];
const SPAN_MM = 250;

function motifs() {
  return readCsv(simulated("truth/motifs.csv")).map(({ motif, object, x, y, z, radius }) => ({
    motif,
    object,
    at: [Number(x), Number(y), Number(z)] as const,
    radius: Number(radius),
  }));
}

/** Opens the slab with its largest front motif off-centre. Returns that offset in pixels. */
async function openNearMotif(app: WorkbenchPage) {
  const [marked] = motifs()
    .filter((it) => it.object === "slab-01" && it.at[2] > 0)
    .sort((a, b) => b.radius - a.radius);
  if (!marked) throw new Error("the slab has no motif in front");
  const [x, y, z] = marked.at;
  await app.open(`/object?id=slab-01&view=${[x - 60, y + 25, z, 0, 0, 0, 1, SPAN_MM].join("_")}`);
  const viewport = app.viewport("slab-01 in 3D");
  await expect(viewport).toBeVisible();
  await expect(app.page.getByLabel("Loading detail")).toBeHidden();
  const pxPerMm = ((await viewport.boundingBox())?.height ?? 0) / SPAN_MM;
  return { marked, viewport, x: 60 * pxPerMm, y: 25 * pxPerMm, radius: marked.radius * pxPerMm };
}

async function expectCopyFirst(app: WorkbenchPage, marked: ReturnType<typeof motifs>[number]) {
  await expect(app.hits.first()).toBeVisible();
  const [first] = readCsv(await app.export(/CSV/));
  const at = [first?.x, first?.y, first?.z].map(Number);
  const truth = motifs().find(
    (it) =>
      it.object === first?.object &&
      Math.hypot(...it.at.map((value, i) => value - (at[i] ?? 0))) < it.radius / 2,
  );
  expect(truth?.motif).toBe(marked.motif);
  expect(truth).not.toEqual(marked);
}

test(
  "a motif that is circled with the mouse finds its planted copy first",
  { tag: "@main" },
  async ({ app, page }) => {
    const { marked, viewport, x, y, radius } = await openNearMotif(app);
    await app.choose("Circle");
    await app.drag(viewport, [x, y], [x - radius, y]);
    await expectCopyFirst(app, marked);
    await app.expectAccessible();

    await app.hits.first().click();
    const match = app.viewport("The match on");
    await expect.poll(async () => app.count(await match.screenshot(), RIM)).toBeGreaterThan(500);
    await expect(page.getByLabel("Loading detail")).toBeHidden();
    const before = await match.screenshot();
    await app.drag(viewport, [0, 0], [60, 0]);
    await expect.poll(async () => before.equals(await match.screenshot())).toBe(false);
    await app.expectAccessible();
    expect(await app.count(await app.exportFigure(/best hits/), [190, 160, 130])).toBeGreaterThan(
      10_000,
    );

    await page.reload();
    await expect(match).toBeVisible();
    await page.goBack();
    await expect(match).toBeHidden();
    await page.goBack();
    await expect(app.hits).toHaveCount(0);
  },
);

test("a brushed region is named and saved, and its match is confirmed", async ({
  app,
  page,
  archive,
}) => {
  const { marked, viewport, x, y, radius } = await openNearMotif(app);
  await app.choose("Brush");
  for (const across of [-0.6, -0.2, 0.2, 0.6]) {
    const half = 0.8 * radius * Math.sqrt(1 - across ** 2);
    await app.drag(viewport, [x - half, y + across * radius], [x + half, y + across * radius]);
  }
  await app.button("Search").click();
  await expectCopyFirst(app, marked);

  await app.button("Save region").click();
  await page.getByLabel("Its name").fill("<i>rosette");
  await page.keyboard.press("Enter");
  await expect(app.button("<i>rosette")).toHaveAttribute("aria-pressed", "true");
  await app.hits.first().click();
  await app.button("Confirm").click();
  await expect(app.hits.first()).toContainText("Confirmed");
  expect(archive.currentDecisions()).toEqual([
    expect.stringMatching(/^region:<i>rosette region:<i>rosette on .* confirmed$/),
  ]);
  await app.expectAccessible();

  await app.button("Withdraw").click();
  // The buttons may change while it is still saving, and until then they do nothing.
  await expect(app.button("Reject")).toBeVisible();
  await expect(page.getByText("Saving…")).toBeHidden();
  await app.button("Reject").click();
  await expect(app.hits.first()).toContainText("Rejected");
  expect(archive.run("region", "list").total).toBe(2);

  // Once nothing stands on it, the region that was saved for the hit can be deleted.
  await expect(page.getByText("Saving…")).toBeHidden();
  await app.button("Withdraw").click();
  await expect(app.button("Confirm")).toBeVisible();
  await page
    .getByRole("region", { name: "The match" })
    .getByRole("heading")
    .getByRole("link")
    .click();
  await app.button(/^Delete the region <i>rosette on/).click();
  await app.button("Delete").click();
  await expect.poll(() => archive.run("region", "list").total).toBe(1);
});

test("a confirmed place stays in view beyond the first page", async ({ app, archive }) => {
  const [first, ...rest] = motifs();
  const other = rest.find((it) => it.motif !== first?.motif);
  for (const [name, it] of Object.entries({ first, other }))
    archive.run(
      "region",
      "save",
      name,
      it?.object ?? "",
      `--at=${it?.at.join() ?? ""}`,
      "--radius",
      String(it?.radius),
    );
  archive.run("confirm", "first", "other");
  await app.open(`/object?id=${first?.object ?? ""}&region=first&top=1`);
  await expect(app.hits).toHaveCount(2);
  await expect(app.hits.last()).toHaveText(/Not among the best.*Confirmed$/);
  await app.hits.last().click();
  await expect(app.button("Withdraw")).toBeVisible();
});

test("hits that are marked right or wrong steer the search, and it can be limited by kind", async ({
  app,
  page,
}) => {
  const { viewport, x, y, radius } = await openNearMotif(app);
  await app.choose("Circle");
  await app.drag(viewport, [x, y], [x - radius, y]);
  await expect(app.hits.first()).toContainText("Match");
  const [copy] = readCsv(await app.export(/CSV/));
  await app.hits.first().click();
  await app.button("More like this").click();
  await expect(page.getByRole("group", { name: "Examples" })).toContainText("Like a place on");
  await app.hits.last().click();
  await app.button("Fewer like this").click();
  await expect(app.hits.first()).toBeVisible();
  expect(readCsv(await app.export(/CSV/)).map((it) => it.x)).not.toContain(copy?.x);
  await app.expectAccessible();

  await app.button(/^Remove: Like/).click();
  await app.hits.first().click();
  await page.getByRole("link", { name: "Compare", exact: true }).click();
  await expect(page.getByRole("heading", { name: "Where they differ" })).toBeVisible();
  await page.goBack();

  await app.button("Kind and size").click();
  await page.getByLabel("Search", { exact: true }).selectOption("Sherds");
  await app.button("Apply").click();
  await expect(app.hits.first()).toContainText(/1\. s00/);
});
