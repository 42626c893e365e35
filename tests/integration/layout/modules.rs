//! No Rust modules import each other, directly or in a longer circle.
//!
//! A module's children count as part of it towards its siblings. A parent may declare and
//! re-export a child that imports it, but not use that child.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

/// Such as `["crate", "pages", "form"]`.
type Name = Vec<String>;

/// The tokens of each module.
#[derive(Default)]
struct Crate(BTreeMap<Name, Vec<String>>);

/// A path in a module's text, from `crate` on.
struct Mention {
    path: Name,
    is_re_export: bool,
}

/// Words and single signs, without comment lines and the unit tests at the end.
fn tokens(source: &str) -> Vec<String> {
    let code = source.split("#[cfg(test)]\nmod ").next().unwrap();
    let lines = code
        .lines()
        .filter(|line| !line.trim_start().starts_with("//"));
    let spaced = |c: char| match c.is_alphanumeric() || c == '_' {
        true => c.to_string(),
        false => format!(" {c} "),
    };
    let text: String = lines
        .flat_map(|line| line.chars().chain([' ']))
        .map(spaced)
        .collect();
    text.replace(":  :", "::")
        .split_whitespace()
        .map(str::to_owned)
        .collect()
}

/// Reads `a::b` or `a::{b, c::d}` from the start of `rest`, as paths below `path`.
fn read_tree(rest: &mut &[String], mut path: Name) -> Vec<Name> {
    let mut paths = Vec::new();
    match rest.split_off_first().map_or("", String::as_str) {
        "{" => {
            while let Some(token) = rest.first().filter(|token| *token != "}") {
                match token.as_str() {
                    "," => *rest = &rest[1..],
                    "as" => *rest = &rest[2..],
                    _ => paths.extend(read_tree(rest, path.clone())),
                }
            }
            rest.split_off_first();
            return paths;
        }
        // What follows is a macro's variable.
        "$" => return paths,
        "crate" => path.truncate(1),
        "super" => drop(path.pop()),
        "self" => {}
        word => path.push(word.to_owned()),
    }
    match rest.split_first() {
        Some((token, after)) if token == "::" => {
            *rest = after;
            read_tree(rest, path)
        }
        _ => vec![path],
    }
}

impl Crate {
    fn read(folder: &str) -> Self {
        let mut found = Self::default();
        found.add_folder(&Path::new(env!("CARGO_MANIFEST_DIR")).join(folder), "");
        assert!(found.0.len() > 1, "{folder} has no modules");
        found
    }

    fn add_folder(&mut self, root: &Path, folder: &str) {
        for entry in fs::read_dir(root.join(folder)).unwrap() {
            let entry = entry.unwrap();
            let name = format!("{folder}{}", entry.file_name().display());
            if entry.path().is_dir() {
                self.add_folder(root, &format!("{name}/"));
            } else if name.ends_with(".rs") {
                self.add(&name, &fs::read_to_string(entry.path()).unwrap());
            }
        }
    }

    fn add(&mut self, file: &str, source: &str) {
        let parts = file.trim_end_matches(".rs").split('/');
        let parts = parts.filter(|part| !["lib", "mod"].contains(part));
        let name = ["crate"].into_iter().chain(parts).map(str::to_owned);
        self.0.insert(name.collect(), tokens(source));
    }

    fn mentions(&self, module: &Name) -> Vec<Mention> {
        let tokens = &self.0[module];
        let is_child = |word: &str| {
            self.0
                .contains_key(&[module, &[word.to_owned()][..]].concat())
        };
        let mut mentions = Vec::new();
        let mut rest = &tokens[..];
        while let [word, next, ..] = rest {
            let before = &tokens[..tokens.len() - rest.len()];
            let is_start = next == "::" && before.last().is_none_or(|token| token != "::");
            if is_start && (["crate", "super", "self"].contains(&word.as_str()) || is_child(word)) {
                let is_re_export = matches!(before, [.., a, b] if ["pub", ")"].contains(&a.as_str()) && b == "use");
                let paths = read_tree(&mut rest, module.clone()).into_iter();
                mentions.extend(paths.map(|path| Mention { path, is_re_export }));
            } else {
                rest = &rest[1..];
            }
        }
        mentions
    }

