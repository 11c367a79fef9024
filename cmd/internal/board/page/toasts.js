// @ts-check
// This file shows messages at the foot of the page. Each has a minute of its own, and changes in place, so that no button moves.
import {$, hold, stamp, write} from "./topics.js";

/**
 * @typedef {object} Options
 * @property {string} [detail] tells the message from another with the same text.
 * @property {() => Promise<string>} [undo] takes the change back, and says how that ended. If it fails, it can be tried again.
 * @property {() => void} [leave] moves the focus from the message to where the person was.
 */

/**
 * Shows a message, and returns its first button.
 * @type {(text: string, options?: Options) => HTMLElement}
 */
export function toast(text, {detail = "", undo, leave = () => $("main").focus({preventScroll: true})} = {}) {
  const item = stamp("message"), undoButton = $(".undo", item), closeButton = $(".close", item);
  const blur = () => {
    if (item.contains(document.activeElement)) leave();
  };
  const remove = () => {
    blur();
    item.remove();
  };
  let timer = setTimeout(remove, 60_000);
  write($("span", item), text);
  write($("small", item), detail);
  undoButton.hidden = !undo;
  undoButton.ariaLabel = `Undo: ${text} ${detail}`;
  closeButton.ariaLabel = `Close: ${text} ${detail}`;
  item.addEventListener("keydown", event => {
    if (event.key === "Escape") blur();
    // A key that is still down from pressing × must not press Undo too.
    if (event.key === "Enter" && event.repeat) event.preventDefault();
  });
  closeButton.addEventListener("click", (/** @type {MouseEvent} */ event) => hold([item], event).then(remove));
  undoButton.addEventListener("click", async () => {
    if (!undo || undoButton.ariaDisabled || item.classList.contains("leaving")) return;
    undoButton.ariaDisabled = "true";
    item.style.minHeight = `${item.offsetHeight}px`;
    try {
      write($("span", item), await undo());
      blur();
      undoButton.hidden = true;
    } catch (error) {
      write($("span", item), /** @type {Error} */ (error).message);
      undoButton.ariaDisabled = null;
    }
    clearTimeout(timer);
    timer = setTimeout(remove, 20_000);
  });
  for (const older of $("#toast").children) if (!undo && older.textContent === item.textContent) older.remove();
  $("#toast").append(item);
  $("#toast").scrollTop = $("#toast").scrollHeight;
  return undo ? undoButton : closeButton;
}
