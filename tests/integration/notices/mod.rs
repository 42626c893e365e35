//! Mail and early warnings.

mod blocked;
mod branding;
mod early_warning;
mod mail_server;
mod pause_mail;
