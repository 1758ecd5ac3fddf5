const page = document.getElementById("api");
const dark = matchMedia("(prefers-color-scheme: dark)");

// What Swagger UI gets wrong for keyboards and screen readers.
const ATTRIBUTES = [
  [".information-container", "role", "banner"],
  [".scheme-container", "role", "complementary"],
  [".opblock-tag, .models h4", "aria-level", "2"],
  [".opblock h4, .opblock h5", "aria-level", "3"],
  [".responses-table", "role", "table"],
  ["textarea", "aria-label", "Request body"],
  ["pre.microlight", "tabindex", "0"],
];

function mendAttributes() {
  for (const [selector, name, value] of ATTRIBUTES) {
    for (const element of page.querySelectorAll(selector)) element.setAttribute(name, value);
  }
}

function followTheme() {
  document.documentElement.classList.toggle("dark-mode", dark.matches);
}

new MutationObserver(mendAttributes).observe(page, { childList: true, subtree: true });
dark.addEventListener("change", followTheme);
followTheme();

window.SwaggerUIBundle({
  domNode: page,
  url: page.dataset.schema,
  deepLinking: false, // it would put a link inside each route's button
  syntaxHighlight: false, // its colours lack contrast
  validatorUrl: null, // it would send the schema's address to swagger.io
  requestInterceptor(request) {
    // So that "Try it out" works for whoever is signed in.
    if (!request.headers.Authorization) request.headers["X-CSRFToken"] = page.dataset.csrf;
    return request;
  },
});
