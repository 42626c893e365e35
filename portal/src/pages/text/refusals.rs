//! Why a value was refused, in German. English pages show SQL's own words.

/// By the reason that `refuse_for` was given. `{}` stands for its value.
pub const GERMAN: &[(&str, &str)] = &[
    // Any text
    ("too_many_characters", "Der Text ist länger als {} Zeichen."),
    ("too_long", "Der Text ist größer als {}."),
    ("too_many", "Möglich sind höchstens {} Einträge."),
    (
        "control_character",
        "Der Text enthält einen Zeilenumbruch oder ein anderes Steuerzeichen.",
    ),
    ("nul", "Der Text enthält das Nullzeichen U+0000."),
    ("missing", "Diese Angabe fehlt."),
    (
        "not_a_count",
        "Es muss eine ganze Zahl von 1 bis 1000000 sein.",
    ),
    ("not_a_time", "Geben Sie eine Zeit wie 2026-10-12 06:58 an."),
    ("backwards", "Das Ende liegt vor dem Beginn."),
    // URLs
    ("not_https", "Sie muss mit https:// beginnen."),
    (
        "space",
        "Sie enthält ein Leerzeichen. Schreiben Sie es als %20.",
    ),
    (
        "invisible",
        "Sie enthält das unsichtbare Zeichen {}. Tippen Sie diesen Teil neu.",
    ),
    (
        "password",
        "Sie enthält einen Benutzernamen oder ein Passwort. Verwenden Sie dafür einen Authorization-Header.",
    ),
    (
        "not_a_host",
        "„{}“ ist weder ein Hostname noch eine übliche IP-Adresse.",
    ),
    (
        "punycode",
        "„{}“ ist kein gültiger Punycode. Wandeln Sie den Namen noch einmal um.",
    ),
    ("port", "Der Port muss eine Zahl von 1 bis 65535 sein."),
    ("not_public", "{} ist nicht aus dem Internet erreichbar."),
    // Event types, versions and JSON
    (
        "not_a_type",
        "„{}“ ist weder ein Ereignistyp noch ein Muster wie invoice.*.",
    ),
    (
        "near_version",
        "Diese Version ist nicht veröffentlicht, wohl aber „{}“.",
    ),
    (
        "not_an_object",
        "Er muss ein JSON-Objekt sein, etwa {\"project\": {\"id\": 7}}.",
    ),
    ("long_number", "Eine Zahl hat zu viele Ziffern."),
    ("too_deep", "Das JSON ist zu tief verschachtelt."),
    ("bad_escape", "Eine Escape-Folge steht für kein Zeichen."),
    // Filters
    (
        "array",
        "Eine Liste kann nur bei $in, $nin oder $or stehen. Für einen von mehreren Werten schreiben Sie {\"$in\": [\"a\", \"b\"]}, für ein Array mit einem Wert {\"$contains\": \"a\"}.",
    ),
    (
        "unknown_operator",
        "„{}“ ist kein Operator. Für einen Schlüssel, der mit $ beginnt, schreiben Sie $$.",
    ),
    (
        "operator_without_key",
        "{} muss unter einem Schlüssel stehen, wie in {\"amount\": {\"$gte\": 100}}.",
    ),
    (
        "operand_value",
        "{} braucht einen Text, eine Zahl, true, false oder null.",
    ),
    ("operand_ordered", "{} braucht eine Zahl oder einen Text."),
    (
        "operand_list",
        "{} braucht eine Liste mit mindestens einem Text, einer Zahl, true, false oder null.",
    ),
    ("operand_string", "{} braucht einen Text."),
    ("operand_flag", "{} braucht true oder false."),
    (
        "operand_conditions",
        "{} braucht eine Liste mit mindestens einer Bedingung.",
    ),
    ("operand_condition", "{} braucht eine Bedingung."),
    (
        "too_many_contains",
        "$contains ist höchstens {}-mal möglich.",
    ),
    // Batches
    (
        "not_a_batch_size",
        "Es muss eine ganze Zahl von 1 bis 500 sein.",
    ),
    (
        "not_a_duration",
        "Geben Sie eine Zahl von Sekunden an, etwa 30 oder 0.5.",
    ),
    ("out_of_range", "Möglich sind 0 bis {} Sekunden."),
    (
        "batched_chat",
        "Für einen Chat muss sie 1 sein, da er je Anfrage eine Nachricht annimmt.",
    ),
    (
        "batched_without_id",
        "Bei einer Bündelgröße über 1 muss sie {{id}} enthalten, da Empfänger daran Wiederholungen erkennen.",
    ),
    // AWS
    (
        "aws_temporary_key",
        "Das ist ein befristeter Schlüssel, der ablaufen würde. Verwenden Sie den eines IAM-Benutzers, der mit AKIA beginnt, oder eine Rolle.",
    ),
    (
        "aws_name",
        "Das ist ein Name innerhalb von AWS und keine URL. Wählen Sie oben den passenden Dienst, oder geben Sie eine URL mit https:// an.",
    ),
    (
        "aws_url",
        "Das ist nicht die Adresse einer Queue, eines Endpunkts oder eines Buckets. Geben Sie sie wie im Beispiel an: keine Seite der AWS-Konsole, und ohne ? oder #.",
    ),
    (
        "aws_other_service",
        "Die URL gehört zum Dienst {}. Ändern Sie eines von beiden.",
    ),
    (
        "aws_other_region",
        "Die URL oder der Event-Bus liegt in {}. Ändern Sie eines von beiden.",
    ),
    (
        "aws_region",
        "Geben Sie den Code einer Region an, etwa eu-central-1.",
    ),
    (
        "aws_access_key_id",
        "Sie besteht meist aus AKIA und 16 weiteren Buchstaben und Ziffern.",
    ),
    (
        "aws_role_arn",
        "Geben Sie den ARN einer Rolle an, etwa arn:aws:iam::123456789012:role/webhooks.",
    ),
    (
        "aws_event_bus",
        "Geben Sie den Namen oder den ARN eines Event-Busses an.",
    ),
    (
        "role_and_key",
        "Eine Rolle lässt sich nicht mit einem Zugriffsschlüssel verbinden. Entfernen Sie eines von beiden.",
    ),
    (
        "aws_and_oauth",
        "Es lässt sich nicht mit AWS verbinden. Entfernen Sie eines von beiden.",
    ),
    // Templates
    (
        "no_placeholder",
        "{} ist kein Platzhalter. Er besteht aus einem Pfad wie data.lines.0.sku; danach können | max 100, | default \"Text\" und | slack folgen.",
    ),
    (
        "no_field",
        "{} beginnt mit keinem der Felder id, event, version, occurredAt, accountId, resourceUrl und data.",
    ),
    (
        "no_value",
        "{} kann nie einen Wert haben: Nur data hat weitere Teile.",
    ),
    ("filter_twice", "{} hat denselben Filter zweimal."),
    // Headers and OAuth
    ("header_name", "„{}“ ist kein gültiger Header-Name."),
    (
        "header_value",
        "Der Wert von „{}“ darf nur ASCII-Zeichen enthalten, also keine Umlaute.",
    ),
    (
        "header_twice",
        "„{}“ kommt zweimal vor. Groß- und Kleinschreibung zählt dabei nicht.",
    ),
    ("reserved_header", "„{}“ setzt die Anfrage selbst."),
    (
        "headers_too_long",
        "Mit „{}“ sind die Header zusammen größer als 8 KiB.",
    ),
    (
        "two_authorizations",
        "Es lässt sich nicht mit einem eigenen Authorization-Header verbinden. Entfernen Sie eines von beiden.",
    ),
    (
        "new_token_url",
        "Bei einer neuen Token-URL ist es erneut nötig.",
    ),
    // Certificates
    ("not_pem", "Es fehlt die Zeile -----BEGIN CERTIFICATE-----."),
    (
        "damaged",
        "Ein Zertifikat ist abgeschnitten oder beschädigt. Kopieren Sie es erneut, von BEGIN bis END.",
    ),
    ("expired", "Ein Zertifikat ist am {} abgelaufen."),
    (
        "private_key",
        "Der Text enthält einen privaten Schlüssel. Fügen Sie nur das Zertifikat ein.",
    ),
    (
        "other_block",
        "Ein Block der Art {} wird nicht gelesen. Wandeln Sie ihn mit openssl in ein einfaches Zertifikat um.",
    ),
];
