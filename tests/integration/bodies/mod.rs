//! What a webhook gets in place of the plain envelope: templates and versions.

mod chats;
mod ready_templates;
mod templates;
mod versions;
