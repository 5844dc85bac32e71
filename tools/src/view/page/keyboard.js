/**
 * Does what a key stands for, unless something else has, or the key is the browser's own.
 * @param {KeyboardEvent} event
 * @param {Record<string, (() => void) | undefined>} actions By key, such as `n` or `Shift+Home`.
 */
function dispatch(event, actions) {
  if (event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey) return;
  // Some layouts need Shift for a character, so it only counts with a named key.
  const isShifted = event.shiftKey && event.key.length > 1;
  const action = actions[isShifted ? `Shift+${event.key}` : event.key];
  if (!action) return;
  event.preventDefault();
  action();
}

/** Whether keys that are pressed in `target` are for it alone. @param {EventTarget | null} target */
function isField(target) {
  const fields =
    "input:not([type=checkbox], [type=button]), textarea, select:not(#agent), dialog *";
  return target instanceof Element && target.matches(fields);
}