    /// The module that defines what the path names, behind any re-exports.
    fn home(&self, path: &[String]) -> Name {
        let depth = (1..=path.len()).rfind(|&depth| self.0.contains_key(&path[..depth]));
        let (module, items) = path.split_at(depth.unwrap());
        let Some(item) = items.first() else {
            return module.to_vec();
        };
        let mentions = self.mentions(&module.to_vec()).into_iter();
        let mut sources = mentions.filter(|mention| mention.is_re_export);
        let source = sources.find(|source| match source.path.split_last().unwrap() {
            (last, from) if last == "*" => self.defines(from, item),
            (last, _) => last == item,
        });
        source.map_or(module.to_vec(), |source| self.home(&source.path))
    }

    fn defines(&self, module: &[String], item: &str) -> bool {
        let kinds = ["struct", "enum", "trait", "type", "fn", "const", "static"];
        let mut pairs = self
            .0
            .get(module)
            .into_iter()
            .flat_map(|tokens| tokens.windows(2));
        pairs.any(|pair| kinds.contains(&pair[0].as_str()) && pair[1] == item)
    }

    /// For each parent, the imports between its children, and between them and itself.
    fn imports(&self) -> BTreeMap<Name, BTreeSet<(String, String)>> {
        let mut families = BTreeMap::<_, BTreeSet<_>>::new();
        for from in self.0.keys() {
            for mention in self.mentions(from) {
                let to = self.home(&mention.path);
                if to == *from || mention.is_re_export && to.starts_with(from) {
                    continue;
                }
                let shared = from.iter().zip(&to).take_while(|(a, b)| a == b).count();
                let member = |name: &Name| name[..name.len().min(shared + 1)].join("::");
                let family = families.entry(from[..shared].to_vec()).or_default();
                family.insert((member(from), member(&to)));
            }
        }
        families
    }

    /// Each import that is part of a circle.
    fn circles(&self) -> Vec<String> {
        let mut found = Vec::new();
        for imports in self.imports().values() {
            for (from, to) in imports {
                let mut reached = BTreeSet::from([to]);
                while let Some((_, next)) = imports
                    .iter()
                    .find(|(a, b)| reached.contains(a) && !reached.contains(b))
                {
                    reached.insert(next);
                }
                if reached.contains(from) {
                    found.push(format!("{from} > {to}").replace("crate::", ""));
                }
            }
        }
        found
    }
}

#[test]
fn the_command_has_no_circle() {
    assert_eq!(Crate::read("src").circles(), [""; 0]);
}

#[test]
fn the_worker_has_no_circle() {
    assert_eq!(Crate::read("worker/src").circles(), [""; 0]);
}

#[test]
fn the_portal_has_no_circle() {
    assert_eq!(Crate::read("portal/src").circles(), [""; 0]);
}

#[test]
fn the_verifier_has_no_circle() {
    assert_eq!(Crate::read("verifier-wasm/src").circles(), [""; 0]);
}

#[test]
fn a_circle_is_found_however_its_imports_are_written() {
    let both_ways = &["a > b", "b > a"][..];
    for (root, a, below_b, expected) in [
        ("", "use crate::b::B;", "use crate::a::A;", both_ways),
        (
            "",
            "use super::{b::{self as x}, C};",
            "fn f() { super::super::a::g() }",
            both_ways,
        ),
        ("pub use a::A;", "use crate::b;", "use crate::A;", both_ways),
        (
            "pub use self::a::*;",
            "use crate::b; struct A;",
            "use crate::A;",
            both_ways,
        ),
        (
            "fn f() { a::g() }",
            "use crate::b;",
            "use crate::C;",
            &["crate > a", "a > b", "b > crate"],
        ),
        (
            "mod a; pub use a::A;",
            "use crate::C;",
            "use crate::a::A;",
            &[],
        ),
        ("", "// crate::b::B", "use crate::a::A;", &[]),
    ] {
        let mut source = Crate::default();
        for (file, text) in [
            ("lib.rs", root),
            ("a.rs", a),
            ("b/mod.rs", ""),
            ("b/c.rs", below_b),
        ] {
            source.add(file, text);
        }

        assert_eq!(source.circles(), expected, "{root} | {a} | {below_b}");
    }
}
