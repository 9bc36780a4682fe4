// Adds a button to the dock at the top left of the screen. It shows and hides a small panel.
// A decorator adds to one of the game's components without replacing its file, so other mods can add to it too.

Controls.loadStyle("STYLE_ADDRESS");

class DockButton {
  constructor(dock) {
    this.dock = dock;
    this.panel = null;
  }

  // The game calls these four methods, so each must be there.
  beforeAttach() {}

  afterAttach() {
    this.dock.addButton({
      tooltip: "LOC_NEW_NAME_NAME",
      modifierClass: "new-class",
      class: "new-class-button",
      callback: () => (this.panel ? this.hide() : this.show()),
    });
  }

  beforeDetach() {
    this.hide();
  }

  afterDetach() {}

  show() {
    this.panel = document.createElement("div");
    this.panel.classList.add("new-class-panel", "font-body", "text-base");
    this.panel.textContent = Locale.compose("LOC_NEW_NAME_MESSAGE", Game.turn);
    document.body.appendChild(this.panel);
  }

  hide() {
    this.panel?.remove();
    this.panel = null;
  }
}

Controls.decorate("panel-sub-system-dock", (dock) => new DockButton(dock));
