import { readCsv, simulated } from "./archive";
import { expect, test, type Bench } from "./bench";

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

/** Opens the slab so that its largest motif in front lies off the middle, and says where in pixels. */
async function openAtMotif(bench: Bench) {
  const [marked] = motifs()
    .filter((it) => it.object === "slab-01" && it.at[2] > 0)
    .sort((a, b) => b.radius - a.radius);
  if (!marked) throw new Error("the slab has no motif in front");
  const [x, y, z] = marked.at;
  await bench.open(`/object?id=slab-01&view=${[x - 60, y + 25, z, 0, 0, 0, 1, SPAN_MM].join("_")}`);
  const stage = bench.stage("slab-01 in 3D");
  await expect(stage).toBeVisible();
  await expect(bench.page.getByLabel("Loading detail")).toBeHidden();
  const pxPerMm = ((await stage.boundingBox())?.height ?? 0) / SPAN_MM;
  return { marked, stage, x: 60 * pxPerMm, y: 25 * pxPerMm, radius: marked.radius * pxPerMm };
}

async function expectCopyFirst(bench: Bench, marked: ReturnType<typeof motifs>[number]) {
  await expect(bench.hits.first()).toBeVisible();
  const [first] = readCsv(await bench.export(/CSV/));
  const at = [first?.x, first?.y, first?.z].map(Number);
  const planted = motifs().find(
    (it) =>
      it.object === first?.object &&
      Math.hypot(...it.at.map((value, i) => value - (at[i] ?? 0))) < it.radius / 2,
  );
  expect(planted?.motif).toBe(marked.motif);
  expect(planted).not.toEqual(marked);
}

test("a motif that is circled with the mouse finds its planted copy first", async ({
  bench,
  page,
}) => {
  const { marked, stage, x, y, radius } = await openAtMotif(bench);
  await bench.choose("Circle");
  await bench.drag(stage, [x, y], [x - radius, y]);
  await expectCopyFirst(bench, marked);
  await bench.expectAccessible();

  await bench.hits.first().click();
  const match = bench.stage("The match on");
  await expect.poll(async () => bench.count(await match.screenshot(), RIM)).toBeGreaterThan(500);
  await expect(page.getByLabel("Loading detail")).toBeHidden();
  const before = await match.screenshot();
  await bench.drag(stage, [0, 0], [60, 0]);
  await expect.poll(async () => before.equals(await match.screenshot())).toBe(false);
  await bench.expectAccessible();
  expect(await bench.count(await bench.export(/best hits/), [190, 160, 130])).toBeGreaterThan(
    10_000,
  );

  await page.reload();
  await expect(match).toBeVisible();
  await page.goBack();
  await expect(match).toBeHidden();
  await page.goBack();
  await expect(bench.hits).toHaveCount(0);
});

test("a brushed region is named and saved, and its match is confirmed", async ({
  bench,
  page,
  archive,
}) => {
  const { marked, stage, x, y, radius } = await openAtMotif(bench);
  await bench.choose("Brush");
  for (const across of [-0.6, -0.2, 0.2, 0.6]) {
    const half = 0.8 * radius * Math.sqrt(1 - across ** 2);
    await bench.drag(stage, [x - half, y + across * radius], [x + half, y + across * radius]);
  }
  await bench.button("Search").click();
  await expectCopyFirst(bench, marked);

  await bench.button("Save region").click();
  await page.getByLabel("Its name").fill("<i>rosette");
  await page.keyboard.press("Enter");
  await expect(bench.button("<i>rosette")).toHaveAttribute("aria-pressed", "true");
  await bench.hits.first().click();
  await bench.button("Confirm").click();
  await expect(bench.hits.first()).toContainText("Confirmed");
  expect(archive.standing()).toEqual([
    expect.stringMatching(/^region:<i>rosette region:<i>rosette on .* confirmed$/),
  ]);
  await bench.expectAccessible();

  await bench.button("Withdraw").click();
  // The buttons may change while it is still saving, and until then they do nothing.
  await expect(bench.button("Reject")).toBeVisible();
  await expect(page.getByText("Saving…")).toBeHidden();
  await bench.button("Reject").click();
  await expect(bench.hits.first()).toContainText("Rejected");
  expect(archive.run("region", "list").total).toBe(2);
});
