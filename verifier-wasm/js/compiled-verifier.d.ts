// The build points this name at the .wasm file, in the way that each runtime needs.
declare module "compiled-verifier" {
  const module: Uint8Array | WebAssembly.Module;
  export default module;
}
