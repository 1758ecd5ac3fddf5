const main = document.querySelector("main");

document.documentElement.classList.toggle("dark-mode", matchMedia("(prefers-color-scheme: dark)").matches);

window.SwaggerUIBundle({
  domNode: main,
  url: main.dataset.schema,
  deepLinking: true,
  validatorUrl: null, // it would send the schema's address to swagger.io
  requestInterceptor(request) {
    // So that "Try it out" works for whoever is signed in.
    if (!request.headers.Authorization) request.headers["X-CSRFToken"] = main.dataset.csrf;
    return request;
  },
});
