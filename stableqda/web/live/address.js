// The host's address: a scenario's link and, in an embed, the controls to `show`.

export class Address {
  constructor(host) {
    this.host = host;
  }

  // Empty if the address names no scenario.
  get link() {
    const parts = this.host.readLink().split("&");
    return parts.some((part) => part.startsWith("v=")) ? parts.filter((part) => !part.startsWith("show=")).join("&") : "";
  }

  // The names of an embed's controls, or null on a whole page.
  get shown() {
    return new URLSearchParams(this.host.readLink()).get("show")?.split(",").filter(Boolean) ?? null;
  }

  write(link) {
    this.host.writeLink(withControls(link, this.shown));
  }
}

export const withControls = (link, names) => (names ? `${link}&show=${names.map(encodeURIComponent).join(",")}` : link);
