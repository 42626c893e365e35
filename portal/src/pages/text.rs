//! Every text of the pages, in English and German. `{}` stands for a value.

macro_rules! texts {
    ($($name:ident: $english:literal, $german:literal;)*) => {
        pub struct Text { $(pub $name: &'static str,)* }
        pub static ENGLISH: Text = Text { $($name: $english,)* };
        pub static GERMAN: Text = Text { $($name: $german,)* };
    };
}

texts! {
    language: "en", "de";
    time_format: "%-d %b %Y, %H:%M:%S UTC", "%d.%m.%Y, %H:%M:%S UTC";
    day_hour_format: "%-d %b %H:%M", "%d.%m. %H:%M";
    day_format: "%-d %b", "%d.%m.";
    thousands: ",", ".";
    days: "{} days", "{} Tage";

    // Every page
    skip: "Skip to content", "Zum Inhalt springen";
    main_menu: "Main", "Hauptmenü";
    webhooks: "Webhooks", "Webhooks";
    webhook: "Webhook", "Webhook";
    failed_deliveries: "Failed deliveries", "Fehlgeschlagene Zustellungen";
    failed_short: "Failures", "Fehlschläge";
    event_reference: "Event reference", "Ereignisreferenz";
    events: "Events", "Ereignisse";
    api_keys: "API keys", "API-Schlüssel";
    read_only: "Read-only", "Nur lesen";
    optional: "optional", "optional";
    cancel: "Cancel", "Abbrechen";
    status: "Status", "Status";
    created: "Created", "Erstellt";

    // What a form has done
    done_created: "The webhook is created. Give this secret to your receiver, then send a test event.",
        "Der Webhook ist angelegt. Hinterlegen Sie dieses Secret bei Ihrem Empfänger und senden Sie dann ein Testereignis.";
    done_saved: "Your changes are saved.", "Ihre Änderungen sind gespeichert.";
    done_deleted: "The webhook is deleted.", "Der Webhook ist gelöscht.";
    done_resumed: "The webhook is active again and gets new events. You can now recover the ones it missed.",
        "Der Webhook ist wieder aktiv und erhält neue Ereignisse. Die verpassten können Sie jetzt nachholen.";
    done_rotated: "The secret is replaced. Give the new one to your receiver.",
        "Das Secret ist erneuert. Hinterlegen Sie das neue bei Ihrem Empfänger.";
    done_resent: "The delivery was queued again.", "Die Zustellung wurde erneut eingereiht.";
    done_revoked: "The key is revoked.", "Der Schlüssel ist widerrufen.";
    done_recovered: "{} deliveries were queued.", "{} Zustellungen wurden eingereiht.";
    done_recovered_one: "One delivery was queued.", "Eine Zustellung wurde eingereiht.";
    done_recovered_none: "There was nothing to recover in that time.", "In diesem Zeitraum gab es nichts nachzuholen.";

    // Refused values
    fault_url: "This URL cannot be used. It must start with https:// and lead to a public host.",
        "Diese URL ist nicht verwendbar. Sie muss mit https:// beginnen und zu einem öffentlichen Host führen.";
    fault_events: "An event type is not valid.", "Ein Ereignistyp ist ungültig.";
    fault_filter: "The filter must be a JSON object of at most 1 KiB, without arrays.",
        "Der Filter muss ein JSON-Objekt von höchstens 1 KiB sein und darf keine Arrays enthalten.";
    fault_headers: "A custom header cannot be used.", "Einer der eigenen Header ist nicht verwendbar.";
    fault_rate_limit: "The rate limit must be a whole number from 1 to 1000000.",
        "Das Ratenlimit muss eine ganze Zahl von 1 bis 1000000 sein.";
    fault_text: "A text is too long or has characters that are not allowed.",
        "Ein Text ist zu lang oder enthält unzulässige Zeichen.";
    fault_signing: "This signing scheme needs a new secret. Rotate it first.",
        "Dieses Signaturverfahren braucht ein neues Secret. Erneuern Sie es zuerst.";
    fault_time: "The time range is not valid.", "Der Zeitraum ist ungültig.";
    fault_limit: "The account has reached its limit.", "Das Konto hat seine Obergrenze erreicht.";
    fault_other: "A value was not accepted.", "Eine Eingabe wurde nicht angenommen.";

    // Pages that only say something
    expired: "This link has expired", "Dieser Link ist abgelaufen";
    invalid_link: "This link is not valid", "Dieser Link ist ungültig";
    new_link: "Open the webhook settings in {} to get a new one.",
        "Öffnen Sie die Webhook-Einstellungen in {}, um einen neuen zu erhalten.";
    continue_to: "Continue to {}", "Weiter zu {}";
    back_home: "Back to the start", "Zurück zur Startseite";
    forbidden: "This link does not allow that", "Dieser Link erlaubt das nicht";
    forbidden_advice: "Open the webhook settings in {}, or ask someone who manages them.",
        "Öffnen Sie die Webhook-Einstellungen in {} oder wenden Sie sich an jemanden, der sie verwaltet.";
    not_found: "Not found", "Nicht gefunden";
    not_found_advice: "It may have been deleted, or be too old to be kept.",
        "Der Eintrag wurde vielleicht gelöscht oder wird nicht mehr aufbewahrt.";
    not_now: "That is not possible right now", "Das ist gerade nicht möglich";
    not_now_advice: "Something has changed since the page was loaded. Go back and reload it.",
        "Seit dem Laden der Seite hat sich etwas geändert. Gehen Sie zurück und laden Sie sie neu.";
    too_many_tests: "You have sent many test events. Wait a minute and try again.",
        "Sie haben viele Testereignisse gesendet. Versuchen Sie es in einer Minute erneut.";
    bad_request: "The request could not be read", "Die Anfrage war nicht lesbar";
    bad_request_advice: "Check that the address is complete.", "Prüfen Sie, ob die Adresse vollständig ist.";
    too_large_advice: "The form holds too much text. Go back and shorten it.",
        "Das Formular enthält zu viel Text. Gehen Sie zurück und kürzen Sie ihn.";
    outage: "Something went wrong on our side", "Bei uns ist etwas schiefgegangen";
    outage_advice: "Please try again in a moment.", "Bitte versuchen Sie es gleich noch einmal.";

    // The list of webhooks
    webhooks_intro: "{} sends a signed request to these URLs when something happens in your account.",
        "{} sendet eine signierte Anfrage an diese URLs, sobald in Ihrem Konto etwas geschieht.";
    new_webhook: "New webhook", "Neuer Webhook";
    no_webhooks: "No webhooks yet", "Noch keine Webhooks";
    no_webhooks_help: "Once there is one, its deliveries show up here.",
        "Sobald es einen gibt, sehen Sie hier seine Zustellungen.";
    all_events: "All events", "Alle Ereignisse";
    and_more: "and {} more", "und {} weitere";
    active: "Active", "Aktiv";
    failing: "Failing", "Gestört";
    paused: "Paused", "Pausiert";
    paused_manual: "Paused by hand", "Von Hand pausiert";
    paused_gone: "The receiver answered 410 Gone", "Der Empfänger hat mit 410 Gone geantwortet";
    paused_failures: "Too many deliveries failed in a row", "Zu viele Zustellungen in Folge sind fehlgeschlagen";
    failing_since: "Failing since {}", "Gestört seit {}";

    // A webhook's pages
    deliveries: "Deliveries", "Zustellungen";
    log: "Deliveries", "Protokoll";
    settings: "Settings", "Einstellungen";
    signing: "Signing", "Signatur";
    test: "Test", "Test";
    recover_since: "Recover since…", "Nachholen seit …";
    paused_help: "No events have been sent since {}. After resuming, you can recover what was missed.",
        "Seit {} werden keine Ereignisse gesendet. Nach dem Fortsetzen können Sie Verpasstes nachholen.";
    failing_help: "Every attempt since then has failed. If that goes on, the webhook will be paused.",
        "Seitdem ist jeder Versuch fehlgeschlagen. Bleibt das so, wird der Webhook pausiert.";
    resume: "Resume", "Fortsetzen";
    filtered: "Filtered", "Gefiltert";

    // The log
    activity: "Activity", "Verlauf";
    chart_bar: "Each bar covers {}. Times are in UTC.", "Ein Balken umfasst {}, Zeiten in UTC.";
    chart_truncated: "Only the newest {} deliveries are counted.", "Gezählt sind nur die neuesten {} Zustellungen.";
    chart_label: "Deliveries over time, by status", "Zustellungen im Zeitverlauf, nach Status";
    succeeded: "Succeeded", "Zugestellt";
    failed: "Failed", "Fehlgeschlagen";
    pending: "Pending", "Ausstehend";
    any: "All", "Alle";
    event: "Event", "Ereignis";
    event_type: "Event type", "Ereignistyp";
    from: "From (UTC)", "Von (UTC)";
    until: "Until (UTC)", "Bis (UTC)";
    search: "Delivery or event ID", "Zustellungs- oder Ereignis-ID";
    apply: "Filter", "Filtern";
    clear: "Clear", "Leeren";
    attempts: "Attempts", "Versuche";
    last_error: "Last error", "Letzter Fehler";
    older: "Older", "Ältere";
    newest: "Newest", "Neueste";
    pages: "Pages", "Seiten";
    no_match: "No delivery matches", "Keine passende Zustellung";
    no_deliveries: "No deliveries yet", "Noch keine Zustellungen";
    no_failures: "Nothing has failed", "Nichts ist fehlgeschlagen";
    failed_intro: "These will not be tried again unless you resend them, or recover their webhook.",
        "Diese Zustellungen werden nur wiederholt, wenn Sie sie erneut senden oder beim Webhook nachholen.";

    // A delivery
    delivery_id: "Delivery ID", "Zustellungs-ID";
    event_id: "Event ID", "Ereignis-ID";
    next_attempt: "Next attempt", "Nächster Versuch";
    resend: "Resend", "Erneut senden";
    reload: "Reload", "Neu laden";
    obstacle_paused: "To resend this delivery, resume its webhook first.",
        "Setzen Sie zuerst den Webhook fort, um diese Zustellung erneut zu senden.";
    obstacle_sending: "It cannot be resent now: it is being sent.", "Erneutes Senden ist nicht möglich: Die Zustellung läuft gerade.";
    obstacle_pending: "It cannot be resent now: its next attempt is already scheduled.",
        "Erneutes Senden ist nicht möglich: Der nächste Versuch ist schon geplant.";
    attempt: "Attempt {}", "Versuch {}";
    no_attempts: "No attempt has been made.", "Es gab noch keinen Versuch.";
    no_response: "No response", "Keine Antwort";
    response: "Response", "Antwort";
    body: "Request body", "Inhalt der Anfrage";
    exact_body: "Exactly as sent", "Genau wie gesendet";

    // The webhook form
    url: "URL", "URL";
    url_help: "It must use https and be reachable from the internet.", "Sie muss https verwenden und aus dem Internet erreichbar sein.";
    description: "Description", "Beschreibung";
    event_types: "Event types", "Ereignistypen";
    event_types_help: "Choose none to get all events, future types too.",
        "Ohne Auswahl erhalten Sie alle Ereignisse, auch künftige Typen.";
    other_events: "Types or patterns", "Typen oder Muster";
    other_events_help: "Separated by commas. The pattern invoice.* matches invoice.paid, invoice.sent and so on.",
        "Durch Kommas getrennt. Das Muster invoice.* umfasst invoice.paid, invoice.sent und so weiter.";
    filter: "Filter", "Filter";
    filter_help: "Only events whose data contains this JSON object are sent.",
        "Gesendet werden nur Ereignisse, deren Feld „data“ dieses JSON-Objekt enthält.";
    custom_headers: "Custom headers", "Eigene Header";
    add_headers: "Add or replace headers", "Header hinzufügen oder ersetzen";
    headers_help: "One on each line, as Name: value. Saved values are never shown again.",
        "Einer pro Zeile, als Name: Wert. Gespeicherte Werte werden nicht mehr angezeigt.";
    remove: "Remove", "Entfernen";
    scheme_name: "Signing scheme", "Signaturverfahren";
    hmac_help: "A signature made with the shared secret.", "Eine Signatur mit dem gemeinsamen Secret.";
    standard_help: "Also sends the headers that Standard Webhooks libraries check.",
        "Sendet zusätzlich die Header, die Standard-Webhooks-Bibliotheken prüfen.";
    ed25519_help: "Also sends a signature that a public key verifies, so your receiver needs no secret.",
        "Sendet zusätzlich eine Signatur, die sich mit einem öffentlichen Schlüssel prüfen lässt. Ihr Empfänger braucht dann kein Secret.";
    rate_limit: "Rate limit", "Ratenlimit";
    rate_limit_help: "The most requests a second. Further deliveries wait their turn.",
        "Höchstzahl der Anfragen pro Sekunde. Weitere Zustellungen warten.";
    create_webhook: "Create webhook", "Webhook anlegen";
    save: "Save changes", "Änderungen speichern";
    pause: "Pause webhook", "Webhook pausieren";
    pause_help: "Waiting deliveries fail and new events are not sent. You can recover both after resuming.",
        "Wartende Zustellungen schlagen fehl, neue Ereignisse werden nicht gesendet. Beides können Sie nach dem Fortsetzen nachholen.";
    delete: "Delete webhook", "Webhook löschen";
    delete_help: "Its log, its secret and the API keys limited to it go too. This cannot be undone.",
        "Sein Protokoll, sein Secret und die auf ihn beschränkten API-Schlüssel entfallen ebenfalls. Das lässt sich nicht rückgängig machen.";
    delete_open: "Delete…", "Löschen …";
    delete_confirm: "Delete for good", "Endgültig löschen";

    // Signing
    secret: "Secret", "Secret";
    secret_help: "Your receiver uses it to check that a request comes from {}. Keep it as safe as a password.",
        "Damit prüft Ihr Empfänger, ob eine Anfrage von {} stammt. Schützen Sie es wie ein Passwort.";
    secret_withheld: "This link cannot show the secret.", "Dieser Link kann das Secret nicht anzeigen.";
    reveal: "Reveal", "Anzeigen";
    hide: "Hide", "Verbergen";
    public_key: "Public key", "Öffentlicher Schlüssel";
    webhook_id: "Webhook ID", "Webhook-ID";
    change: "Change", "Ändern";
    overlap_until: "An older secret also signs until {}.", "Ein älteres Secret signiert noch bis {} mit.";
    rotate: "Rotate secret", "Secret erneuern";
    rotate_help: "Requests carry both signatures for a while, so that you can switch without losing any. If the secret has leaked, end it at once.",
        "Anfragen tragen eine Zeit lang beide Signaturen, sodass Sie ohne Ausfall umstellen können. Ist das Secret in falsche Hände geraten, beenden Sie es sofort.";
    overlap: "The old secret stops signing", "Das alte Secret endet";
    overlap_none: "At once", "Sofort";
    overlap_hour: "In an hour", "In einer Stunde";
    overlap_day: "In 24 hours", "In 24 Stunden";
    overlap_week: "In 7 days", "In 7 Tagen";

    // Tests
    send_test: "Send test event", "Testereignis senden";
    test_help: "One signed webhook.test event is sent at once, also while the webhook is paused. It is not retried and not logged.",
        "Ein signiertes Ereignis vom Typ webhook.test wird sofort gesendet, auch an einen pausierten Webhook. Es wird weder wiederholt noch protokolliert.";
    example: "Example", "Beispiel";
    plain_test: "None", "Keines";
    version: "Version {}", "Version {}";
    test_result: "Result", "Ergebnis";
    test_waiting: "There is no result yet.", "Es liegt noch kein Ergebnis vor.";

    // Recovering
    recover_help: "For the events of this time, failed deliveries are sent again and waiting retries are made now. What succeeded is not sent again.",
        "Für die Ereignisse dieses Zeitraums werden fehlgeschlagene Zustellungen erneut gesendet und wartende Versuche vorgezogen. Was zugestellt ist, wird nicht noch einmal gesendet.";
    recover_paused: "Resume the webhook first.", "Setzen Sie zuerst den Webhook fort.";
    include_skipped: "Also send the events that were skipped during a pause", "Auch Ereignisse senden, die während einer Pause ausgelassen wurden";
    recover: "Recover", "Nachholen";

    // The event reference
    reference_intro: "The events that {} sends. Schema and example describe a request’s “data”.",
        "Die Ereignisse, die {} sendet. Schema und Beispiel beschreiben das Feld „data“ einer Anfrage.";
    download_openapi: "Download as OpenAPI", "Als OpenAPI herunterladen";
    schema: "JSON Schema", "JSON-Schema";
    no_event_types: "No event types have been published", "Es sind keine Ereignistypen veröffentlicht";

    // API keys
    keys_intro: "With a key, your programs can do what these pages do, and fetch events that they missed.",
        "Mit einem Schlüssel können Ihre Programme alles, was diese Seiten können, und verpasste Ereignisse abrufen.";
    api_document: "OpenAPI document", "OpenAPI-Dokument";
    new_key: "Copy your new key now. It will not be shown again.", "Kopieren Sie den neuen Schlüssel jetzt. Er wird nicht noch einmal angezeigt.";
    no_keys: "No API keys yet", "Noch keine API-Schlüssel";
    name: "Name", "Name";
    key: "Key", "Schlüssel";
    reach: "Access to", "Zugriff auf";
    all_webhooks: "All webhooks", "Alle Webhooks";
    read_only_help: "Read-only: changes nothing and sees no secret", "Nur lesen: ändert nichts und sieht kein Secret";
    create_key: "Create key", "Schlüssel erstellen";
    revoke_open: "Revoke…", "Widerrufen …";
    revoke_confirm: "Revoke for good", "Endgültig widerrufen";
    actions: "Actions", "Aktionen";

    // The operator's view
    operations: "Operations", "Betrieb";
    operations_intro: "All accounts. Each list shows at most 100 webhooks.", "Alle Konten. Jede Liste zeigt höchstens 100 Webhooks.";
    backlog: "Backlog", "Rückstand";
    oldest_waiting: "Longest wait", "Längste Wartezeit";
    in_flight: "Open requests", "Offene Anfragen";
    workers: "Workers", "Worker";
    no_workers: "No worker is running, so nothing is being sent.", "Es läuft kein Worker, daher wird nichts gesendet.";
    sending_held: "The setting hold_sending is on, so nothing is being sent.", "Die Einstellung hold_sending ist aktiv, daher wird nichts gesendet.";
    account: "Account", "Konto";
    since: "Since", "Seit";
    reason: "Reason", "Grund";
    failed_in_a_row: "Failed in a row", "Fehlschläge in Folge";
    none: "None", "Keine";
}
