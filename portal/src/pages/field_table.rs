//! A JSON Schema as a table of fields. It reads the schema as the OpenAPI document has it, where each
//! reference names a component.

use std::collections::BTreeSet;
use std::ptr;

use serde_json::Value;

const MOST_LEVELS: usize = 8;
/// Stands for the keys of a map.
const ANY_NAME: &str = "*";
const MOST_VALUES: usize = 20;
/// Of the schemas that describe one value, by way of references and alternatives.
const MOST_PARTS: usize = 50;

pub struct Table {
    pub rows: Vec<Row>,
    /// Whether fields are left out.
    pub is_cut: bool,
}

pub struct Row {
    /// The way to its object, such as `lines[].`, and its own name.
    pub parent: String,
    pub name: String,
    pub kind: String,
    pub is_required: bool,
    pub description: Option<String>,
    /// The values that it may have, as JSON.
    pub values: Vec<String>,
}

/// A schema that describes a value, and whether it does so in every case.
type Part<'a> = (&'a Value, bool);

struct Walk<'a> {
    components: &'a Value,
    /// The schemas on the way to the present field, so that one which contains itself is shown once.
    way: Vec<&'a Value>,
    table: Table,
    most_rows: usize,
}

impl Table {
    /// A larger schema is shown to the depth that fits.
    pub fn of(components: &Value, root: &str, most_rows: usize) -> Self {
        let with_levels = |levels| {
            let table = Self {
                rows: Vec::new(),
                is_cut: false,
            };
            let mut walk = Walk {
                components,
                way: Vec::new(),
                table,
                most_rows,
            };
            walk.add_fields(&walk.parts([(&components[root], true)]), "", levels);
            walk.table
        };
        let mut table = with_levels(1);
        for levels in 2..=MOST_LEVELS {
            if !table.is_cut {
                break;
            }
            let deeper = with_levels(levels);
            if deeper.rows.len() >= most_rows {
                break;
            }
            table = deeper;
        }
        table
    }
}

