//! One request: its form, its way to the receiver, and what comes back.

mod client_certificate;
mod connections;
mod names;
mod oauth;
mod own_authority;
mod proxy;
mod request;
mod responses;
mod signing;
mod sockets;
mod svix;
mod test_events;
mod tls;
mod trace_context;
