// Sends the CSRF token with every action, and shows the response in the dialog.

const dialog = document.querySelector("dialog");
const dialogBody = document.getElementById("dialog-body");

function isAction({ requestConfig }) {
  return requestConfig.verb === "post";
}

function openDialog() {
  if (!dialog.open) dialog.showModal();
  dialogBody.querySelector("[autofocus]").focus();
  document.dispatchEvent(new Event("action-completed"));
}

function showFailure(message) {
  dialogBody.replaceChildren(document.getElementById("request-failed").content.cloneNode(true));
  if (message) dialogBody.querySelector("p").textContent = message;
  openDialog();
}

document.addEventListener("htmx:configRequest", ({ detail }) => {
  detail.headers["X-CSRF-Token"] = document.body.dataset.csrf;
});

document.addEventListener("htmx:beforeSwap", ({ detail }) => {
  if (!isAction(detail) || !detail.isError) return;
  // Show an error that Sluice rendered as a dialog, but not a proxy's error page.
  detail.shouldSwap = detail.serverResponse.startsWith('<div class="dialog-content');
  if (!detail.shouldSwap) showFailure(detail.xhr.status === 403 && detail.serverResponse);
});

document.addEventListener("htmx:sendError", ({ detail }) => {
  if (isAction(detail)) showFailure();
});

dialogBody.addEventListener("htmx:afterSettle", openDialog);
