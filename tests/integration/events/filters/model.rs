//! Random filters and data, against a plain model of what the guide says.

use std::cmp::Ordering;
use std::collections::BTreeSet;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use serde_json::{Map, Value, json};

use crate::support::{App, Database, samples};

fn compare(a: &Value, b: &Value) -> Option<Ordering> {
    match (a, b) {
        (Value::Number(a), Value::Number(b)) => a.as_f64().partial_cmp(&b.as_f64()),
        (Value::String(a), Value::String(b)) => Some(a.chars().cmp(b.chars())),
        _ => None,
    }
}

fn equal(a: &Value, b: &Value) -> bool {
    compare(a, b).map_or(a == b, Ordering::is_eq)
}

/// `value` is `None` where its key is missing.
fn holds(condition: &Value, value: Option<&Value>) -> bool {
    match condition.as_object() {
        None => value.is_some_and(|value| equal(value, condition)),
        Some(entries) if entries.is_empty() => value.is_some_and(Value::is_object),
        Some(entries) => entries
            .iter()
            .all(|(key, operand)| entry_holds(key, operand, value)),
    }
}

fn entry_holds(key: &str, operand: &Value, value: Option<&Value>) -> bool {
    let or_null = value.unwrap_or(&Value::Null);
    let order = compare(or_null, operand);
    let items = || operand.as_array().unwrap().iter();
    match key {
        "$eq" => equal(or_null, operand),
        "$ne" => !equal(or_null, operand),
        "$gt" => order.is_some_and(Ordering::is_gt),
        "$gte" => order.is_some_and(Ordering::is_ge),
        "$lt" => order.is_some_and(Ordering::is_lt),
        "$lte" => order.is_some_and(Ordering::is_le),
        "$in" => items().any(|item| equal(or_null, item)),
        "$nin" => !items().any(|item| equal(or_null, item)),
        "$startsWith" => or_null
            .as_str()
            .is_some_and(|text| text.starts_with(operand.as_str().unwrap())),
        "$exists" => *operand == value.is_some(),
        "$contains" => or_null
            .as_array()
            .is_some_and(|array| array.iter().any(|item| equal(item, operand))),
        "$or" => items().any(|branch| holds(branch, value)),
        "$not" => !holds(operand, value),
        _ => holds(operand, or_null.get(key.strip_prefix('$').unwrap_or(key))),
    }
}

fn key() -> impl Strategy<Value = &'static str> {
    select(vec!["a", "", "$ne", "\"?(@.*[0]\\u0041\n%s'"])
}

fn text() -> BoxedStrategy<Value> {
    let texts = [
        "",
        "1",
        "B",
        "a",
        "a\") || (1 == 1\\\u{1}",
        "\u{ffff}",
        "😀",
        "$a",
    ];
    select(texts.map(Value::from).to_vec()).boxed()
}

fn ordered() -> BoxedStrategy<Value> {
    let numbers = vec![json!(-1.5), json!(0), json!(1), json!(1.0), json!(1e20)];
    prop_oneof![select(numbers), text()].boxed()
}

fn scalar() -> BoxedStrategy<Value> {
    prop_oneof![4 => ordered(), 1 => Just(Value::Null), 1 => any::<bool>().prop_map(Value::from)]
        .boxed()
}

fn object(value: BoxedStrategy<Value>) -> BoxedStrategy<Value> {
    vec((key(), value), 0..8).prop_map(Value::from_iter).boxed()
}

fn value(depth: u8) -> BoxedStrategy<Value> {
    let Some(less) = depth.checked_sub(1) else {
        return scalar();
    };
    let array = vec(value(less), 0..6).prop_map(Value::from);
    prop_oneof![3 => scalar(), 1 => array, 2 => object(value(less))].boxed()
}

fn data() -> BoxedStrategy<Value> {
    prop_oneof![9 => object(value(2)), 1 => value(1)].boxed()
}

/// Two versions of a condition, alike enough that one is often narrower.
type Twins = [Value; 2];

fn twins(of: BoxedStrategy<Value>) -> BoxedStrategy<Twins> {
    prop_oneof![
        of.clone().prop_map(|one| [one.clone(), one]),
        [of.clone(), of]
    ]
    .boxed()
}

/// Each of the two has the first item, and most of the others.
fn lists<T: Clone + std::fmt::Debug>(
    item: impl Strategy<Value = [T; 2]>,
) -> impl Strategy<Value = [Vec<T>; 2]> {
    vec((item, 0..4usize), 1..3).prop_map(|items| {
        [0, 1].map(|side| {
            let all = items.iter().enumerate();
            all.filter(|(n, (_, lacking))| *n == 0 || *lacking != side)
                .map(|(_, (pair, _))| pair[side].clone())
                .collect()
        })
    })
}

