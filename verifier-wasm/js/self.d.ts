// Lets the type checker follow the examples' `import … from "hookpost"` before anything is built.
declare module "hookpost" {
  export * from "#verifier-source";
}

declare module "hookpost/emit" {
  export * from "#emit-source";
}
