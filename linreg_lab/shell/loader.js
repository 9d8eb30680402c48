// All that travels with each scene. The player's own modules are files, which the browser keeps.

export default function load(component) {
  const { data, parentElement } = component;
  const root = parentElement.querySelector(".linreg-player");
  if (root && !root.player) root.style.minHeight = `${data.height}px`;
  import(new URL(data.module, document.baseURI)).then(
    (module) => module[root ? "mount" : "keepNotches"](component),
    () => root?.replaceChildren(data.failure),
  );
  return () => {
    root?.player?.destroy();
    if (root) root.player = undefined;
  };
}
