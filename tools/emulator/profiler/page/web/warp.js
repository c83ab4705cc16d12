// One request: a warp's 32 lanes, drawn against the sectors or the banks that they touch.
import { box, coordinatesText, plural, svg, words } from "./elements.js";
import { activeLanes, BANKS, bankOf, LANES, passesOf, SECTOR_BYTES, sectorsOf, wordOf } from "./request.js";

const LEFT = 62;
const COLUMN = 22;
const WIDTH = LANES * COLUMN;
const LANES_TOP = 22;
const LANES_BOTTOM = LANES_TOP + 22;
const MEMORY_TOP = 124;

const middleOf = (column) => LEFT + (column + 0.5) * COLUMN;

function drawLanes(request, array) {
  const lanes = request.offsets.map((offset, lane) => {
    const style = offset === null ? "idle" : lane === request.faultyLane ? "fault" : "useful";
    const doing = offset === null ? "is idle" : `uses element ${Math.floor(offset / array.elementBytes)}`;
    const thread = coordinatesText(request.warp * LANES + lane, request.threads);
    return svg(
      "g",
      { class: "lane" },
      svg("title", {}, `Lane ${lane}, thread ${thread}, ${doing}`),
      box(style, LEFT + lane * COLUMN + 1, LANES_TOP, COLUMN - 2, LANES_BOTTOM - LANES_TOP),
      words(offset === null ? "centred small" : "centred small on-dark", middleOf(lane), LANES_TOP + 15, lane),
      lane === request.faultyLane ? words("centred fault", middleOf(lane), LANES_TOP - 5, "fault") : "",
    );
  });
  return [words("caption", 0, LANES_TOP + 15, "lanes"), ...lanes];
}

function drawLink(request, lane, x) {
  const style = lane === request.faultyLane ? "link fault" : "link";
  return svg("line", { class: style, x1: middleOf(lane), y1: LANES_BOTTOM, x2: x, y2: MEMORY_TOP });
}

function drawKey(y, entries) {
  return entries.flatMap(([style, meaning], i) => [
    box(style, LEFT + i * 230, y, 16, 12),
    words("caption", LEFT + i * 230 + 22, y + 11, meaning),
  ]);
}

function drawSectors(request, array) {
  const sectors = sectorsOf(request, array);
  const used = sectors.reduce((sum, sector) => sum + sector.used.size, 0);
  const fewest = Math.ceil(used / SECTOR_BYTES);
  const slot = WIDTH / Math.max(sectors.length, 4);
  const byte = (slot - 4) / SECTOR_BYTES;
  const shapes = [words("caption", 0, MEMORY_TOP + 26, "sectors")];
  sectors.forEach((sector, i) => {
    const x = LEFT + i * slot + 2;
    const shape = svg("g", { class: "sector" }, box("unused", x, MEMORY_TOP, slot - 4, 44));
    for (const at of sector.used) {
      const offset = sector.number * SECTOR_BYTES + at - array.misalignment;
      const style = offset < 0 || offset >= array.bytes ? "fault" : "useful";
      shape.append(box(style, x + at * byte, MEMORY_TOP, byte, 44));
    }
    shapes.push(shape, box("outline", x, MEMORY_TOP, slot - 4, 44));
    shapes.push(words("centred small", x + slot / 2 - 2, MEMORY_TOP + 57, i + 1));
    for (const { lane, byte: at } of sector.lanes) {
      shapes.push(drawLink(request, lane, x + (at + request.bytes / 2) * byte));
    }
  });

  let bottom = MEMORY_TOP + 70;
  if (fewest < sectors.length) {
    shapes.push(words("caption", 0, bottom + 26, "at best"));
    for (let i = 0; i < fewest; ++i) shapes.push(box("useful", LEFT + i * slot + 2, bottom, slot - 4, 44));
    bottom += 58;
  }
  const key = [
    ["useful", "bytes that a lane uses"],
    ["unused", "bytes fetched for nothing"],
    ["idle", "idle lane"],
  ];
  const fetched = sectors.length * SECTOR_BYTES;
  const verdict =
    `The warp touches ${plural(sectors.length, "sector")} of 32 bytes, and uses ${used} of those ${fetched} bytes.` +
    (fewest < sectors.length ? ` Side by side and aligned, they would fit in ${fewest}.` : "");
  return { shapes: [...shapes, ...drawKey(bottom, key)], bottom: bottom + 18, verdict };
}

