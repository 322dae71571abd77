// Runs examples away from the page, so that an endless loop can be stopped.
let session;

async function start(address) {
  const { loadPyodide } = await import(new URL("pyodide.mjs", address));
  const pyodide = await loadPyodide({ indexURL: address });
  for (const path of ["../bayes_pure.py", "session.py"]) {
    const response = await fetch(new URL(path, import.meta.url));
    pyodide.FS.writeFile(path.split("/").pop(), await response.text());
  }
  return pyodide.pyimport("session");
}

onmessage = async ({ data: { address, earlier, source } }) => {
  try {
    session ??= await start(address);
    postMessage({ running: true });
    const result = session.run(earlier, source);
    const [text, pictures] = result.toJs();
    result.destroy();
    postMessage({ text, pictures });
  } catch (error) {
    postMessage({ failure: session ? `Python stopped: ${error.message}` : `Could not load Python from ${address}` });
  }
};
