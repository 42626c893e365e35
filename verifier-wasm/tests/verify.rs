use hookpost_verifier::{Error, ErrorCode, Signer, Signing, Verifier, public_key};
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

const SECRET: &str = "whsec_AAECAwQFBgcICQoLDA0ODxAREhMUFRYXGBkaGxwdHh8=";
const OLD_SECRET: &str = "whsec_b2xk";
const PRIVATE_KEY: [u8; 32] = [7; 32];
const BODY: &[u8] = r#"{"text":"ü 😀"}"#.as_bytes();
const NOW: u64 = 1_800_000_000;

// Worked out from the values above with Python's hmac and Node's crypto.
const V1: &str = "9f3bc45eb3d3ce470a6a6016a30d1807b670f45efbf90122d94f2a4adccd7456";
const STANDARD: &str = "v1,qLCPW94UImoP1+DzJWMUkpyOcuQ3HgjC2r7ucrh3qV8=";
const PUBLIC_KEY: &str = "whpk_6kpsY+KcUgq+9VB7Ey7F+ZVHdq6+vnuSQh7qaRRG0iw=";
const V2A: &str =
    "v2a,jEkdcYndgnf5283/7gxVzNiX2DFr+l4jtqUjTF6JD0pqf8MTbN0JTud/1Ypv3XyXRqVUFcu02k63b4oK2Gj1AA==";

