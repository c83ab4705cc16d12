// A stretch of one array, with each element coloured by who touched it first.
import { byId, coordinatesText, plural, setOptions } from "./elements.js";
import { activeLanes, arrayName, LANES } from "./request.js";

// Neighbours in this list differ in lightness, and it has no green to confuse with a red.
const PALETTE = ["#0b62a4", "#f5b041", "#4b3f72", "#9ad0f5", "#8a4b00", "#f0e442", "#59636e", "#e8b7d4"];
const FAULT_COLOUR = "#6a1b9a";
const LABELS_WIDTH = 70;
const WRAP_LENGTH = 64;

const map = { kernel: null, request: null, shaped: null, cursor: 0, cell: 1, rowLength: 1 };

const shownArray = () => map.kernel.arrays[byId("array").selectedIndex];
const shownTouches = () => shownArray()[byId("direction").value] ?? [];
const elementCount = (array) => Math.floor(array.bytes / array.elementBytes);

function touchAt(index) {
  const [block, thread, times] = shownTouches().slice(3 * index, 3 * index + 3);
  return times ? { block, thread, times, warp: Math.floor(thread / LANES) } : null;
}

// Where the chosen warp's lanes point, counted from the start of the stretch.
function lanesOnMap() {
  const array = shownArray();
  if (!map.request || map.kernel.arrays[map.request.array] !== array) return [];
  return activeLanes(map.request).map(({ lane, offset }) => ({
    index: Math.floor(offset / array.elementBytes) - array.firstElement,
    isFault: lane === map.request.faultyLane,
  }));
}

// The shape is not known, but a pitch, a stride between lanes or a square size hints at it.
function likelyRowLength(array) {
  if (array.pitch > 0) return Math.floor(array.pitch / array.elementBytes);
  const elements = elementCount(array);
  for (const access of map.kernel.accesses) {
    const { array: index, offsets } = access.requests[0];
    if (map.kernel.arrays[index] !== array || offsets[0] === null) continue;
    const stride = (offsets[1] - offsets[0]) / array.elementBytes;
    if (stride >= 16 && elements % stride === 0) return stride;
  }
  return array.threads[1] > 1 && Number.isInteger(Math.sqrt(elements)) ? Math.sqrt(elements) : null;
}

function describeCursor() {
  const array = shownArray();
  const element = array.firstElement + map.cursor;
  const position =
    byId("layout").value === "2D"
      ? ` (row ${Math.floor(element / map.rowLength)}, column ${element % map.rowLength})`
      : "";
  const touch = touchAt(map.cursor);
  const verb = byId("direction").value === "loads" ? "loaded" : "stored";
  if (element >= elementCount(array)) return `Element ${element}${position} is past the end of the array.`;
  if (!touch) return `Element ${element}${position} was not ${verb}.`;
  return (
    `Element ${element}${position} was ${verb} ${plural(touch.times, "time")}, first by ` +
    `block ${coordinatesText(touch.block, array.blocks)}, thread ${coordinatesText(touch.thread, array.threads)}.`
  );
}

// A fault just past the end is drawn too.
function cellCount() {
  const inSample = shownTouches().length / 3;
  const fault = lanesOnMap().find((lane) => lane.isFault && lane.index < inSample + 4 * WRAP_LENGTH);
  return Math.max(inSample, fault ? fault.index + 1 : 0);
}

function cornerOf(index) {
  const position = index + (shownArray().firstElement % map.rowLength);
  return [LABELS_WIDTH + (position % map.rowLength) * map.cell, Math.floor(position / map.rowLength) * map.cell + 1];
}

function drawCell(pen, index) {
  const [x, y] = cornerOf(index);
  const value = touchAt(index)?.[byId("colouring").value];
  const side = map.cell > 5 ? map.cell - 1 : map.cell;
  pen.fillStyle = value === undefined ? "#f3f5f7" : PALETTE[value % PALETTE.length];
  if (index < shownTouches().length / 3) pen.fillRect(x, y, side, side);
  if (value === undefined || map.cell < 18) return;
  pen.fillStyle = value % 2 === 0 ? "white" : "black";
  pen.fillText(value, x + side / 2, y + side / 2, side);
}

function drawMarks(pen) {
  const frame = (index, colour, width) => {
    pen.strokeStyle = colour;
    pen.lineWidth = width;
    pen.strokeRect(...cornerOf(index), map.cell - 1, map.cell - 1);
  };
  for (const { index, isFault } of lanesOnMap().filter((lane) => lane.index >= 0)) {
    frame(index, "black", 2);
    if (!isFault) continue;
    const [x, y] = cornerOf(index);
    pen.fillStyle = FAULT_COLOUR;
    pen.fillRect(x, y, map.cell, map.cell);
    pen.fillStyle = "white";
    pen.fillText("✕", x + map.cell / 2, y + map.cell / 2, map.cell);
  }
  frame(map.cursor, "white", 5);
  frame(map.cursor, "black", 3);
}

