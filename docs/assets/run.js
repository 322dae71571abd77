// Gives each example a Run button. Nothing is fetched until one is pressed.
const examples = [...document.querySelectorAll(".example[data-pyodide]")];
const codeOf = (example) => example.querySelector("textarea")?.value ?? example.dataset.copy;
const make = (tag, properties) => Object.assign(document.createElement(tag), properties);
let worker;
let stopRunning; // Set while an example runs.

function discardWorker() {
  worker?.terminate();
  worker = undefined;
}

function equip(example, index) {
  const button = make("button", { textContent: "Run", className: "run", title: "Edit and run this in your browser" });
  const reset = make("button", { textContent: "Reset", hidden: true });
  const editor = make("textarea", { spellcheck: false, wrap: "off", autocapitalize: "off", ariaLabel: "Python code" });
  const output = make("pre", { className: "output", ariaLive: "polite" });
  const drawn = make("div", { className: "drawn" });
  const controls = make("div", { className: "controls" });
  controls.append(reset, button);
  example.append(controls);

  function fit() {
    editor.rows = editor.value.split("\n").length + 1;
  }

  function finish(text, pictures = []) {
    output.textContent = text;
    drawn.innerHTML = pictures.join(""); // The library escapes every label.
    button.textContent = "Run";
    stopRunning = undefined;
  }

  function fail(text) {
    discardWorker();
    finish(text);
  }

  function run() {
    stopRunning?.();
    if (!editor.isConnected) {
      editor.value = example.dataset.copy;
      controls.before(editor, output, drawn);
      example.classList.add("editing");
      reset.hidden = false;
      fit();
    }
    finish(worker ? "Running…" : "Loading Python (13 MB)…");
    button.textContent = "Stop";
    stopRunning = () => fail("Stopped.");
    worker ??= new Worker(new URL("worker.js", import.meta.url), { type: "module" });
    worker.onerror = () => fail("Could not start Python in this browser.");
    worker.onmessage = ({ data }) => {
      if (data.running) output.textContent = "Running…";
      else if (data.failure) fail(data.failure);
      else finish(data.text || (data.pictures.length ? "" : "(no output)"), data.pictures);
    };
    const address = new URL(example.dataset.pyodide, location).href;
    worker.postMessage({ address, earlier: examples.slice(0, index).map(codeOf), source: editor.value });
  }

  button.onclick = () => (button.textContent === "Stop" ? stopRunning() : run());
  editor.oninput = fit;
  editor.onkeydown = (event) => {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) run();
  };
  reset.onclick = () => {
    if (button.textContent === "Stop") stopRunning();
    for (const part of [editor, output, drawn]) part.remove();
    example.classList.remove("editing");
    reset.hidden = true;
  };
}

examples.forEach(equip);
