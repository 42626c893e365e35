//! How a database stands to this binary, and what to do about it.

use anyhow::Result;
use tokio_postgres::GenericClient;

use super::kind::Kind;
use super::record::{Installed, Release};
use super::source::Schema;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Standing {
    Missing,
    /// An outbox where a full installation is wanted, or the reverse.
    OtherKind,
    Older {
        release: Release,
    },
    /// The same release from another build, whose SQL differs.
    Altered,
    /// This release, with something dropped or disabled from outside.
    Damaged,
    Current,
    Newer {
        release: Release,
    },
    TooNew {
        release: Release,
        needs: Release,
    },
}

impl Schema {
    pub async fn standing(&self, client: &impl GenericClient) -> Result<Standing> {
        // An installation that was moved out leaves its tables beside the outbox.
        for kind in [Kind::Outbox, Kind::Full] {
            match Installed::read(client, kind).await? {
                Some(installed) if kind == self.kind => return Ok(self.compare(&installed)),
                Some(_) => return Ok(Standing::OtherKind),
                None => {}
            }
        }
        Ok(Standing::Missing)
    }

    fn compare(&self, installed: &Installed) -> Standing {
        let own = self.record();
        let age = |record: &Installed| (record.release, record.migrations.len());
        let release = installed.release;
        if (&installed.migrations, &installed.files) == (&own.migrations, &own.files) {
            Standing::Current
        } else if installed.oldest_binary > self.release {
            Standing::TooNew {
                release,
                needs: installed.oldest_binary,
            }
        } else if age(installed) > age(&own) {
            Standing::Newer { release }
        } else if age(installed) < age(&own) {
            Standing::Older { release }
        } else if installed.files.is_empty() {
            Standing::Damaged
        } else {
            Standing::Altered
        }
    }

    /// What a standing means, and what to do.
    pub fn explain(&self, standing: Standing) -> String {
        let (own, migrate) = (Release::own(), self.kind.command());
        let subject = match self.kind {
            Kind::Full => "The schema",
            Kind::Outbox => "The outbox",
        };
        match (standing, self.kind) {
            (Standing::Missing, Kind::Full) => {
                format!("Hookpost is not installed. Run `{migrate}`.")
            }
            (Standing::Missing, Kind::Outbox) => format!(
                "This database has no outbox. Run `{migrate}` on it, or on Citus name the coordinator."
            ),
            (Standing::OtherKind, Kind::Full) => {
                "This database has an outbox, not a full installation. Name Hookpost's own \
                 database here, and this one to `worker --outbox-url` and `migrate --outbox`."
                    .to_owned()
            }
            (Standing::OtherKind, Kind::Outbox) => {
                "This database has a full installation, not an outbox. Name the application's \
                 database. If this is it, follow \"Move an installation out\" in the outbox's guide, \
                 or uninstall one that was made by mistake."
                    .to_owned()
            }
            (Standing::Older { release }, _) => {
                format!("{subject} ({release}) is older than this binary ({own}). Run `{migrate}`.")
            }
            (Standing::Altered, _) => format!(
                "{subject} comes from another build of {own}. Run `{migrate}` with the build that you use."
            ),
            (Standing::Damaged, _) => format!("{subject} is damaged. Run `{migrate}`."),
            (Standing::Current, _) => format!("{subject} is up to date ({own})."),
            (Standing::Newer { release }, _) => format!(
                "{subject} ({release}) is newer than this binary ({own}), and works with it."
            ),
            (Standing::TooNew { release, needs }, _) => format!(
                "{subject} ({release}) is too new for this binary ({own}). Upgrade hookpost to \
                 {needs} or later."
            ),
        }
    }
}
