//! Internal to `hookpost`.
