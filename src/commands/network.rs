//! The flags for a worker's way to receivers, which `doctor` takes too.

use std::path::PathBuf;

use anyhow::{Context, Result};
use hookpost_worker::Proxy;

use crate::client_certificate::Files;

#[derive(clap::Args)]
pub struct NetworkArgs {
    /// The HTTP proxy for every request, as in http://user:password@proxy.example.com:3128
    #[arg(
        long,
        env = "HOOKPOST_PROXY",
        hide_env_values = true,
        value_name = "URL"
    )]
    proxy: Option<String>,

    /// The certificate, and after it its chain, for receivers that ask for one
    #[arg(long, env = "HOOKPOST_CLIENT_CERT", value_name = "PEM")]
    #[arg(requires = "client_key")]
    client_cert: Option<PathBuf>,

    /// That certificate's unencrypted key
    #[arg(
        long,
        env = "HOOKPOST_CLIENT_KEY",
        hide_env_values = true,
        value_name = "PEM"
    )]
    #[arg(requires = "client_cert")]
    client_key: Option<PathBuf>,
}

impl NetworkArgs {
    pub fn proxy(&self) -> Result<Option<Proxy>> {
        let proxy = self.proxy.as_deref().map(Proxy::new);
        proxy.transpose().context("--proxy")
    }

    pub fn client_certificate(&self) -> Option<Files> {
        Some(Files {
            certificate: self.client_cert.clone()?,
            key: self.client_key.clone()?,
        })
    }
}
