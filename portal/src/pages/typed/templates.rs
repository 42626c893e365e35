//! Ready templates, which the form offers by name and as the service of a chat.

use super::{Destination, Typed, filled};
use crate::error::Result;
use crate::model::Offers;
use crate::pages::fault::Fault;
use crate::pages::json::indented;
use crate::pages::text::Text;
use crate::typing::trimmed;

pub const CHAT_TEMPLATES: [&str; 3] = ["slack", "discord", "teams"];

impl Typed {
    /// The name of the ready template that the field holds.
    fn template_name<'a>(&self, offers: &'a Offers) -> Option<&'a str> {
        let typed = indented(trimmed(&self.template));
        let mut templates = offers.templates.iter();
        let (name, _) = templates.find(|(_, ready)| indented(ready.get()) == typed)?;
        Some(name)
    }

    /// Shows as a chat's service the one whose message the template is.
    pub fn name_chat(&mut self, offers: &Offers) {
        let is_chat =
            |name: &&str| self.destination == Destination::Chat && CHAT_TEMPLATES.contains(name);
        self.chat = self
            .template_name(offers)
            .filter(is_chat)
            .unwrap_or_default()
            .to_owned();
        self.shown_chat = self.chat.clone();
    }

    /// Puts a chosen ready template into its field, unless that would replace one that was typed.
    pub fn take_ready_template(&mut self, offers: &Offers, t: &Text) -> Result<Option<Fault>> {
        let first = self.before().map_or_else(|| Self::fresh(offers), Ok)?;
        let is_untouched = indented(trimmed(&self.template)) == first.template;
        let (is_chat, is_empty) = (
            self.destination == Destination::Chat,
            filled(&self.template).is_none(),
        );
        let chosen = match filled(&self.ready_template) {
            None if is_chat && (self.chat != self.shown_chat || is_empty) => self.chat.as_str(),
            ready => ready.unwrap_or_default(),
        };
        let name = self.template_name(offers);
        if let Some(ready) = offers.templates.get(chosen) {
            if !is_empty && !is_untouched && name.is_none() {
                let text = t.fill(t.forms.fault_two_templates, t.template_name(chosen));
                return Ok(Some(Fault::at("template", text, t)));
            }
            (self.template, self.ready_template) = (indented(ready.get()), String::new());
        } else if !is_chat && name == Some(self.shown_chat.as_str()) {
            // The message came with the chat, and goes with it.
            self.template.clear();
        }
        self.name_chat(offers);
        let has_no_message = filled(&self.template).is_none()
            || (self.chat.is_empty()
                && first.destination != Destination::Chat
                && indented(trimmed(&self.template)) == first.template);
        Ok((is_chat && has_no_message).then(|| Fault::at("chat", t.destinations.fault_chat, t)))
    }
}
