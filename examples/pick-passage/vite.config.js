// Optional: the worker then loads only the engine that it needs.
export default { worker: { format: "es" } };
