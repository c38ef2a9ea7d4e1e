// What a user sees and does in VS Code. Every action and expectation waits for the page.

import type { Locator, Page } from "playwright-core";

type Text = string | RegExp;

export class Workbench {
  readonly statusItem: Locator;
  readonly dialog: Locator;

  constructor(readonly page: Page) {
    this.statusItem = page.locator('.statusbar-item[id="scip-fresh.scip-fresh.status"]');
    this.dialog = page.locator(".monaco-dialog-box");
  }

  async expectStatus(state: string): Promise<void> {
    await this.statusItem.getByText(`SCIP: ${state}`, { exact: true }).waitFor();
  }

  /**
   * Records each state that the status item takes from now on, however briefly. The function that
   * is returned waits until the latest is `last`, and returns them all.
   */
  async recordStatuses(): Promise<(last: string) => Promise<string[]>> {
    const record = await this.statusItem.evaluateHandle((item) => {
      const read = () => item.textContent.replace("SCIP:", "").trim();
      const states: string[] = [];
      let current = read();
      new MutationObserver(() => {
        if (read() !== current) states.push((current = read()));
      }).observe(item, { childList: true, characterData: true, subtree: true });
      return states;
    });
    return async (last) => {
      await this.page.waitForFunction(([all, end]) => all.at(-1) === end, [record, last] as const);
      return record.jsonValue();
    };
  }

  /** Hovers over the status item and returns its tooltip. */
  async tooltip(): Promise<Locator> {
    await this.page.mouse.move(0, 0);
    await this.statusItem.hover();
    const tooltip = this.page.locator(".workbench-hover");
    await tooltip.waitFor();
    return tooltip;
  }

  /** Unfolds the SCIP Index view and returns it. */
  async view(): Promise<Locator> {
    const title = this.page.locator('h3:text-is("SCIP Index")');
    await title.click();
    return this.page.locator(".pane", { has: title });
  }

  problems(hasText: Text = "scip-fresh"): Locator {
    return this.page.locator(".markers-panel .monaco-list-row", { hasText });
  }

  notifications(hasText?: Text): Locator {
    return this.page.locator(".notification-toast", { hasText });
  }

  async run(command: string): Promise<void> {
    await this.page.keyboard.press("F1");
    await this.page.locator(".quick-input-box input").fill(`>${command}`);
    await this.pick(command);
  }

  async pick(label: string): Promise<void> {
    await this.page.locator(".quick-input-list .label-name", { hasText: label }).first().click();
  }

  async open(file: string): Promise<void> {
    await this.page.keyboard.press("Control+P");
    await this.page.locator(".quick-input-box input").fill(file);
    await this.pick(file);
    await this.expectOpen(file);
  }

  async expectOpen(file: string): Promise<void> {
    await this.page.locator(`.editor-instance .monaco-editor[data-uri$="/${file}"]`).waitFor();
  }

  /** Adds a line at the top of the open file, and leaves the cursor at its start. */
  async typeAtTop(line: string): Promise<void> {
    await this.page.locator(".editor-instance .view-lines").click();
    await this.page.keyboard.press("Control+Home");
    await this.page.keyboard.insertText(`${line}\n`);
    await this.page.keyboard.press("Control+Home");
    await this.page.locator(".tab.dirty").waitFor();
  }

  /** Applies a quick fix at the top of the open file. */
  async quickFix(title: string): Promise<void> {
    await this.page.locator(".editor-instance .view-lines").click();
    await this.page.keyboard.press("Control+Home");
    const fix = this.page.locator(".action-widget .monaco-list-row", { hasText: title }).first();
    const nothing = this.page.locator(".monaco-editor-overlaymessage");
    // VS Code's own request, a moment after the cursor moves, cancels one that is still running.
    for (let attempt = 0; attempt < 5 && !(await fix.isVisible()); attempt += 1) {
      await this.page.keyboard.press("Escape");
      await nothing.waitFor({ state: "detached" });
      await this.page.keyboard.press("Control+.");
      await fix.or(nothing).first().waitFor();
    }
    // The menu ignores the pointer until it has moved.
    await fix.hover({ force: true });
    await fix.click();
  }
}

export function button(within: Locator, name: Text): Locator {
  return within.getByRole("button", { name }).first();
}
