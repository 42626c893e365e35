//! No header text may panic, or verify a body that nobody signed. In `verifier-wasm/`:
//!
//!     mkdir -p fuzz/corpus
//!     cargo fuzz run --sanitizer none headers fuzz/corpus fuzz/seeds -- -max_total_time=60

#![no_main]

use std::sync::LazyLock;

use hookpost_verifier::{Verifier, public_key};

static VERIFIER: LazyLock<Verifier> =
    LazyLock::new(|| Verifier::new(&["whsec_c2VjcmV0", &public_key(&[7; 32])]).unwrap());

/// A line of the input for each. The repeats reach the joining of repeated headers.
const NAMES: [&str; 7] = [
    "x-beepclock-signature",
    "x-beepclock-webhook-id",
    "webhook-id",
    "webhook-timestamp",
    "webhook-signature",
    "X-BeepClock-Signature",
    "Webhook-Signature",
];

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let headers = NAMES.iter().zip(input.split(|&byte| byte == b'\n'));
    assert!(
        VERIFIER
            .verify(b"unsigned", headers, 1_800_000_000)
            .is_err()
    );
});
