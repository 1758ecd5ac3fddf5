// Every page loads this, so that a form is posted once however often it is clicked.
// It disables no button, since a disabled button's name and value are left out of the request.
(() => {
  const LONGEST_WAIT_MS = 60_000; // for a browser that does not say when a request is given up
  let pending = null; // the submission whose answer this page is waiting for
  let sawFirstClick = false;

  const posts = (form) => form?.getAttribute("method")?.toLowerCase() === "post";

  // A download leaves the page in place and fires no event, so the server changes a cookie.
  const lastDownload = () => document.cookie.match(/(?:^|; )form_download=(\w+)/)?.[1];

  function release(submission) {
    if (pending === submission) pending = null;
  }

  // If the answer is quick, a double click's second half lands on the next page, on whatever is there.
  function ignoreSecondClick(event) {
    if (event.detail === 1) sawFirstClick = true;
    if (event.detail < 2) return;
    const control = event.target.closest("button, input");
    if (!sawFirstClick || (control?.type === "submit" && posts(control.form))) {
      event.preventDefault();
      event.stopPropagation();
    }
  }

  function submitOnce(event) {
    if (event.defaultPrevented || !posts(event.target)) return;
    if (pending && pending.download === lastDownload()) {
      event.preventDefault();
      return;
    }
    pending = { download: lastDownload() };
    setTimeout(release, LONGEST_WAIT_MS, pending);
  }

  function releaseIfStopped(event) {
    const submission = pending;
    if (event.formData) event.signal.addEventListener("abort", () => release(submission));
  }

  window.addEventListener("click", ignoreSecondClick, { capture: true });
  window.addEventListener("submit", submitOnce);
  window.addEventListener("pagehide", () => release(pending)); // Back may bring this very page back
  window.navigation?.addEventListener("navigate", releaseIfStopped);
})();