function drawBanks(request, array) {
  const passes = passesOf(request, array);
  const row = passes.length > 8 ? 12 : 20;
  const shapes = [words("caption", 0, MEMORY_TOP + 13, "banks")];
  for (let bank = 0; bank < BANKS; ++bank) {
    shapes.push(box("outline", LEFT + bank * COLUMN + 1, MEMORY_TOP, COLUMN - 2, 18));
    shapes.push(words("centred small", middleOf(bank), MEMORY_TOP + 13, bank));
  }
  for (const { lane, offset } of activeLanes(request)) {
    shapes.push(drawLink(request, lane, middleOf(bankOf(wordOf(offset, array)))));
  }
  passes.forEach((pass, i) => {
    const y = MEMORY_TOP + 22 + i * row;
    const shape = svg("g", { class: "pass" }, box("empty", LEFT, y, WIDTH, row - 1));
    shape.append(words("small", 0, y + row / 2 + 3, `pass ${i + 1}`));
    for (const { bank, lanes } of pass.words) {
      const style = lanes.includes(request.faultyLane) ? "fault" : pass.isConflict ? "waste" : "useful";
      const label = lanes.length === 1 ? lanes[0] : `×${lanes.length}`;
      shape.append(
        box(style, LEFT + bank * COLUMN + 1, y, COLUMN - 2, row - 1),
        words(style === "waste" ? "centred small" : "centred small on-dark", middleOf(bank), y + row / 2 + 3, label),
      );
    }
    shapes.push(shape);
  });

  const bottom = MEMORY_TOP + 32 + passes.length * row;
  const key = [
    ["useful", "lane that is served at once"],
    ["waste", "lane that waits for its bank"],
    ["idle", "idle lane"],
  ];
  const conflicts = passes.filter((pass) => pass.isConflict).length;
  const verdict =
    conflicts === 0
      ? `There is no bank conflict: shared memory serves the warp in ${plural(passes.length, "pass")}.`
      : `${plural(conflicts, "bank conflict")}: a bank serves one word at a time, ` +
        `so the warp needs ${passes.length} passes instead of ${passes.length - conflicts}.`;
  return { shapes: [...shapes, ...drawKey(bottom, key)], bottom: bottom + 18, verdict };
}

// Divergence shows best in the block as a whole.
function drawBlock(request, siblings, top) {
  const warps = Math.ceil((request.threads[0] * request.threads[1] * request.threads[2]) / LANES);
  const row = warps > 8 ? 11 : 15;
  const shapes = [words("caption", 0, top + 12, "The active lanes of every warp in the block, in this iteration:")];
  for (let warp = 0; warp < warps; ++warp) {
    const y = top + 20 + warp * row;
    const offsets = siblings.find((other) => other.warp === warp)?.offsets;
    shapes.push(words("small", 0, y + row - 4, `warp ${warp}`));
    if (!offsets) shapes.push(words("small", LEFT, y + row - 4, "makes no such request"));
    offsets?.forEach((offset, lane) => {
      shapes.push(box(offset === null ? "idle" : "useful", LEFT + lane * COLUMN + 2, y, COLUMN - 4, row - 3));
    });
  }
  return { shapes, bottom: top + 22 + warps * row };
}

function remarksOn(request, array, isAtomic) {
  const lanes = activeLanes(request);
  if (request.faultyLane !== undefined) {
    const element = Math.floor(request.offsets[request.faultyLane] / array.elementBytes);
    const elements = Math.floor(array.bytes / array.elementBytes);
    const where = element < 0 || element >= elements ? `, but the array has only elements 0 to ${elements - 1}` : "";
    return [`The fault is in lane ${request.faultyLane}. It uses element ${element}${where}.`];
  }
  const remarks = [];
  if (lanes.length < LANES) {
    remarks.push(
      `Only ${lanes.length} of the 32 lanes ${lanes.length === 1 ? "is" : "are"} active. The rest are idle.`,
    );
  }
  const addresses = new Set(lanes.map(({ offset }) => offset)).size;
  if (isAtomic && addresses < lanes.length) {
    remarks.push(
      `Their ${lanes.length} atomics go to ${plural(addresses, "address")}, so ${lanes.length - addresses} collide.`,
    );
  }
  return remarks;
}

// `siblings` are the same iteration's requests from all the block's warps, if the sample has them.
export function drawRequest(request, array, isAtomic, siblings) {
  const memory = (array.isShared ? drawBanks : drawSectors)(request, array);
  const isFaulty = request.faultyLane !== undefined;
  const diverges = !isFaulty && siblings.some((other) => other.offsets.includes(null));
  const block = diverges ? drawBlock(request, siblings, memory.bottom + 10) : { shapes: [], bottom: memory.bottom };
  const verdict = [...remarksOn(request, array, isAtomic), ...(isFaulty ? [] : [memory.verdict])].join(" ");
  const picture = svg(
    "svg",
    { viewBox: `0 0 ${LEFT + WIDTH + 8} ${block.bottom}`, role: "img", "aria-label": verdict },
    ...memory.shapes,
    ...drawLanes(request, array),
    ...block.shapes,
  );
  return { picture, verdict };
}
