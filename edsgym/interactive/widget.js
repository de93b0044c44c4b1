// Passes keys, clicks and beats to a session in the kernel, and shows what it answers.

const KEYS = { " ": "space", Enter: "return" };

function element(parent, tag, className) {
  return parent.appendChild(Object.assign(document.createElement(tag), { className }));
}

function keyName(event) {
  return KEYS[event.key] ?? event.key.replace("Arrow", "").toLowerCase();
}

// Children are made anew only when they differ, so that a button survives from press to release.
function fill(parent, items, make) {
  const shown = JSON.stringify(items);
  if (parent.shown === shown) return;
  parent.shown = shown;
  parent.replaceChildren();
  items.forEach(make);
}

function render({ model, el }) {
  const root = element(el, "div", "eds-play");
  const controls = element(root, "div", "eds-controls");
  const status = element(root, "div", "eds-status");
  const body = element(root, "div", "eds-body");
  const board = element(body, "div", "eds-board");
  const image = element(board, "img", "eds-picture");
  const text = element(board, "pre", "eds-text");
  const choices = element(board, "div", "eds-choices");
  const typed = element(board, "input", "eds-typed");
  const panel = element(body, "div", "eds-panel");
  root.tabIndex = 0;
  root.dataset.lmSuppressShortcuts = "true"; // JupyterLab then leaves the keys alone
  image.draggable = false;

  let waiting = []; // events for the next message, which goes when the last one is answered
  let busy = false;
  let due = 0; // the time of the next beat
  let timer;

  function flush() {
    clearTimeout(timer);
    if (busy) return;
    const { running, period } = model.get("_view");
    const now = performance.now();
    const live = running && root.matches(":focus-within");
    // A key may have the next beat early, so that it shows at once and the pace is kept.
    const keyed = waiting.some(([kind]) => kind === "down");
    if ((live || keyed) && now >= due - (keyed ? period : 1)) {
      waiting.push(["beat"]);
      due = Math.max(due, now - (running ? period : 0)) + period;
    }
    if (waiting.length) {
      busy = true;
      model.send(waiting);
      waiting = [];
    } else if (live) {
      timer = setTimeout(flush, due - now);
    }
  }

  function send(...event) {
    if (event[0] === "point") waiting = waiting.filter(([kind]) => kind !== "point");
    waiting.push(event);
    flush();
  }

  function button(parent, label, ...event) {
    const made = element(parent, "button", "");
    made.textContent = label;
    made.onclick = () => {
      root.focus({ preventScroll: true });
      send(...event);
    };
    return made;
  }

  function showImage() {
    const bytes = model.get("_image");
    if (!bytes?.byteLength) return;
    URL.revokeObjectURL(image.src);
    image.src = URL.createObjectURL(new Blob([bytes], { type: "image/png" }));
  }

  function showView() {
    const view = model.get("_view");
    image.alt = view.title;
    image.hidden = view.text !== null;
    text.hidden = view.text === null;
    text.textContent = view.text;
    status.textContent = view.status;
    typed.hidden = !view.prompt;
    typed.placeholder = view.prompt;
    fill(controls, view.controls, ([key, label]) => {
      element(button(controls, label, "press", key), "kbd", "").textContent = key;
    });
    fill(choices, view.choices, ([action, label]) => button(choices, label, "choose", action));
    fill(panel, view.panel, (line) => {
      const marked = line.startsWith("> ");
      const paragraph = element(panel, "div", marked ? "eds-marked" : "");
      paragraph.textContent = marked ? line.replace("> ", "▸ ") : line;
    });
    busy = false;
    flush();
  }

  function pixel(event) {
    const box = image.getBoundingClientRect();
    const zoom = image.naturalWidth / box.width;
    return [event.clientX - box.left, event.clientY - box.top].map((n) => Math.round(n * zoom));
  }

  root.onkeydown = (event) => {
    event.stopPropagation();
    if (event.key === "Escape") return event.target.blur();
    if (event.target === typed) return event.key === "Enter" ? send("choose", typed.value) : null;
    if (event.ctrlKey || event.metaKey || event.altKey || /^F\d/.test(event.key)) return;
    event.preventDefault();
    if (!event.repeat) send("down", keyName(event));
  };
  root.onkeyup = (event) => send("up", keyName(event));
  root.addEventListener("focusin", flush);
  root.addEventListener("focusout", () => send("leave"));
  root.onmousedown = (event) => {
    event.stopPropagation(); // or else the notebook takes the focus for its cell
    if (event.target === image && event.button !== 1) {
      root.focus({ preventScroll: true });
      send("click", ...pixel(event), event.button === 2);
    }
  };
  image.onmousemove = (event) => {
    if (root.matches(":focus-within")) send("point", ...pixel(event));
  };
  image.oncontextmenu = (event) => {
    event.preventDefault();
    event.stopPropagation();
  };

  model.on("change:_image", showImage);
  model.on("change:_view", showView);
  showImage();
  showView();
  return () => {
    clearTimeout(timer);
    model.off("change:_image", showImage);
    model.off("change:_view", showView);
  };
}

export default { render };
