//! The declared types that a webhook's form offers, in groups where there are many.

use std::collections::BTreeMap;

use crate::model::Declared;

const MOST_UNGROUPED: usize = 16;

#[derive(Default)]
pub struct TypeGroups<'a> {
    /// By the first part of their names.
    pub groups: BTreeMap<&'a str, Vec<&'a Declared>>,
    /// Those that share it with no other.
    pub rest: Vec<&'a Declared>,
    pub is_long: bool,
}

impl<'a> TypeGroups<'a> {
    pub fn of(types: &'a [Declared]) -> Self {
        let mut all = Self {
            is_long: types.len() > MOST_UNGROUPED,
            ..Self::default()
        };
        for declared in types {
            let name = declared.event.split(['.', ':', '/']).next();
            all.groups
                .entry(name.unwrap_or_default())
                .or_default()
                .push(declared);
        }
        let loose = all
            .groups
            .extract_if(.., |_, members| !all.is_long || members.len() == 1);
        all.rest.extend(loose.flat_map(|(_, members)| members));
        all
    }
}
