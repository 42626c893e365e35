//! The two things that `migrate` installs.

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    /// The queue, the log and all functions.
    Full,
    /// Only `emit` and what holds its events until a worker moves them.
    Outbox,
}

impl Kind {
    /// The schema of its tables and inner functions. Both have their public names in `hookpost`.
    pub(super) fn private(self) -> &'static str {
        match self {
            Self::Full => "hookpost_private",
            Self::Outbox => "hookpost_outbox",
        }
    }

    /// The one table that Citus must distribute.
    pub(super) fn distributed_table(self) -> &'static str {
        match self {
            Self::Full => "hookpost_private.two_phase",
            Self::Outbox => "hookpost_outbox.events",
        }
    }

    /// The command that installs it.
    pub fn command(self) -> &'static str {
        match self {
            Self::Full => "hookpost migrate",
            Self::Outbox => "hookpost migrate --outbox",
        }
    }
}
