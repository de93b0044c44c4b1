// Shows what timeline.py has prepared. It knows no rules, and only copies ready-made tiles.

const COLOURS = ["#3d8be0", "#e0483d", "#d69e00", "#00a87a", "#8f7fe8", "#d0609f", "#999933"];
const KEYFRAME = 64; // frames from one whole list of tiles to the next

const byId = (id) => document.getElementById(id);
const colourOf = (seat) => COLOURS[seat % COLOURS.length];
const clamp = (value, low, high) => Math.max(low, Math.min(high, value));

function shape(kind, attributes, text = "") {
  const element = document.createElementNS("http://www.w3.org/2000/svg", kind);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.textContent = text;
  return element;
}

async function unpacked(text) {
  const bytes = new Blob([Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0))]);
  return new Response(bytes.stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

async function loaded(address) {
  const image = Object.assign(new Image(), { src: address });
  await new Promise((resolve) => image.addEventListener("load", resolve));
  return createImageBitmap(image);
}

// Returns a function that puts a frame, given by its number, on the canvas.
function painter(canvas, { width, height, side, columns, changes }, sheets) {
  Object.assign(canvas, { width, height });
  const context = canvas.getContext("2d");
  const across = Math.ceil(width / side);
  const shown = new Int32Array(changes[0].length / 2).fill(-1);
  const apply = (tiles, pairs) => {
    for (let n = 0; n < pairs.length; n += 2) tiles[pairs[n]] = pairs[n + 1];
  };
  const keyframes = [];
  const running = shown.slice();
  changes.forEach((pairs, frame) => {
    apply(running, pairs);
    if (frame % KEYFRAME === 0) keyframes.push(running.slice());
  });
  return (frame) => {
    const tiles = keyframes[Math.floor(frame / KEYFRAME)].slice();
    for (let n = frame - (frame % KEYFRAME) + 1; n <= frame; n++) apply(tiles, changes[n]);
    tiles.forEach((tile, place) => {
      if (tile === shown[place]) return;
      const row = Math.floor(tile / columns);
      const from = [(tile % columns) * side, (row % columns) * side, side, side];
      const to = [(place % across) * side, Math.floor(place / across) * side, side, side];
      context.drawImage(sheets[Math.floor(row / columns)], ...from, ...to);
    });
    shown.set(tiles);
  };
}

// Adds an episode to the page, and returns a function that shows one of its steps.
function addEpisode(episode, sheets) {
  const section = document.querySelector("template").content.firstElementChild.cloneNode(true);
  const part = (selector) => section.querySelector(selector);
  const { steps, scores, ticks, frames, players } = episode;
  document.querySelector("main").append(section);
  part("header b").textContent = episode.game + (episode.seed ? `, seed ${episode.seed}` : "");
  part(frames ? "pre" : "canvas").remove();
  const paint = frames && painter(part("canvas"), frames, sheets);
  if (frames) part(".paths").setAttribute("viewBox", `0 0 ${frames.width} ${frames.height}`);

  const curve = part(".curve");
  const alike = episodes.filter((each) => each.game === episode.game); // share a scale
  const all = alike.flatMap((each) => each.scores.flat());
  const [low, high] = [Math.min, Math.max].map((pick) => all.reduce((a, b) => pick(a, b)));
  const labels = players.map((_, seat) => {
    const heightAt = (ply) => (high > low ? (high - scores[ply][seat]) / (high - low) : 0.5);
    const points = steps.map(([, ply], step) => [step / (last || 1), heightAt(ply)]);
    curve.append(shape("polyline", { points, stroke: colourOf(seat) }));
    const label = part(".scores").appendChild(document.createElement("span"));
    label.style.borderColor = colourOf(seat);
    return label;
  });
  curve.onpointerdown = curve.onpointermove = (event) => {
    const box = curve.getBoundingClientRect();
    if (event.buttons === 1) pauseAt(((event.clientX - box.left) / box.width) * last);
  };

  return (step) => {
    const [frame, ply] = steps[Math.min(step, steps.length - 1)];
    if (paint) paint(frame);
    else part("pre").textContent = episode.texts[frame];
    part("header span").textContent = `tick ${ticks[ply]} of ${ticks.at(-1)}`;
    labels.forEach((label, seat) => {
      label.textContent = `${players[seat]}: score ${Number(scores[ply][seat].toPrecision(6))}`;
    });
    for (const end of ["x1", "x2"]) part("line").setAttribute(end, step / (last || 1));
    const lines = (episode.paths?.[ply] ?? []).map(([points, followed]) =>
      shape("polyline", { points, stroke: "white", "stroke-dasharray": followed ? 0 : 4 }),
    );
    const places = Object.entries(episode.labels?.[ply] ?? {}).map(([name, [x, y]]) =>
      shape("text", { x, y }, name),
    );
    part(".paths").replaceChildren(...places, ...lines);
    const panel = part("aside");
    panel.innerHTML = episode.panels[ply]; // in which Python has escaped every name
    panel.style.minHeight = `${panel.offsetHeight}px`; // so that what is below stands still
    if (panel.querySelector("th")) document.querySelector("footer").hidden = false;
  };
}

function goTo(step) {
  position = clamp(step, 0, last);
  byId("slider").value = Math.floor(position);
  for (const show of views) show(Math.floor(position));
}

function setPlaying(playing) {
  cancelAnimationFrame(request);
  request = 0;
  byId("play").textContent = playing ? "Pause" : "Play";
  if (!playing) return;
  if (position >= last) goTo(0);
  let before = performance.now();
  request = requestAnimationFrame(function advance(now) {
    const seconds = clamp((now - before) / 1000, 0, 0.25); // a hidden tab does not run on
    before = now;
    request = requestAnimationFrame(advance);
    goTo(position + seconds * episodes[0].fps * byId("speed").value);
    if (position >= last) setPlaying(false);
  });
}

function pauseAt(step) {
  setPlaying(false);
  goTo(Math.round(step));
}

// A move can have many frames, as in tennis.
function moveBy(way) {
  const plyAt = (step) => longest.steps[step]?.[1];
  let step = Math.floor(position);
  const ply = plyAt(step);
  while (plyAt(step) === ply) step += way;
  while (step > 0 && step <= last && plyAt(step - 1) === plyAt(step)) step -= 1;
  pauseAt(step);
}

function changeSpeed(way) {
  const speed = byId("speed");
  speed.selectedIndex = clamp(speed.selectedIndex + way, 0, speed.length - 1);
}

// In a notebook, the page takes the height of its content, and the theme of its host.
function fitHost(frame) {
  const resize = () => frame.style.setProperty("height", `${document.body.offsetHeight + 2}px`);
  new ResizeObserver(resize).observe(document.body);
  const follow = () => {
    const [red, green, blue] = getComputedStyle(frame)
      .color.match(/[\d.]+/g)
      .map(Number);
    document.documentElement.style.colorScheme = red + green + blue > 384 ? "dark" : "light";
  };
  follow();
  setInterval(follow, 1000);
}

const KEYS = new Map([
  [" ", () => setPlaying(!request)],
  ["ArrowLeft", () => moveBy(-1)],
  ["ArrowRight", () => moveBy(1)],
  ["Home", () => pauseAt(0)],
  ["End", () => pauseAt(last)],
  ["+", () => changeSpeed(1)],
  ["-", () => changeSpeed(-1)],
]);

const data = JSON.parse(byId("data").textContent);
const episodes = await unpacked(data.timelines);
const sheets = await Promise.all(data.sheets.map((each) => Promise.all(each.map(loaded))));
const longest = episodes.reduce((a, b) => (b.steps.length > a.steps.length ? b : a));
const last = longest.steps.length - 1;
const views = episodes.map((episode, n) => addEpisode(episode, sheets[n]));
let position = 0;
let request = 0;

byId("slider").max = last;
byId("slider").oninput = (event) => pauseAt(event.target.value);
byId("play").onclick = KEYS.get(" ");
byId("back").onclick = KEYS.get("ArrowLeft");
byId("next").onclick = KEYS.get("ArrowRight");
document.onkeydown = (event) => {
  if (!KEYS.has(event.key) || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  KEYS.get(event.key)();
};
if (window.frameElement) fitHost(window.frameElement);
goTo(0);
