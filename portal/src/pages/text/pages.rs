//! The texts of the pages that show things.

texts! {
    [destinations, forms, history, options, receiving]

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
    show_utc: "Show times in UTC", "Zeiten in UTC anzeigen";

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
    behind: "Behind", "Im Rückstand";
    failing: "Failing", "Gestört";
    paused: "Paused", "Pausiert";
    paused_manual: "Paused by hand", "Von Hand pausiert";
    paused_lost_secrets: "Its secrets were lost, and must be set again", "Seine Secrets sind verloren und müssen neu gesetzt werden";
    paused_gone: "The receiver answered 410 Gone, or asked to be disabled", "Der Empfänger hat mit 410 Gone geantwortet oder um Abschaltung gebeten";
    paused_failures: "Too many deliveries failed in a row", "Zu viele Zustellungen in Folge sind fehlgeschlagen";
    untried: "New URL", "Neue URL";
    untried_title: "The new URL has not been tried yet", "Die neue URL wurde noch nicht versucht";
    untried_help: "Attempts to the URL before it failed. The next delivery shows whether this one works.",
        "Versuche an die vorige URL sind fehlgeschlagen. Die nächste Zustellung zeigt, ob diese funktioniert.";
    failing_since: "Failing since {}", "Gestört seit {}";

    // A webhook's pages
    deliveries: "Deliveries", "Zustellungen";
    log: "Deliveries", "Protokoll";
    settings: "Settings", "Einstellungen";
    signing: "Signing", "Signatur";
    test: "Test", "Test";
    recover: "Recover", "Nachholen";
    paused_help: "No events have been sent since {}. After resuming, you can recover what was missed.",
        "Seit {} werden keine Ereignisse gesendet. Nach dem Fortsetzen können Sie Verpasstes nachholen.";
    failing_help: "Every attempt since then has failed. If that goes on, the webhook will be paused.",
        "Seitdem ist jeder Versuch fehlgeschlagen. Bleibt das so, wird der Webhook pausiert.";
    resume_and_recover: "Resume and send what was missed", "Fortsetzen und nachholen";
    resume: "Resume", "Fortsetzen";
    filtered: "Filtered", "Gefiltert";

    // The log
    activity: "Activity", "Aktivität";
    chart_bar: "Each bar covers {}.", "Ein Balken umfasst {}.";
    time_zone: "Time zone", "Zeitzone";
    chart_truncated: "Only the newest {} deliveries are counted.", "Gezählt sind nur die neuesten {} Zustellungen.";
    chart_label: "Deliveries over time, by status", "Zustellungen im Zeitverlauf, nach Status";
    succeeded: "Succeeded", "Zugestellt";
    failed: "Failed", "Fehlgeschlagen";
    pending: "Pending", "Ausstehend";
    arrived: "Arrived", "Angekommen";
    resend_failed: "A later resend failed", "Erneutes Senden schlug fehl";
    resend_cancelled: "A resend was cancelled", "Erneutes Senden wurde abgebrochen";
    resend_pending: "It is being resent", "Wird erneut gesendet";
    before_pause: "Before that:", "Davor:";
    any: "All", "Alle";
    event: "Event", "Ereignis";
    event_type: "Event type", "Ereignistyp";
    from: "From", "Von";
    until: "Until", "Bis";
    search: "Event or delivery ID", "Ereignis- oder Zustellungs-ID";
    search_hint: "The whole ID", "Die vollständige ID";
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
    none_for_good: "No delivery has failed for good", "Keine Zustellung ist endgültig fehlgeschlagen";
    not_arrived: "Not arrived yet", "Noch nicht angekommen";
    failed_intro: "A delivery that has failed for good is not tried again unless you resend it, or recover its webhook.",
        "Was endgültig fehlgeschlagen ist, wird nur wiederholt, wenn Sie es erneut senden oder beim Webhook nachholen.";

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
    sent_to: "Sent to", "Gesendet an";
    no_attempts: "No attempt has been made.", "Es gab noch keinen Versuch.";
    no_response: "No response", "Keine Antwort";
    response: "Response", "Antwort";
    body: "Request body", "Inhalt der Anfrage";
    exact_body: "Exactly as sent", "Genau wie gesendet";

    // The event reference
    reference_intro: "The events that {} sends. Schema and example describe a request’s “data”.",
        "Die Ereignisse, die {} sendet. Schema und Beispiel beschreiben das Feld „data“ einer Anfrage.";
    download_openapi: "Download as OpenAPI", "Als OpenAPI herunterladen";
    schema: "JSON Schema", "JSON-Schema";
    event_types: "Event types", "Ereignistypen";
    to_index: "All types", "Alle Typen";
    envelope: "Every request", "Jede Anfrage";
    envelope_help: "An event comes as a POST with this JSON body, unless its webhook has a template. With batches, it is an item of the body’s list “data”. In AWS, it is a message, an event’s detail or a file.",
        "Ein Ereignis kommt als POST mit diesem JSON-Inhalt, sofern sein Webhook keine Vorlage hat. Bei Bündeln ist er ein Eintrag der Liste „data“, in AWS eine Nachricht, das „detail“ eines Ereignisses oder eine Datei.";
    envelope_id: "The delivery’s ID. It is the same in every attempt, so drop repeats by it.",
        "Die ID der Zustellung. Sie ist bei jedem Versuch gleich: Erkennen Sie Wiederholungen daran.";
    envelope_event: "The event’s type.", "Der Typ des Ereignisses.";
    envelope_version: "The version of that type.", "Die Version dieses Typs.";
    envelope_occurred_at: "When it happened, in UTC.", "Wann es geschah, in UTC.";
    envelope_account_id: "Your account.", "Ihr Konto.";
    envelope_resource_url: "A link to the full record. Only some events have one.", "Ein Link zum vollständigen Datensatz. Nur manche Ereignisse haben einen.";
    envelope_data: "What its type describes below.", "Was sein Typ unten beschreibt.";
    request_headers: "Headers", "Header";
    no_event_types: "No event types have been published", "Es sind keine Ereignistypen veröffentlicht";

    // The operator's view
    operations: "Operations", "Betrieb";
    operations_intro: "The webhooks of all accounts that need attention.", "Die Webhooks aller Konten, die Aufmerksamkeit brauchen.";
    backlog: "Backlog", "Rückstand";
    oldest_waiting: "Longest wait", "Längste Wartezeit";
    in_flight: "Open requests", "Offene Anfragen";
    workers: "Workers", "Worker";
    no_workers: "No worker is running, so nothing is being sent.", "Es läuft kein Worker, daher wird nichts gesendet.";
    sending_held: "The setting hold_sending is on, so nothing is being sent.", "Die Einstellung hold_sending ist aktiv, daher wird nichts gesendet.";
    account: "Account", "Konto";
    since: "Since", "Seit";
    reason: "Reason", "Grund";
    failed_in_a_row: "{} in a row failed for good", "{} in Folge endgültig fehlgeschlagen";
    still_retried: "None has failed for good yet", "Noch keine ist endgültig fehlgeschlagen";
    first_page: "First page", "Erste Seite";
    next_page: "Next page", "Nächste Seite";
    none: "None", "Keine";
}
