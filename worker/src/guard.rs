//! Which addresses may be dialled. Both lists of networks come from the database.

use std::net::{IpAddr, Ipv4Addr};

use ipnet::{AddrParseError, IpNet};

#[derive(Debug)]
pub struct Guard {
    refused: Vec<IpNet>,
    allowed: Vec<IpNet>,
}

impl Guard {
    /// Each list is networks in CIDR notation, with spaces between.
    pub fn new(refused: &str, allowed: &str) -> Result<Self, AddrParseError> {
        let networks =
            |list: &str| -> Result<Vec<_>, _> { list.split_whitespace().map(str::parse).collect() };
        Ok(Self {
            refused: networks(refused)?,
            allowed: networks(allowed)?,
        })
    }

    pub fn permits(&self, address: IpAddr) -> bool {
        self.permits_plain_http(address) || !is_within(&self.refused, address)
    }

    pub fn permits_plain_http(&self, address: IpAddr) -> bool {
        is_within(&self.allowed, address)
    }
}

fn is_within(networks: &[IpNet], address: IpAddr) -> bool {
    let address = unwrapped(address);
    networks.iter().any(|network| network.contains(&address))
}

/// The IPv4 address inside a mapped or NAT64 one; any other address as it is.
fn unwrapped(address: IpAddr) -> IpAddr {
    match address {
        IpAddr::V6(v6) if v6.segments().starts_with(&[0x64, 0xff9b, 0, 0, 0, 0]) => {
            Ipv4Addr::from_bits(v6.to_bits() as u32).into()
        }
        other => other.to_canonical(),
    }
}
