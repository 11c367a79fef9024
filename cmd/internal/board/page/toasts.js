// @ts-check
// This file shows messages at the foot of the page. Each that can be undone has a minute of its own.
import {$, stamp, write} from "./topics.js";

/**
 * Shows a message, and returns its Undo button. leave moves the focus away from that, to where the person was.
 * @type {(text: string, undo?: () => Promise<string>, leave?: () => void) => HTMLElement}
 */
export function toast(text, undo, leave) {
  const item = stamp("message"), button = $("button", item);
  const blur = () => document.activeElement === button && leave?.();
  const remove = () => {
    blur();
    item.remove();
  };
  for (const older of $("#toast").querySelectorAll("div:has(button[hidden])")) older.remove();
  write($("span", item), text);
  button.hidden = !undo;
  button.onkeydown = (/** @type {KeyboardEvent} */ event) => event.key === "Escape" && blur();
  button.onclick = async () => {
    if (!undo || button.ariaDisabled) return;
    button.ariaDisabled = "true";
    try {
      toast(await undo());
      remove();
    } catch (error) {
      button.ariaDisabled = null;
      toast(`Not undone: ${/** @type {Error} */ (error).message}`);
    }
  };
  $("#toast").append(item);
  $("#toast").scrollTop = $("#toast").scrollHeight;
  setTimeout(remove, undo ? 60_000 : 8000);
  return button;
}