fn entry(
    keys: &[&'static str],
    operands: impl Strategy<Value = Twins> + 'static,
) -> BoxedStrategy<[(String, Value); 2]> {
    (select(keys.to_vec()), operands)
        .prop_map(|(key, operands)| operands.map(|operand| (key.to_owned(), operand)))
        .boxed()
}

fn conditions(depth: u8, is_on_key: bool) -> BoxedStrategy<Twins> {
    let arrays = |item| lists(item).prop_map(|lists| lists.map(Value::from));
    let mut entries = Vec::new();
    if is_on_key {
        entries.extend([
            entry(&["$eq", "$ne", "$contains"], twins(scalar())),
            entry(&["$gt", "$gte", "$lt", "$lte"], twins(ordered())),
            entry(&["$in", "$nin"], arrays(twins(scalar()))),
            entry(&["$startsWith"], twins(text())),
            entry(
                &["$exists"],
                twins(any::<bool>().prop_map(Value::from).boxed()),
            ),
        ]);
    }
    if depth > 0 || !is_on_key {
        let inner = conditions(depth.saturating_sub(1), true);
        let or_empty = (inner, 0..20usize).prop_map(|(mut pair, side)| {
            if side < 2 {
                pair[side] = json!({});
            }
            pair
        });
        let keyed = (key(), or_empty)
            .prop_map(|(key, pair)| pair.map(|inner| (key.replacen('$', "$$", 1), inner)))
            .boxed();
        entries.extend([keyed.clone(), keyed.clone(), keyed]);
    }
    if depth > 0 {
        let inner = conditions(depth - 1, is_on_key);
        entries.extend([
            entry(&["$not"], inner.clone()),
            entry(&["$or"], arrays(inner)),
        ]);
    }
    let objects = lists(prop::strategy::Union::new(entries))
        .prop_map(|lists| lists.map(|entries| Map::from_iter(entries).into()));
    match is_on_key {
        true => prop_oneof![3 => objects, 1 => twins(scalar())].boxed(),
        false => objects.boxed(),
    }
}

/// Those within the limits.
fn filters(count: usize) -> Vec<Twins> {
    let fits = |filter: &Value| {
        let text = filter.to_string();
        text.len() < 800 && text.matches("$contains").count() <= 4
    };
    let all = conditions(2, false).prop_filter("limits", move |pair| pair.iter().all(fits));
    samples(all, count)
}

#[tokio::test]
async fn emit_chooses_the_webhooks_that_the_model_does() {
    let app = App::without_worker().await;
    let (filters, data) = (filters(200).concat(), samples(data(), 60));
    let create = "select count(hookpost.create_webhook((n / 100)::text, 'https://example.com/', filter => f, key => (n - 1)::text))
                  from unnest($1::jsonb[]) with ordinality f (f, n)";
    app.row(create, &[&filters]).await;
    // Half of them as a dump brings them back.
    app.run("update hookpost_private.webhooks set filter_path = filter_path::text::jsonpath where key % 2 = 0")
        .await;

    let emit = "select count(hookpost.emit(a.account, 'a', d, (n - 1)::text))
                from unnest($1::jsonb[]) with ordinality d (d, n), (select distinct account from hookpost.webhooks) a";
    app.row(emit, &[&data]).await;

    let chosen = "select w.key::integer, d.event_id::integer from hookpost.deliveries d join hookpost.webhooks w on w.id = d.webhook_id";
    let rows = app.rows(chosen, &[]).await;
    let chosen = BTreeSet::<(i32, i32)>::from_iter(rows.iter().map(|row| (row.get(0), row.get(1))));
    for (f, filter) in (0..).zip(&filters) {
        for (d, data) in (0..).zip(&data) {
            let expected = holds(filter, Some(data));
            assert_eq!(chosen.contains(&(f, d)), expected, "{filter} on {data}");
        }
    }
    assert!((2_400..21_600).contains(&chosen.len()), "{}", chosen.len());
}

#[tokio::test]
async fn a_narrower_filter_lets_nothing_more_through() {
    let db = Database::migrated().await;
    let data = samples(data(), 300);
    let (wanted, stored): (Vec<_>, Vec<_>) = filters(3000)
        .into_iter()
        .map(Into::into)
        .unzip::<Value, Value, _, _>();
    let narrower = "select hookpost_private.is_narrower_filter(w, s) from unnest($1::jsonb[], $2::jsonb[]) f (w, s)";

    let answers: Vec<bool> = db.all(narrower, &[&wanted, &stored]).await;

    let mut narrowed = 0;
    for ((wanted, stored), is_narrower) in wanted.iter().zip(&stored).zip(answers) {
        assert!(is_narrower || wanted != stored, "{wanted}");
        if is_narrower && wanted != stored {
            narrowed += 1;
            let leak = data
                .iter()
                .find(|data| holds(wanted, Some(data)) && !holds(stored, Some(data)));
            assert_eq!(leak, None, "{wanted} in place of {stored}");
        }
    }
    assert!(narrowed > 200, "{narrowed}");
}
