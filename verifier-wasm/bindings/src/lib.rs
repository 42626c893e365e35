//! The verifier as the npm package calls it. Nothing here is public: `js/` wraps it all.

use hookpost_verifier::{Error, Signer, Verifier};
use wasm_bindgen::prelude::*;

#[wasm_bindgen(raw_module = "../js/errors.ts")]
extern "C" {
    type VerificationError;

    #[wasm_bindgen(constructor)]
    fn new(code: &str, message: &str) -> VerificationError;
}

fn thrown(error: Error) -> JsValue {
    VerificationError::new(error.code().as_str(), &error.to_string()).into()
}

/// Room for a request, which JavaScript fills in place. Passing a string as an argument would copy
/// it one character at a time.
#[wasm_bindgen]
#[derive(Default)]
pub struct Scratch(Vec<u8>);

#[wasm_bindgen]
impl Scratch {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    /// Returns the address of at least `length` bytes.
    pub fn reserve(&mut self, length: usize) -> *mut u8 {
        if self.0.len() < length {
            self.0.resize(length, 0);
        }
        self.0.as_mut_ptr()
    }
}

#[wasm_bindgen]
pub struct Prepared {
    verifier: Verifier,
    header_names: Vec<String>,
}

#[wasm_bindgen]
impl Prepared {
    #[wasm_bindgen(constructor)]
    pub fn new(
        secrets: Vec<String>,
        brand: &str,
        tolerance_seconds: Option<f64>,
        webhook_id: Option<String>,
        header_names: Vec<String>,
    ) -> Result<Prepared, JsValue> {
        let mut verifier = Verifier::new(&secrets).map_err(thrown)?.brand(brand);
        if let Some(seconds) = tolerance_seconds {
            verifier = verifier.tolerance_seconds(seconds as u64);
        }
        if let Some(id) = webhook_id {
            verifier = verifier.webhook_id(&id);
        }
        Ok(Self {
            verifier,
            header_names,
        })
    }

    /// `request` holds the body up to `body_end`, and from there to `end` the value of each of
    /// `header_names`, with a line feed between them.
    pub fn verify(
        &self,
        request: &Scratch,
        body_end: usize,
        end: usize,
        received_at: f64,
    ) -> Result<(), JsValue> {
        let (body, values) = request.0[..end].split_at(body_end);
        let values = values.split(|&byte| byte == b'\n');
        let headers = self.header_names.iter().zip(values);
        self.verifier
            .verify(body, headers, received_at as u64)
            .map_err(thrown)
    }
}

/// Returns the brand's signature and, if the signing has one, the standard signature.
#[wasm_bindgen]
pub fn sign(
    signing: &str,
    webhook_id: &str,
    secrets: Vec<String>,
    private_key: &[u8],
    delivery_id: &str,
    sent_at: f64,
    body: &[u8],
) -> Result<Vec<String>, JsValue> {
    let signing = signing.parse().map_err(thrown)?;
    let (private_keys, _) = private_key.as_chunks();
    let signer = Signer::new(signing, webhook_id, &secrets, private_keys).map_err(thrown)?;
    let signatures = signer.sign(delivery_id, sent_at as u64, body);
    let branded = Some(signatures.signature);
    Ok(branded.into_iter().chain(signatures.standard).collect())
}
