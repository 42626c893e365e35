//! Signs and verifies Hookpost webhooks.
