/** The GPU was lost or gave nonsense. The runtime cannot be trusted after it, but a new worker may do better. */
export class GpuFault extends Error {
  override name = "GpuFault";
}
