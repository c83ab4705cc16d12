// The source, with each line shaded by its share of the chosen kernel's steps.
import { byId, html, isSamePlace } from "./elements.js";

const stepsOf = (lines) => lines.reduce((sum, line) => sum + line.steps, 0);

export const stepsAt = (kernel, place) => stepsOf(kernel.lines.filter((line) => isSamePlace(line, place)));

function drawLine(place, text, { steps, total, most, faults }, choose) {
  const isFault = faults.some((fault) => isSamePlace(fault, place));
  const isRelated = faults.some((fault) => fault.related.some((other) => isSamePlace(other, place)));
  const share = steps > 0 ? `${Math.max(1, Math.round((100 * steps) / total))}%` : "";
  const parts = [
    html("span", { class: "share" }, isFault ? "fault" : isRelated ? "also" : share),
    html("span", { class: "number" }, place.line),
    html("span", {}, text),
  ];
  const style = isFault || isRelated ? "line faulty" : "line";
  if (steps === 0 && !isFault && !isRelated) return html("div", { class: style }, ...parts);

  const line = html("button", { class: style, type: "button" }, ...parts);
  line.place = place;
  if (steps > 0) line.style.setProperty("--heat", 0.12 + (0.88 * steps) / most);
  line.addEventListener("click", () => choose(place));
  return line;
}

export function drawSource(profile, kernel, choose) {
  const { faults } = profile;
  const total = stepsOf(kernel.lines);
  const most = Math.max(...kernel.lines.map((line) => stepsAt(kernel, line)));
  const places = [...kernel.lines, ...profile.findings, ...faults, ...faults.flatMap((fault) => fault.related)];
  const drawFile = ({ name, lines }) => {
    const drawn = lines.map(([line, text]) => {
      const place = { file: name, line };
      return drawLine(place, text, { steps: stepsAt(kernel, place), total, most, faults }, choose);
    });
    return html("div", { class: "file" }, html("h3", {}, name), ...drawn);
  };
  byId("source").replaceChildren(
    ...withCountedLines(profile.files, kernel)
      .filter((file) => places.some((place) => place.file === file.name))
      .map(drawFile),
  );
}

// A line whose file has gone, or did not fit, can still be chosen.
function withCountedLines(files, kernel) {
  const texts = new Map(files.map((file) => [file.name, new Map(file.lines)]));
  for (const { file, line } of kernel.lines) {
    if (!texts.has(file)) texts.set(file, new Map());
    if (!texts.get(file).has(line)) texts.get(file).set(line, "(this line's text is not available)");
  }
  return [...texts].map(([name, lines]) => ({ name, lines: [...lines].sort((a, b) => a[0] - b[0]) }));
}

export function markChosenLine(place) {
  const pane = byId("source");
  for (const line of pane.querySelectorAll("button")) {
    const isChosen = isSamePlace(line.place, place);
    line.setAttribute("aria-current", isChosen);
    const below = line.offsetTop - pane.scrollTop;
    if (isChosen && (below < 0 || below > pane.clientHeight - line.offsetHeight)) {
      pane.scrollTop = line.offsetTop - pane.clientHeight / 2;
    }
  }
}
