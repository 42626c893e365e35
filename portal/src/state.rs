//! What all requests share.

use std::sync::Arc;

use deadpool_postgres::Pool;

use crate::resolver::Resolver;
use crate::shares::Shares;

#[derive(Clone)]
pub struct Portal {
    pub pool: Pool,
    pub resolver: Resolver,
    pub shares: Arc<Shares>,
}
