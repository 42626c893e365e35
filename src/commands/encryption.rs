//! The flag that gives the encryption keys.

use anyhow::{Context, Result};
use hookpost_secrets::Keys;

#[derive(clap::Args)]
pub struct EncryptionArgs {
    /// Keys for the webhooks' secrets: 32 bytes in base64 each, with commas between. The first encrypts, and all decrypt
    // Text, since clap's error would quote a bad key.
    #[arg(
        long,
        env = "HOOKPOST_ENCRYPTION_KEY",
        hide_env_values = true,
        value_name = "KEYS"
    )]
    encryption_key: Option<String>,
}

impl EncryptionArgs {
    pub fn keys(&self) -> Result<Keys> {
        let keys = self.encryption_key.as_deref().map(str::parse).transpose();
        Ok(keys.context("--encryption-key")?.unwrap_or_default())
    }
}
