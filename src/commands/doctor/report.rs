//! What `doctor` prints.

use std::fmt::{self, Write};

use anyhow::Result;
use tokio_postgres::Client;

use crate::schema::{Schema, Standing};

#[derive(Default)]
pub struct Report {
    pub text: String,
    pub problems: usize,
}

impl Report {
    pub fn line(&mut self, label: &str, text: impl fmt::Display) {
        writeln!(self.text, "{label:<9}{text}").expect("a String takes any text");
    }

    pub fn finding(&mut self, is_problem: bool, cause: &str, fix: &str) {
        self.problems += usize::from(is_problem);
        self.line(if is_problem { "PROBLEM" } else { "warning" }, cause);
        self.line("", fix);
    }

    /// Says how the database stands to the schema, after `subject`. Returns whether its functions can be called.
    pub async fn standing(
        &mut self,
        client: &Client,
        schema: &Schema,
        subject: &str,
    ) -> Result<bool> {
        let standing = schema.standing(client).await?;
        let explained = format!("{subject}{}", schema.explain(standing));
        let damage = match standing {
            Standing::Current | Standing::Damaged => schema.damage(client).await?,
            Standing::Newer { .. } => Vec::new(),
            _ => {
                self.problems += 1;
                self.line("PROBLEM", explained);
                return Ok(false);
            }
        };
        self.problems += damage.len();
        for damage in &damage {
            self.line("PROBLEM", format!("{subject}{damage}"));
        }
        if damage.is_empty() {
            self.line("ok", explained);
        } else {
            let migrate = schema.kind.command();
            self.line(
                "",
                format!("Run `{migrate}`, which repairs this, or names a table that is gone."),
            );
        }
        Ok(damage.is_empty())
    }
}
