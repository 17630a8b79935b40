// Swagger UI, whose "Try it out" acts as the signed-in user.
{
  const domNode = document.getElementById("reference");
  SwaggerUIBundle({
    domNode,
    url: domNode.dataset.schema,
    docExpansion: "none",
    validatorUrl: null,
    defaultModelsExpandDepth: -1,
    requestInterceptor: (request) => {
      request.headers["X-CSRFToken"] = domNode.dataset.csrf;
      return request;
    },
  });
}