impl<'a> Walk<'a> {
    /// These schemas, with all that they refer to or are combined of.
    fn parts(&self, schemas: impl IntoIterator<Item = Part<'a>>) -> Vec<Part<'a>> {
        let mut parts = Vec::from_iter(schemas.into_iter().take(MOST_PARTS));
        let mut next = 0;
        while let Some(&(schema, is_certain)) = parts.get(next) {
            let name = schema["$ref"]
                .as_str()
                .and_then(|link| link.rsplit('/').next());
            let target = name.map(|name| (&self.components[name], is_certain));
            let members = ["allOf", "anyOf", "oneOf"].into_iter().flat_map(|keyword| {
                let members = items(&schema[keyword]);
                let choices = members
                    .iter()
                    .filter(|member| member["type"] != "null")
                    .count();
                let is_certain = is_certain && (keyword == "allOf" || choices == 1);
                members.iter().map(move |member| (member, is_certain))
            });
            for part in target.into_iter().chain(members) {
                if parts.len() < MOST_PARTS && !parts.iter().any(|known| ptr::eq(known.0, part.0)) {
                    parts.push(part);
                }
            }
            next += 1;
        }
        parts
    }

    fn items_of(&self, parts: &[Part<'a>]) -> Vec<Part<'a>> {
        let items = parts
            .iter()
            .filter_map(|(part, is_certain)| Some((part.get("items")?, *is_certain)));
        self.parts(items)
    }

    fn add_fields(&mut self, parts: &[Part<'a>], parent: &str, levels: usize) {
        let is_new = |part: &&Part| !self.way.iter().any(|known| ptr::eq(*known, part.0));
        let parts = Vec::from_iter(parts.iter().filter(is_new).copied());
        let names = BTreeSet::from_iter(parts.iter().flat_map(|(part, _)| {
            let properties = part["properties"]
                .as_object()
                .into_iter()
                .flat_map(|fields| fields.keys());
            let required = items(&part["required"]).iter().filter_map(Value::as_str);
            let any_other = field(part, ANY_NAME).map(|_| ANY_NAME);
            properties
                .map(String::as_str)
                .chain(required)
                .chain(any_other)
        }));
        let length = self.way.len();
        self.way.extend(parts.iter().map(|(part, _)| *part));
        for name in names {
            if levels == 0 || self.table.rows.len() == self.most_rows {
                self.table.is_cut = true;
                break;
            }
            let schemas = parts
                .iter()
                .filter_map(|(part, is_certain)| Some((field(part, name)?, *is_certain)));
            let field = self.parts(schemas);
            let item_parts = self.items_of(&field);
            let requires = |(part, is_certain): &Part| {
                *is_certain
                    && items(&part["required"])
                        .iter()
                        .any(|required| required == name)
            };
            self.table.rows.push(Row {
                parent: parent.to_owned(),
                name: name.to_owned(),
                kind: kind(&field, &item_parts),
                is_required: parts.iter().any(requires),
                description: field
                    .iter()
                    .find_map(|(part, _)| Some(part["description"].as_str()?.to_owned())),
                values: values(&[field.clone(), item_parts].concat()),
            });
            self.add_fields(&field, &format!("{parent}{name}."), levels - 1);
        }
        let items = self.items_of(&parts);
        if !items.is_empty() && !parent.ends_with("[][].") {
            self.add_fields(
                &items,
                &format!("{}[].", parent.trim_end_matches('.')),
                levels,
            );
        }
        self.way.truncate(length);
    }
}

fn field<'a>(schema: &'a Value, name: &str) -> Option<&'a Value> {
    let other =
        Some(&schema["additionalProperties"]).filter(|other| name == ANY_NAME && other.is_object());
    schema["properties"].get(name).or(other)
}

/// Those of an array, or else the value itself.
fn items(value: &Value) -> &[Value] {
    match value {
        Value::Array(items) => items,
        Value::Null => &[],
        one => std::slice::from_ref(one),
    }
}

/// Such as `string (date-time) | null`, or `integer[]`.
fn kind(parts: &[Part], item_parts: &[Part]) -> String {
    let mut names = Vec::new();
    for (part, _) in parts {
        for name in items(&part["type"]).iter().filter_map(Value::as_str) {
            let name = match (name, part["format"].as_str()) {
                ("array", _) => match kind(item_parts, &[]) {
                    item if item.is_empty() => name.to_owned(),
                    item if item.contains(' ') => format!("({item})[]"),
                    item => format!("{item}[]"),
                },
                ("string", Some(format)) => format!("{name} ({format})"),
                _ => name.to_owned(),
            };
            if !names.contains(&name) {
                names.push(name);
            }
        }
    }
    names.sort_by_key(|name| name == "null");
    names.join(" | ")
}

fn values(parts: &[Part]) -> Vec<String> {
    let listed = parts
        .iter()
        .flat_map(|(part, _)| items(&part["enum"]).iter().chain(part.get("const")));
    let mut values = Vec::from_iter(listed.take(MOST_VALUES + 1).map(Value::to_string));
    if let Some(more) = values.get_mut(MOST_VALUES) {
        *more = "…".into();
    }
    values
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn lines(components: Value) -> Vec<String> {
        let line = |row: Row| {
            let mark = if row.is_required { "!" } else { "" };
            let line = format!(
                "{}{}{mark} {} {}",
                row.parent,
                row.name,
                row.kind,
                row.values.join(",")
            );
            line.trim().to_owned()
        };
        Table::of(&components, "root", 300)
            .rows
            .into_iter()
            .map(line)
            .collect()
    }

    #[test]
    fn references_alternatives_and_arrays_become_rows() {
        let user = json!({"$ref": "#/components/schemas/User"});
        let card = json!({"required": ["last4"], "properties": {"by": {"const": "card"}, "last4": {"type": "string"}}});
        let components = json!({
            "root": {"type": "object", "required": ["at"], "properties": {
                "at": {"type": ["null", "string"], "format": "date-time"},
                "lines": {"type": "array", "items": {"type": "object", "properties": {"tags": {"type": "array", "items": {"type": "string"}}}}},
                "map": {"additionalProperties": {"type": "array", "items": {"type": ["string", "null"], "enum": ["a"]}}},
                "paid": {"oneOf": [card, {"properties": {"by": {"const": "cash"}}}]},
                "user": {"anyOf": [user, {"type": "null"}]},
            }},
            "User": {"type": "object", "required": ["name"], "properties": {"boss": user, "name": {"type": "string"}}},
        });

        let expected = [
            "at! string (date-time) | null",
            "lines object[]",
            "lines[].tags string[]",
            "map",
            r#"map.* (string | null)[] "a""#,
            "paid",
            r#"paid.by  "card","cash""#,
            "paid.last4 string",
            "user object | null",
            "user.boss object",
            "user.name! string",
        ];
        assert_eq!(lines(components), expected);
    }

    #[test]
    fn a_schema_that_doubles_at_each_level_is_cut_at_a_whole_level() {
        let level = |n: usize| {
            let next = json!({"$ref": format!("#/components/schemas/{}", n + 1)});
            (
                n.to_string(),
                json!({"properties": {"a": next, "b": next, "c": next}}),
            )
        };
        let components = Value::from_iter((0..40).map(level));

        let table = Table::of(&components, "0", 300);

        assert_eq!((table.rows.len(), table.is_cut), (3 + 9 + 27 + 81, true));
    }
}