function drawMap() {
  const array = shownArray();
  const cells = cellCount();
  const is2D = byId("layout").value === "2D";
  const typed = Math.floor(byId("row-length").valueAsNumber);
  byId("row-length").disabled = !is2D;
  map.rowLength = is2D && typed >= 1 ? Math.min(typed, 16384) : WRAP_LENGTH;
  map.cursor = Math.max(0, Math.min(map.cursor, cells - 1));
  const rows = Math.ceil((cells + (array.firstElement % map.rowLength)) / map.rowLength);
  // A canvas has a largest size, which long rows and long columns must stay within.
  const largest = Math.floor(16400 / Math.max(rows, map.rowLength));
  map.cell = Math.max(1, Math.min(20, largest, Math.max(4, Math.floor(1300 / map.rowLength))));

  const canvas = byId("map");
  canvas.width = LABELS_WIDTH + map.rowLength * map.cell + 2;
  canvas.height = rows * map.cell + 12;
  const pen = canvas.getContext("2d");
  pen.font = "10px system-ui, sans-serif";
  pen.textBaseline = "middle";
  const firstRow = Math.floor(array.firstElement / map.rowLength);
  for (let row = 0; row < rows; row += Math.ceil(14 / map.cell)) {
    const label = is2D ? `row ${firstRow + row}` : (firstRow + row) * map.rowLength;
    pen.fillText(label, 0, row * map.cell + Math.max(6, map.cell / 2));
  }
  pen.textAlign = "center";
  for (let index = 0; index < cells; ++index) drawCell(pen, index);
  drawMarks(pen);

  byId("element").textContent = describeCursor();
  byId("map-note").textContent =
    `The sample has ${shownTouches().length / 3} of the array's ${elementCount(array)} elements, taken as ` +
    `${plural(array.elementBytes, "byte")} each, in the first launch that used it` +
    `${array.isShared ? " and its first block" : ""}. Pale elements were not touched, and the colours repeat. ` +
    "Frames mark the chosen warp's elements. Click an element, or use the arrow keys.";
}

function chooseArray(direction) {
  const array = shownArray();
  const directions = ["loads", "stores"].filter((each) => array[each].length > 0);
  setOptions(byId("direction"), directions, Math.max(0, directions.indexOf(direction)));
  if (map.shaped !== array) {
    const rowLength = likelyRowLength(array);
    byId("layout").value = rowLength ? "2D" : "1D";
    byId("row-length").value = rowLength ?? WRAP_LENGTH;
    map.shaped = array;
  }
  const lanes = lanesOnMap();
  map.cursor = (lanes.find((lane) => lane.isFault) ?? lanes[0])?.index ?? 0;
  drawMap();
  scrollToCursor();
}

function scrollToCursor() {
  const pane = byId("map").parentElement;
  const [x, y] = cornerOf(map.cursor);
  if (y < pane.scrollTop || y + map.cell > pane.scrollTop + pane.clientHeight)
    pane.scrollTop = y - pane.clientHeight / 2;
  if (x < pane.scrollLeft || x + map.cell > pane.scrollLeft + pane.clientWidth)
    pane.scrollLeft = x - pane.clientWidth / 2;
}

// Shows the array that `request` uses, or else the kernel's first.
export function showArrays(kernel, request, isLoad) {
  byId("array-section").hidden = kernel.arrays.length === 0;
  if (kernel.arrays.length === 0) return;
  Object.assign(map, { kernel, request });
  setOptions(byId("array"), kernel.arrays.map(arrayName), request?.array ?? 0);
  chooseArray(isLoad ? "loads" : "stores");
}

export function listenToArrayControls() {
  byId("array").addEventListener("change", () => chooseArray(byId("direction").value));
  for (const id of ["direction", "colouring", "layout", "row-length"]) byId(id).addEventListener("input", drawMap);
  byId("map").addEventListener("click", ({ offsetX, offsetY }) => {
    const column = Math.floor((offsetX - LABELS_WIDTH) / map.cell);
    if (column < 0 || column >= map.rowLength) return;
    const row = Math.floor((offsetY - 1) / map.cell);
    map.cursor = row * map.rowLength + column - (shownArray().firstElement % map.rowLength);
    drawMap();
  });
  byId("map").addEventListener("keydown", (event) => {
    const move = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -map.rowLength, ArrowDown: map.rowLength }[event.key];
    if (move === undefined) return;
    event.preventDefault();
    if (map.cursor + move >= 0 && map.cursor + move < cellCount()) map.cursor += move;
    drawMap();
    scrollToCursor();
  });
}
