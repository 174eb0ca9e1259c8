const reference = document.getElementById("reference");

SwaggerUIBundle({
  domNode: reference,
  url: reference.dataset.schema,
  deepLinking: true,
  defaultModelsExpandDepth: 0,
  validatorUrl: null,
  // "Try it out" uses only the key given to "Authorize", so that it cannot erase a signed-in parent's own child.
  requestInterceptor: (request) => Object.assign(request, { credentials: "omit" }),
});
