//! What all requests share.

use std::sync::Arc;

use deadpool_postgres::Pool;
use hookpost_secrets::Keys;

use crate::resolver::Resolver;
use crate::shares::Shares;

#[derive(Clone, Default)]
pub struct Options {
    pub resolver: Resolver,
    pub environment: Option<String>,
    pub keys: Keys,
}

#[derive(Clone)]
pub struct Portal {
    pub pool: Pool,
    pub options: Arc<Options>,
    pub shares: Arc<Shares>,
}
