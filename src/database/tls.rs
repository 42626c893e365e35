//! TLS to the database, verified as far as libpq would and no further.

use std::net::IpAddr;
use std::path::PathBuf;

use anyhow::{Context, Result};
use openssl::nid::Nid;
use openssl::ssl::{SslConnector, SslMethod, SslVerifyMode, SslVersion};
use openssl::x509::store::X509StoreBuilder;
use openssl::x509::{X509Ref, X509StoreContextRef};
use postgres_openssl::{MakeTlsConnector, set_postgresql_alpn};

use crate::{pem, system_trust};

/// `X509_V_ERR_IP_ADDRESS_MISMATCH`
const ADDRESS_MISMATCH: i32 = 64;

pub struct TlsSettings {
    pub verify: Verify,
    /// The client's certificate and key.
    pub identity: Option<(PathBuf, PathBuf)>,
}

#[derive(Debug, PartialEq)]
pub enum Verify {
    Nothing,
    Chain(Roots),
    /// The chain and the host name.
    Full(Roots),
}

#[derive(Debug, PartialEq)]
pub enum Roots {
    System,
    File(PathBuf),
}

pub fn connector(settings: &TlsSettings) -> Result<MakeTlsConnector> {
    let mut builder = SslConnector::builder(SslMethod::tls_client())?;
    builder.set_min_proto_version(Some(SslVersion::TLS1_2))?;
    // Direct negotiation requires it, and older servers ignore it.
    set_postgresql_alpn(&mut builder)?;
    match &settings.verify {
        Verify::Nothing => builder.set_verify(SslVerifyMode::NONE),
        Verify::Chain(Roots::File(path)) | Verify::Full(Roots::File(path)) => {
            let mut store = X509StoreBuilder::new()?;
            for certificate in pem::certificates(path).context("sslrootcert")? {
                store.add_cert(certificate)?;
            }
            builder.set_cert_store(store.build());
        }
        Verify::Chain(Roots::System) | Verify::Full(Roots::System) => {
            if let Some(bundle) = system_trust::bundle() {
                builder.set_ca_file(bundle).context("sslrootcert")?;
            }
        }
    }
    if let Some((certificate, key)) = &settings.identity {
        let identity = pem::Identity::read(certificate, key, ["sslcert", "sslkey"])?;
        identity.add_to(&mut builder).context("sslcert")?;
    }

    let checks_host = matches!(settings.verify, Verify::Full(_));
    let mut connector = MakeTlsConnector::new(builder.build());
    connector.set_callback(move |connection, host| {
        connection.set_verify_hostname(checks_host);
        if checks_host && host.parse::<IpAddr>().is_ok() {
            let host = host.to_owned();
            connection.set_verify_callback(SslVerifyMode::PEER, move |is_sound, check| {
                is_sound || has_address_as_common_name(check, &host)
            });
        }
        Ok(())
    });
    Ok(connector)
}

/// OpenSSL looks for an address only among the alternative names. Where those have none, libpq takes
/// the common name, and certificates made by PostgreSQL's manual have nothing else.
fn has_address_as_common_name(check: &X509StoreContextRef, host: &str) -> bool {
    let is_named = |certificate: &X509Ref| {
        let mut alternatives = certificate.subject_alt_names().into_iter().flatten();
        let mut common_names = certificate.subject_name().entries_by_nid(Nid::COMMONNAME);
        alternatives.all(|name| name.ipaddress().is_none())
            && common_names.any(|name| name.data().as_slice() == host.as_bytes())
    };
    check.error().as_raw() == ADDRESS_MISMATCH && check.current_cert().is_some_and(is_named)
}
