// Loads the WebAssembly at first use, so that importing costs little and needs no init call.

/// <reference types="./compiled-verifier.d.ts" />
import module from "compiled-verifier";

import { initSync, Scratch } from "../generated/bindings.js";

interface Instance {
  memory: WebAssembly.Memory;
  scratch: Scratch;
}

let instance: Instance | undefined;
let room = new Uint8Array(0);
const encoder = new TextEncoder();

export function load(): Instance {
  return (instance ??= { memory: initSync({ module }).memory, scratch: new Scratch() });
}

/** Copies a body, then header text, into the instance's memory. Returns where each ends. */
export function write(body: string | Uint8Array, headers: string): [number, number] {
  // One UTF-16 unit takes at most three bytes.
  const length = (typeof body === "string" ? 3 : 1) * body.length + 3 * headers.length;
  // A view's length drops to zero when the memory grows, so this renews a stale one too.
  if (room.length < length) {
    const { memory, scratch } = load();
    const address = scratch.reserve(length);
    room = new Uint8Array(memory.buffer as ArrayBuffer, address, length);
  }
  let bodyEnd = body.length;
  if (typeof body === "string") bodyEnd = encoder.encodeInto(body, room).written;
  else room.set(body);
  return [bodyEnd, bodyEnd + encoder.encodeInto(headers, room.subarray(bodyEnd)).written];
}
