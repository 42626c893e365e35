/* tslint:disable */
/* eslint-disable */

export class Prepared {
    free(): void;
    [Symbol.dispose](): void;
    constructor(secrets: string[], brand: string, tolerance_seconds: number | null | undefined, webhook_id: string | null | undefined, header_names: string[]);
    /**
     * `request` holds the body up to `body_end`, and from there to `end` the value of each of
     * `header_names`, with a line feed between them.
     */
    verify(request: Scratch, body_end: number, end: number, received_at: number): void;
}

/**
 * Room for a request, which JavaScript fills in place. Passing a string as an argument would copy
 * it one character at a time.
 */
export class Scratch {
    free(): void;
    [Symbol.dispose](): void;
    constructor();
    /**
     * Returns the address of at least `length` bytes.
     */
    reserve(length: number): number;
}

/**
 * Returns the brand's signature and, if the signing has one, the standard signature.
 */
export function sign(signing: string, webhook_id: string, secrets: string[], private_key: Uint8Array | number[], delivery_id: string, sent_at: number, body: Uint8Array | number[]): string[];

export type InitInput = RequestInfo | URL | Response | BufferSource | WebAssembly.Module;

export interface InitOutput {
    readonly memory: WebAssembly.Memory;
    readonly __wbg_prepared_free: (a: number, b: number) => void;
    readonly __wbg_scratch_free: (a: number, b: number) => void;
    readonly prepared_new: (a: number, b: number, c: number, d: number, e: number, f: number, g: number, h: number, i: number, j: number) => [number, number, number];
    readonly prepared_verify: (a: number, b: number, c: number, d: number, e: number) => [number, number];
    readonly scratch_new: () => number;
    readonly scratch_reserve: (a: number, b: number) => number;
    readonly sign: (a: number, b: number, c: number, d: number, e: number, f: number, g: number, h: number, i: number, j: number, k: number, l: number, m: number) => [number, number, number, number];
    readonly __wbindgen_malloc: (a: number, b: number) => number;
    readonly __wbindgen_realloc: (a: number, b: number, c: number, d: number) => number;
    readonly __wbindgen_free: (a: number, b: number, c: number) => void;
    readonly __wbindgen_externrefs: WebAssembly.Table;
    readonly __externref_table_alloc: () => number;
    readonly __externref_drop_slice: (a: number, b: number) => void;
    readonly __externref_table_dealloc: (a: number) => void;
    readonly __wbindgen_start: () => void;
}

export type SyncInitInput = BufferSource | WebAssembly.Module;

/**
 * Instantiates the given `module`, which can either be bytes or
 * a precompiled `WebAssembly.Module`.
 *
 * @param {{ module: SyncInitInput }} module - Passing `SyncInitInput` directly is deprecated.
 *
 * @returns {InitOutput}
 */
export function initSync(module: { module: SyncInitInput } | SyncInitInput): InitOutput;

/**
 * If `module_or_path` is {RequestInfo} or {URL}, makes a request and
 * for everything else, calls `WebAssembly.instantiate` directly.
 *
 * @param {{ module_or_path: InitInput | Promise<InitInput> }} module_or_path - Passing `InitInput` directly is deprecated.
 *
 * @returns {Promise<InitOutput>}
 */
export default function __wbg_init (module_or_path: { module_or_path: InitInput | Promise<InitInput> } | InitInput | Promise<InitInput>): Promise<InitOutput>;