type Headers = Vec<(&'static str, String)>;

fn signer(signing: Signing) -> Signer {
    Signer::new(signing, "webhook", &[SECRET], &[PRIVATE_KEY]).unwrap()
}

fn branded(value: impl Into<String>) -> Headers {
    vec![("X-Beepclock-Signature", value.into())]
}

fn standard(value: impl Into<String>) -> Headers {
    vec![
        ("X-Beepclock-Webhook-Id", "webhook".into()),
        ("Webhook-Id", "delivery".into()),
        ("Webhook-Timestamp", NOW.to_string()),
        ("Webhook-Signature", value.into()),
    ]
}

fn with(mut headers: Headers, name: &str, value: &str) -> Headers {
    let header = headers.iter_mut().find(|header| header.0 == name).unwrap();
    header.1 = value.into();
    headers
}

fn verify(key: &str, headers: Headers) -> Result<(), Error> {
    Verifier::new(&[key])?.verify(BODY, headers, NOW)
}

fn refusal(key: &str, headers: Headers) -> ErrorCode {
    verify(key, headers).unwrap_err().code()
}

#[test]
fn signatures_equal_those_of_other_implementations() {
    let sign = |signing| signer(signing).sign("delivery", NOW, BODY);

    assert_eq!(sign(Signing::Hmac).signature, format!("t={NOW},v1={V1}"));
    assert_eq!(sign(Signing::Hmac).standard, None);
    assert_eq!(sign(Signing::Standard).standard.unwrap(), STANDARD);
    assert_eq!(sign(Signing::Ed25519).standard.unwrap(), V2A);
    assert_eq!(public_key(&PRIVATE_KEY), PUBLIC_KEY);
}

#[test]
fn in_a_rotation_each_secret_and_key_verifies_alone() {
    let private_keys = [PRIVATE_KEY, [8; 32]];
    let sign = |signing| {
        let signer = Signer::new(signing, "webhook", &[SECRET, OLD_SECRET], &private_keys);
        signer.unwrap().sign("delivery", NOW, BODY)
    };

    for secret in [SECRET, OLD_SECRET] {
        verify(secret, branded(sign(Signing::Hmac).signature)).unwrap();
        verify(secret, standard(sign(Signing::Standard).standard.unwrap())).unwrap();
    }
    for key in private_keys.iter().map(public_key) {
        verify(&key, standard(sign(Signing::Ed25519).standard.unwrap())).unwrap();
    }
}

#[test]
fn an_older_secret_that_is_not_base64_signs_only_the_branded_header() {
    let signer = Signer::new(Signing::Standard, "webhook", &[SECRET, "pass word!"], &[]).unwrap();
    let signatures = signer.sign("delivery", NOW, BODY);

    verify("pass word!", branded(signatures.signature)).unwrap();
    assert_eq!(signatures.standard.unwrap(), STANDARD);
}

#[test]
fn a_signer_without_a_usable_key_is_refused() {
    for (signing, secrets) in [
        (Signing::Hmac, &[][..]),
        (Signing::Hmac, &[SECRET, ""]),
        (Signing::Standard, &["pass word!", SECRET]),
        (Signing::Ed25519, &[SECRET]),
    ] {
        let error = Signer::new(signing, "webhook", secrets, &[]).unwrap_err();
        assert_eq!(error.code(), ErrorCode::InvalidSecret, "{secrets:?}");
    }
}

#[test]
fn a_public_key_is_never_an_hmac_key() {
    let bare = PUBLIC_KEY.strip_prefix("whpk_").unwrap();
    let forger = Signer::new(Signing::Standard, "webhook", &[bare, PUBLIC_KEY], &[]).unwrap();
    let forged = forger.sign("delivery", NOW, BODY);
    let headers = [
        branded(forged.signature),
        standard(forged.standard.unwrap()),
    ];

    assert_eq!(
        refusal(PUBLIC_KEY, headers.concat()),
        ErrorCode::SignatureMismatch
    );
}

#[test]
fn unusable_secrets_and_keys_are_refused() {
    let small_order_point = "whpk_AQAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA=";
    let quoted = format!("\"{PUBLIC_KEY}\"");
    let cut = &PUBLIC_KEY[..45];
    for key in [
        "",
        " \r\n",
        "whsec_",
        "whpk_",
        cut,
        &quoted,
        small_order_point,
    ] {
        let error = Verifier::new(&[SECRET, key]).unwrap_err();
        assert_eq!(error.code(), ErrorCode::InvalidSecret, "{key}");
    }
}

#[test]
fn every_signed_field_of_v2a_counts() {
    verify(PUBLIC_KEY, standard(V2A)).unwrap();
    for (name, value) in [
        ("X-Beepclock-Webhook-Id", "other"),
        ("Webhook-Id", "other"),
        ("Webhook-Timestamp", "1800000001"),
    ] {
        let changed = with(standard(V2A), name, value);
        assert_eq!(refusal(PUBLIC_KEY, changed), ErrorCode::SignatureMismatch);
        let absent = with(standard(V2A), name, "");
        assert_eq!(refusal(PUBLIC_KEY, absent), ErrorCode::MissingHeader);
    }
}

#[test]
fn text_cannot_move_from_the_body_into_the_id() {
    let body = format!("x.{NOW}.tail");
    let signatures = signer(Signing::Standard).sign("delivery", 1, body.as_bytes());
    let headers = standard(signatures.standard.unwrap());
    let shifted = with(headers, "Webhook-Id", "delivery.1.x");

    let verifier = Verifier::new(&[SECRET]).unwrap();
    let error = verifier.verify(b"tail", shifted, NOW).unwrap_err();
    assert_eq!(error.code(), ErrorCode::MalformedHeader);
}

#[test]
fn one_good_header_is_enough_but_lends_the_other_no_time() {
    verify(SECRET, [branded("t=abc"), standard(STANDARD)].concat()).unwrap();

    let stale = signer(Signing::Hmac).sign("delivery", NOW - 301, BODY);
    let headers = [branded(stale.signature), standard("v1,AAAA")].concat();
    assert_eq!(refusal(SECRET, headers), ErrorCode::TimestampOutOfRange);
}

#[test]
fn a_repeated_header_reads_as_one_list() {
    let twice = [branded(format!("t={NOW}")), branded(format!("v1={V1}"))];
    verify(SECRET, twice.concat()).unwrap();

    let mut twice = standard(STANDARD);
    twice.push(("webhook-signature", "v9,new".into()));
    verify(SECRET, twice).unwrap();
}

#[test]
fn a_stranger_cannot_ask_for_many_curve_operations() {
    verify(PUBLIC_KEY, standard([V2A; 16].join(" "))).unwrap();
    let flood = standard([V2A; 17].join(" "));
    assert_eq!(refusal(PUBLIC_KEY, flood), ErrorCode::MalformedHeader);
}

/// Mostly the format's own pieces, since random text seldom gets past the first check.
fn header_text() -> impl Strategy<Value = Vec<u8>> {
    let pieces = [
        "t=",
        "v1=",
        "v1,",
        "v2a,",
        ",",
        " ",
        ".",
        "1800000000",
        V1,
        STANDARD,
        V2A,
    ];
    let piece = prop_oneof![
        4 => select(pieces.to_vec()).prop_map(|piece| piece.as_bytes().to_vec()),
        1 => prop::collection::vec(any::<u8>(), 0..8),
    ];
    prop::collection::vec(piece, 0..8).prop_map(|pieces| pieces.concat())
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 96,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_changed_byte_of_the_body_fails(
        body in prop::collection::vec(any::<u8>(), 1..300),
        place: Index,
        flip in 1..=u8::MAX,
        signing in select(vec![Signing::Hmac, Signing::Standard, Signing::Ed25519]),
    ) {
        let signatures = signer(signing).sign("delivery", NOW, &body);
        let headers = signatures.standard.map_or(branded(signatures.signature), standard);
        let verifier = Verifier::new(&[SECRET, PUBLIC_KEY]).unwrap();
        let mut changed = body.clone();
        *place.get_mut(&mut changed) ^= flip;

        prop_assert_eq!(verifier.verify(&body, headers.clone(), NOW), Ok(()));
        let error = verifier.verify(&changed, headers, NOW).unwrap_err();
        prop_assert_eq!(error.code(), ErrorCode::SignatureMismatch);
    }

    #[test]
    fn no_header_text_panics_or_verifies_an_unsigned_body(
        texts in prop::collection::vec(header_text(), 1..6),
        received_at: u64,
    ) {
        let verifier = Verifier::new(&[SECRET, PUBLIC_KEY]).unwrap();
        let good = [branded(format!("t={NOW},v1={V1}")), standard(V2A)].concat();
        for (spoiled, text) in texts.iter().enumerate() {
            let headers = good.iter().enumerate().map(|(at, (name, value))| {
                (name, if at == spoiled { text } else { value.as_bytes() })
            });
            prop_assert!(verifier.verify(b"unsigned", headers, received_at).is_err());
        }
    }
}
